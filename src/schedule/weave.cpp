// A lane is one node's firings at one place on the other axes. Along the woven axis a lane fires in order, which
// costs nothing: dependence is monotone there, so a firing that needs a later one of its lane needs an endless chain.
#include "schedule/weave.hpp"

#include <algorithm>
#include <queue>

namespace mdsdf {
namespace {

using Frontiers = std::vector<int64_t>;  // For each lane, how many of its firings are done.

class Weaver {
 public:
  Weaver(const Group& group, const WeaveOptions& options)
      : group_(group),
        model_(*group.model),
        options_(options),
        axis_(options.axis),
        inputs_(group.members.size()),
        outputs_(group.members.size()) {
    step_ = {Step::Kind::Weave, {}, axis_, false, 1, group.periods(axis_)};
    for (const Group::Member& member : group.members) addLanes(member);
    for (int index = 0; const Group::Edge& edge : group.edges) {
      const Link& link = index == 0 && options.changedLink ? *options.changedLink : model_.links[edge.link];
      ties_.push_back({edge, &link, reach(model_, link, axis_)});
      inputs_[edge.to].push_back(index);
      outputs_[edge.from].push_back(index++);
    }
    for (const std::vector<int>& component : group.components())
      order_.insert(order_.end(), component.begin(), component.end());
  }

  // Each round asks for one more period. Once a round gives exactly that, it can repeat for ever.
  Step weave() && {
    Frontiers start(firstLane_.back());
    done_ = start;
    busy_.resize(start.size());
    while (!advanceOnePeriod(start)) start = done_;
    if (!step_.prologue.empty()) shortenPrologue(start);
    for (size_t member = 0; member < step_.members.size(); ++member)
      step_.members[member].overrun =
          *std::max_element(start.begin() + firstLane_[member], start.begin() + firstLane_[member + 1]);
    if (start.size() == step_.members.size()) measureSpans();
    return std::move(step_);
  }

 private:
  struct Tie {
    Group::Edge edge;
    const Link* link;
    Reach reach;
  };
  struct Demand {
    int member, lane;
    int64_t frontier;
    Deadlock::Wait cause{-1, false};
  };
  struct Task {
    Demand demand;
    size_t firstPending;
    int64_t readyUpTo = 0;  // Once the pending demands are met.
  };

  void addLanes(const Group::Member& member) {
    Step::Member& added = step_.members.emplace_back(Step::Member{member.node, member.count[axis_] / step_.periods});
    for (const Axis axis : kAxes)
      if (options_.singly[axis]) added.lanes[axis] = member.count[axis];
    if (volume(added.lanes) > options_.mostRuns - firstLane_.back()) throw TooManyFirings{};
    firstLane_.push_back(firstLane_.back() + volume(added.lanes));
  }

  int64_t& done(int member, int lane) { return done_[firstLane_[member] + lane]; }

  Frontiers shifted(Frontiers frontiers, int64_t periods) const {
    for (size_t member = 0; member < step_.members.size(); ++member)
      for (int64_t lane = firstLane_[member]; lane < firstLane_[member + 1]; ++lane)
        frontiers[lane] += periods * step_.members[member].unit;
    return frontiers;
  }

  bool advanceOnePeriod(const Frontiers& start) {
    step_.prologue.insert(step_.prologue.end(), step_.period.begin(), step_.period.end());
    step_.period.clear();
    return advanceTo(shifted(start, 1));
  }

  // The first round mixes the look-ahead with a whole period. Usually the look-ahead alone is a prologue too.
  void shortenPrologue(Frontiers& start) {
    Step longer = std::exchange(step_, Step{step_.kind, step_.members, axis_, false, 1, step_.periods});
    const Frontiers earlier = shifted(start, -1);
    std::ranges::fill(done_, 0);
    if (advanceTo(earlier) && advanceOnePeriod(earlier))
      start = earlier;
    else
      step_ = std::move(longer);
  }

  // Tells whether that was possible without going further.
  bool advanceTo(const Frontiers& goal) {
    if (options_.leastMemory) pullSinksInTurn(goal);
    for (auto member = order_.rbegin(); member != order_.rend(); ++member)
      for (int lane = 0; lane < firstLane_[*member + 1] - firstLane_[*member]; ++lane)
        pull({*member, lane, goal[firstLane_[*member] + lane]});
    return done_ == goal;
  }

