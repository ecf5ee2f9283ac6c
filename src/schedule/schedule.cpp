#include "schedule/schedule.hpp"

#include <algorithm>

#include "model/fuse.hpp"
#include "model/topology.hpp"
#include "schedule/buffers.hpp"
#include "schedule/deadlock.hpp"
#include "schedule/fast.hpp"
#include "schedule/leads.hpp"
#include "schedule/nested.hpp"

namespace mdsdf {
namespace {

struct PartPlan {
  Step root;
  std::map<int, Buffer> buffers;
};

class PartPlanner {
 public:
  PartPlanner(const Model& model, const Part& part, int threads)
      : model_(model), part_(part), threads_(threads), group_(Group::ofPart(model, part)) {
    weaveHardLoops(group_);
  }

  // Capacities come first: a strategy that overfills one gives way to a more frugal order.
  PartPlan plan(Strategy strategy) const {
    PartPlan chosen = follow(strategy);
    if (!overfilled(chosen)) return chosen;
    if (PartPlan least = compact(); !overfilled(least)) return least;
    auto woven = weavePart(true);
    if (const auto* deadlock = std::get_if<Deadlock>(&woven)) failDeadlock(group_, *deadlock);
    if (auto* step = std::get_if<Step>(&woven)) chosen = aroundWeave(std::move(*step));
    if (const std::optional<int> channel = overfilled(chosen)) failCapacity(*channel, chosen);
    return chosen;
  }

 private:
  PartPlan follow(Strategy strategy) const {
    switch (strategy) {
      case Strategy::Nested: return arranged(NestedArranger());
      case Strategy::Compact: return compact();
      case Strategy::Fast:
        return arranged(FastArranger(), FastArranger::iterationsPerPeriod(group_, part_.iterations), true);
      default: return arranged(Arranger());
    }
  }

  PartPlan sized(Step root, bool padded = false) const {
    std::map<int, Buffer> buffers = sizeBuffers(model_, root, {padded, threads_});
    return {std::move(root), std::move(buffers)};
  }

  PartPlan arranged(const Arranger& arranger, int64_t iterations = 1, bool padded = false) const {
    const Group led = withLeads(group_, model_.time, 1).value();
    // Fusion may leave a part whose own period is shorter than an iteration.
    const int64_t length = iterations * led.periods(model_.time);
    try {
      return sized(arranger.sweep(led, model_.time, length), padded);
    } catch (const NoSweep&) {
      // The strategy's loops have fixed leads that a multirate cycle cannot live with. The plain order is proven.
      return sized(Arranger().sweep(led, model_.time, led.periods(model_.time)), padded);
    }
  }

  std::variant<Step, Deadlock, TooManyFirings> weavePart(bool respectCapacity) const {
    // Whole slices of time are too coarse for a cycle along another axis.
    Group cycles = group_;
    const std::vector<bool> onCycle = edgesOnCycles(group_);
    cycles.edges.clear();
    for (size_t edge = 0; edge < onCycle.size(); ++edge)
      if (onCycle[edge]) cycles.edges.push_back(group_.edges[edge]);
    if (delayedAxes(cycles) != std::array<bool, 4>{}) return TooManyFirings{};
    return weave(group_, {model_.time, {}, true, respectCapacity, (respectCapacity ? 16 : 1) * kMostCompactRuns});
  }

  PartPlan aroundWeave(Step woven) const {
    Group group = group_;
    Step root = loopOver(Step::Kind::Sweep, group, model_.time, group.periods(model_.time));
    root.body = alone(std::move(woven));
    return sized(std::move(root));
  }

  PartPlan compact() const {
    const auto cost = [&](const PartPlan& plan) {
      double bytes = 0;
      for (const auto& [channel, buffer] : plan.buffers) bytes += static_cast<double>(buffer.bytes);
      return std::pair(overfilled(plan).has_value(), bytes);
    };
    PartPlan best = arranged(NestedArranger());
    const auto consider = [&](PartPlan plan) {
      if (cost(plan) < cost(best)) best = std::move(plan);
    };
    consider(arranged(NestedArranger(true)));
    auto woven = weavePart(false);
    if (auto* step = std::get_if<Step>(&woven)) consider(aroundWeave(std::move(*step)));
    return best;
  }

  std::optional<int> overfilled(const PartPlan& plan) const {
    for (const auto& [channel, buffer] : plan.buffers) {
      const std::optional<int64_t>& capacity = model_.channels[channel].capacity;
      // A buffer of a stated size has no copies for threads.
      const bool isCopied = capacity && hasPrivate(plan.root, channel);
      if (isCopied || buffer.tokens > capacity.value_or(buffer.tokens)) return channel;
    }
    return std::nullopt;
  }

  static bool hasPrivate(const Step& step, int channel) {
    return std::count(step.privateChannels.begin(), step.privateChannels.end(), channel) > 0 ||
           std::ranges::any_of(step.body, [&](const Step& child) { return hasPrivate(child, channel); });
  }

  [[noreturn]] void failCapacity(int index, const PartPlan& plan) const {
    const Channel& channel = model_.channels[index];
    const Link& link = model_.links[channel.links[0]];
    throw LoopError({link.hops[0].arc}, link.where,
                    fmt::format("deadlock: the capacity of {} tokens after '{}' is too small", *channel.capacity,
                                model_.nodes[channel.from.star].name),
                    {fmt::format("hint: {} tokens are enough", plan.buffers.at(index).tokens)});
  }

  const Model& model_;
  const Part& part_;
  int threads_;
  Group group_;
};

void addBuffer(Schedule& schedule, int index, Buffer buffer) {
  const Channel& channel = schedule.model.channels[index];
  if (channel.capacity) {
    buffer.tokens = *channel.capacity;
    buffer.bytes = cappedProduct(buffer.tokens, channel.tokenBytes);
  }
  if (buffer.bytes > kMaxCount - schedule.totalBytes) {
    const Link& link = schedule.model.links[channel.links[0]];
    throw Error(link.where,
                fmt::format("the buffer from '{}' to '{}' takes the memory past 2^62 bytes",
                            schedule.model.nodes[channel.from.star].name, schedule.model.nodes[link.to.star].name));
  }
  schedule.totalBytes += buffer.bytes;
  schedule.buffers[index] = buffer;
}

}  // namespace

Schedule makeSchedule(Model model, Strategy strategy, int threads) {
  if (strategy == Strategy::Fast) {
    // Before fusion, so that a deadlock is told in the user's own stars.
    for (const Part& part : model.parts) {
      Group group = Group::ofPart(model, part);
      weaveHardLoops(group);
    }
    model = fuse(std::move(model));
  }
  Schedule schedule{std::move(model), strategy, threads};
  schedule.buffers.resize(schedule.model.channels.size());
  for (const Part& part : schedule.model.parts) {
    PartPlan plan = PartPlanner(schedule.model, part, threads).plan(strategy);
    schedule.parts.push_back(std::move(plan.root));
    for (const auto& [channel, buffer] : plan.buffers) addBuffer(schedule, channel, buffer);
  }
  return schedule;
}

}  // namespace mdsdf