  void pullSinksInTurn(const Frontiers& goal) {
    std::priority_queue<std::pair<double, int>> mostLeft;
    const auto enqueue = [&](int member) {
      const int64_t left = goal[firstLane_[member]] - done(member, 0);
      if (left > 0) mostLeft.emplace(static_cast<double>(left - 1) / step_.members[member].unit, -member);
    };
    for (const int member : order_)
      if (outputs_[member].empty() || member == order_.back()) enqueue(member);
    while (!mostLeft.empty()) {
      const int member = -mostLeft.top().second;
      mostLeft.pop();
      const int64_t end = goal[firstLane_[member]];
      pull({member, 0, mostLeft.empty() ? end : std::min(end, done(member, 0) + 1)});
      enqueue(member);
    }
  }

  // Depth first, on a stack of its own: a chain of demands can be as long as a picture is large.
  void pull(const Demand& root) {
    start(root);
    while (!tasks_.empty()) {
      Task& task = tasks_.back();
      if (pending_.size() > task.firstPending) {
        const Demand next = pending_.back();
        pending_.pop_back();
        start(next);
        continue;
      }
      const Demand& demand = task.demand;
      if (task.readyUpTo > done(demand.member, demand.lane)) record(demand, task.readyUpTo);
      if (done(demand.member, demand.lane) < demand.frontier) {
        task.readyUpTo = demandInputs(demand);
      } else {
        busy_[firstLane_[demand.member] + demand.lane] = false;
        tasks_.pop_back();
      }
    }
  }

  void start(const Demand& demand) {
    if (done(demand.member, demand.lane) >= demand.frontier) return;
    if (busy_[firstLane_[demand.member] + demand.lane]) throw deadlockAt(demand);
    busy_[firstLane_[demand.member] + demand.lane] = true;
    tasks_.push_back({demand, pending_.size()});
  }

  Deadlock deadlockAt(const Demand& closing) const {
    Deadlock deadlock{{closing.cause}};
    for (auto task = tasks_.rbegin(); task->demand.member != closing.member || task->demand.lane != closing.lane;
         ++task)
      deadlock.waits.push_back(task->demand.cause);
    std::erase_if(deadlock.waits, [](const Deadlock::Wait& wait) { return wait.link < 0; });
    return deadlock;
  }

  void record(const Demand& demand, int64_t end) {
    int64_t& frontier = done(demand.member, demand.lane);
    std::vector<Step::Run>& runs = step_.period;
    if (++work_ > 4 * options_.mostRuns || runs.size() > options_.mostRuns) throw TooManyFirings{};
    if (!runs.empty() && runs.back().member == demand.member && runs.back().lane == demand.lane)
      runs.back().hi = end;
    else
      runs.push_back({demand.member, demand.lane, frontier, end});
    frontier = end;
  }

  // Demands what the lane's next firing needs. Returns how far the lane can go once it has that.
  int64_t demandInputs(const Demand& demand) {
    const int64_t next = done(demand.member, demand.lane);
    const Index place = lanePlace(demand.lane, step_.members[demand.member].lanes);
    int64_t limit = demand.frontier;
    if (options_.respectCapacity)
      for (const int tie : outputs_[demand.member]) limit = std::min(limit, demandRoom(ties_[tie], next));
    const std::vector<int>& inputs = inputs_[demand.member];
    for (auto tie = inputs.rbegin(); tie != inputs.rend(); ++tie)
      limit = std::min(limit, demandTokens(ties_[*tie], place, next));
    for (const Axis axis : kAxes) {
      if (place[axis] == 0 || !group_.node(demand.member).star->traits.carriesState[axis]) continue;
      pending_.push_back(
          {demand.member, laneAt(with(place, axis, place[axis] - 1), step_.members[demand.member].lanes), next + 1});
      limit = next;
    }
    return std::max(limit, next + 1);
  }

  int64_t demandTokens(const Tie& tie, const Index& place, int64_t next) {
    const Shape& rate = model_.channels[tie.link->channel].rate;
    int64_t frontier = ceilDiv((next + 1) * tie.reach.consumed + tie.reach.ahead, tie.reach.produced);
    if (axis_ == model_.time) {
      frontier = 0;
      for (const Range& tokens : needs(model_, *tie.link, axis_, {next, next + 1}))
        frontier = std::max(frontier, ceilDiv(tokens.hi, rate[axis_]));
    }
    std::vector<Box> writers{{{}, kUnit}};
    for (const Axis axis : kAxes) {
      if (!options_.singly[axis]) continue;
      std::vector<Box> narrowed;
      for (const Range& tokens : needs(model_, *tie.link, axis, {place[axis], place[axis] + 1}))
        for (const Box& box : writers)
          narrowed.push_back(box.along(axis, tokens.lo / rate[axis], ceilDiv(tokens.hi, rate[axis])));
      writers = std::move(narrowed);
    }
    int64_t limit = kMaxCount;
    for (const Box& box : writers) {
      forEachIndex(box, [&](const Index& at) {
        const int lane = laneAt(at, step_.members[tie.edge.from].lanes);
        const int64_t written = done(tie.edge.from, lane);
        if (written < frontier) pending_.push_back({tie.edge.from, lane, frontier, {tie.edge.link, false}});
        limit = std::min(limit, floorDiv(written * tie.reach.produced - tie.reach.ahead, tie.reach.consumed));
      });
    }
    return limit;
  }

  int64_t demandRoom(const Tie& tie, int64_t next) {
    const Channel& channel = model_.channels[tie.link->channel];
    if (!channel.capacity) return kMaxCount;
    const int64_t room = *channel.capacity / volume(with(channel.extent, axis_, 1)) - tie.reach.back;
    const int64_t frontier = ceilDiv((next + 1) * tie.reach.produced - room, tie.reach.consumed);
    pending_.push_back({tie.edge.to, 0, frontier, {tie.edge.link, true}});
    return floorDiv(done(tie.edge.to, 0) * tie.reach.consumed + room, tie.reach.produced);
  }

  // Replays the runs of a weave with one lane for each member.
  void measureSpans() {
    Frontiers fired(step_.members.size());
    std::vector<int64_t> spans(ties_.size());
    const auto measure = [&](int index, int64_t written) {
      const Tie& tie = ties_[index];
      const int64_t oldest = fired[tie.edge.to] * tie.reach.consumed - tie.reach.back;
      const int64_t live = ceilDiv(written * tie.reach.produced - oldest, tie.link->hold(axis_));
      spans[index] = std::max(spans[index], live);
    };
    for (int tie = 0; tie < static_cast<int>(ties_.size()); ++tie) measure(tie, 0);
    for (const std::vector<Step::Run>* runs : {&step_.prologue, &step_.period}) {
      for (const Step::Run& run : *runs) {
        for (const int tie : outputs_[run.member]) {
          measure(tie, run.hi);
          spans[tie] = std::max(spans[tie], (run.hi - run.lo) * model_.channels[ties_[tie].link->channel].rate[axis_]);
        }
        fired[run.member] = run.hi;
      }
    }
    for (size_t tie = 0; tie < ties_.size(); ++tie) step_.liveSpans.emplace_back(ties_[tie].edge.link, spans[tie]);
    std::ranges::sort(step_.liveSpans);
  }

  const Group& group_;
  const Model& model_;
  const WeaveOptions& options_;
  Axis axis_;
  Step step_;
  std::vector<Tie> ties_;
  std::vector<std::vector<int>> inputs_, outputs_;  // Each member's ties.
  std::vector<int> order_;
  std::vector<int64_t> firstLane_{0};
  Frontiers done_;
  std::vector<bool> busy_;
  std::vector<Task> tasks_;
  std::vector<Demand> pending_;
  int64_t work_ = 0;
};

}  // namespace

std::variant<Step, Deadlock, TooManyFirings> weave(const Group& group, const WeaveOptions& options) {
  try {
    return Weaver(group, options).weave();
  } catch (const Deadlock& deadlock) {
    return deadlock;
  } catch (const TooManyFirings& tooMany) {
    return tooMany;
  }
}

std::array<bool, 4> delayedAxes(const Group& group) {
  std::array<bool, 4> delayed{};
  for (const Group::Edge& edge : group.edges)
    for (const Hop& hop : group.model->links[edge.link].hops)
      for (const Axis axis : kAxes) delayed[axis] |= axis != group.model->time && hop.delay[axis] != 0;
  return delayed;
}

}  // namespace mdsdf
