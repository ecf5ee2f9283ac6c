// In a Split, a node either owns its share of the firings, or is recomputed by each piece for that piece's readers,
// into a private buffer. A segment ends where a reader would need firings that another piece owns.
#include "schedule/split.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>

#include "schedule/arranger.hpp"
#include "schedule/grain.hpp"
#include "schedule/leads.hpp"

namespace mdsdf {
namespace {

constexpr double kLeastTokensPerPiece = 1 << 15;
constexpr uint64_t kMostPieces = 64;
constexpr int64_t kPiecePerHalo = 24;  // Bounds the share of the work that is done twice.

// Files alone gain too little from threads to pay for the large buffer that a cut needs.
int64_t computingMembers(const Group& group) {
  return std::count_if(group.members.begin(), group.members.end(), [&](const Group::Member& member) {
    return !group.model->nodes[member.node].star->traits.usesFiles;
  });
}

class AxisSplitter {
 public:
  AxisSplitter(const Group& stage, Axis axis)
      : stage_(stage), model_(*stage.model), axis_(axis), spans_(stage.members.size()), segmentOf_(spans_.size(), -1) {
    for (const Group::Edge& edge : stage.edges) unsatisfied_.insert(edge.link);
  }

  // Works back from the readers, since they decide what their writers must recompute.
  std::vector<Segment> split() && {
    const std::vector<std::vector<int>> components = stage_.components();
    const std::vector<Group> pieces = stage_.partition(components);
    for (size_t index = components.size(); index-- > 0;) {
      const bool divisible = isDivisible(pieces[index]);
      const bool onCycle = !pieces[index].edges.empty();
      const bool alike = !lists_.empty() && divisible == divisible_.back();
      if (!alike || !join(components[index], onCycle)) {
        lists_.emplace_back();
        divisible_.push_back(divisible);
        join(components[index], onCycle);
      }
    }
    std::vector<Segment> segments;
    std::vector<Group> groups = stage_.partition(lists_);
    for (size_t index = groups.size(); index-- > 0;) {
      segments.push_back({std::move(groups[index])});
      if (divisible_[index]) makeSplit(segments.back());
    }
    return segments;
  }

 private:
  // Firings beyond the ends of a piece's own periods.
  struct Span {
    int64_t trail = 0, lead = 0;
    bool recomputed = false;
  };

  bool canUnroll() const { return stage_.direction[axis_] == 0; }

  bool isDivisible(const Group& component) const {
    for (int member = 0; member < static_cast<int>(component.members.size()); ++member)
      if (component.members[member].weave || component.node(member).star->traits.carriesState[axis_]) return false;
    return std::ranges::all_of(component.edges, [&](const Group::Edge& edge) {
      const Reach reach = component.reachOf(edge.link, axis_, 1);
      return reach.back == 0 && reach.ahead == 0 &&
             component.members[edge.from].lead[axis_] * reach.produced ==
                 component.members[edge.to].lead[axis_] * reach.consumed;
    });
  }

  // The reader of `link`, if it is in the writer's segment and waits for it there; otherwise -1.
  int readerBeside(int link, int writer) const {
    const int reader = stage_.find(model_.links[link].to.star);
    return reader >= 0 && segmentOf_[reader] == segmentOf_[writer] && unsatisfied_.contains(link) ? reader : -1;
  }

  // Whether the channel's tokens are all read within the piece that writes them.
  bool staysInPiece(int channel, int writer) const {
    for (const int link : model_.channels[channel].links) {
      const int reader = readerBeside(link, writer);
      if (reader < 0) return false;
      for (const Axis axis : kAxes) {
        if (axis == axis_ || stage_.direction[axis] == 0) continue;
        const Reach reach = stage_.reachOf(link, axis, stage_.direction[axis]);
        if (firstToServe(reach, stage_.members[reader].lead[axis]) < stage_.members[writer].lead[axis]) return false;
      }
    }
    return true;
  }

  bool join(const std::vector<int>& component, bool onCycle) {
    for (const int member : component) {
      segmentOf_[member] = static_cast<int>(lists_.size());
      const int64_t lead = stage_.members[member].lead[axis_];
      spans_[member] = {lead, lead};
    }
    if (divisible_.back() && !std::ranges::all_of(component, [&](int member) { return serveReaders(member, onCycle); }))
      return false;
    lists_.back().insert(lists_.back().end(), component.begin(), component.end());
    return true;
  }

  // Widens the member's span to what its readers in the segment need. Tells whether it may be that wide.
  bool serveReaders(int member, bool onCycle) {
    const Node& node = stage_.node(member);
    const Traits& traits = node.star->traits;
    bool recomputable = !onCycle && !traits.hasEffects && traits.carriesState == std::array<bool, 4>{};
    Span wanted = spans_[member];
    for (const std::vector<int>& channels : node.outputs) {
      for (const int channel : channels) {
        recomputable = recomputable && staysInPiece(channel, member);
        for (const int link : model_.channels[channel].links) {
          const int reader = readerBeside(link, member);
          if (reader < 0) continue;
          const Reach reach = (canUnroll() ? unrolledReach : mdsdf::reach)(model_, model_.links[link], axis_);
          wanted.trail = std::min(wanted.trail, firstToServe(reach, spans_[reader].trail));
          wanted.lead = std::max(wanted.lead, leadToServe(reach, spans_[reader].lead));
        }
      }
    }
    const int64_t halo = wanted.lead - wanted.trail;
    wanted.recomputed = halo > 0;
    spans_[member] = wanted;
    return halo == 0 || (recomputable && halo <= stage_.members[member].count[axis_] / (2 * kPiecePerHalo));
  }

  void makeSplit(Segment& segment) const {
    Group& group = segment.group;
    const int64_t periods = group.periods(axis_);
    int64_t least = leastPeriods(group, axis_, kLeastTokensPerPiece);
    for (const Group::Member& member : group.members) {
      const Span& span = spans_[stage_.find(member.node)];
      least = std::max(least, ceilDiv(kPiecePerHalo * (span.lead - span.trail), member.count[axis_] / periods));
    }
    const auto pieces = static_cast<int64_t>(std::min(std::bit_floor<uint64_t>(periods / least), kMostPieces));
    if (pieces < 2 || computingMembers(group) == 0) return;

    group.inSplit = true;
    group.direction[axis_] = 1;
    Step split = loopOver(Step::Kind::Split, group, axis_, ceilDiv(periods, pieces));
    split.unrolled = canUnroll() && std::ranges::any_of(group.edges, [&](const Group::Edge& edge) {
                       return unrolls(model_, model_.links[edge.link], axis_);
                     });
    for (size_t index = 0; index < group.members.size(); ++index) {
      const int member = stage_.find(group.members[index].node);
      const Span& span = spans_[member];
      group.members[index].lead[axis_] = split.members[index].lead = span.lead;
      split.members[index].trail = span.trail;
      split.members[index].recomputed = span.recomputed;
      for (const std::vector<int>& channels : stage_.node(member).outputs)
        for (const int channel : channels)
          if (staysInPiece(channel, member)) split.privateChannels.push_back(channel);
    }
    segment.split = std::move(split);
  }

  const Group& stage_;
  const Model& model_;
  Axis axis_;
  std::set<int> unsatisfied_;
  std::vector<Span> spans_;
  std::vector<int> segmentOf_;
  std::vector<std::vector<int>> lists_;  // The segments' members, from the last segment to the first.
  std::vector<bool> divisible_;
};

// The work that is shared, and among how many, against the buffers that cuts add.
double merit(const std::vector<Segment>& segments) {
  constexpr int64_t kAmplePieces = 8;
  double shared = 0;
  for (const Segment& segment : segments)
    if (segment.split)
      shared += static_cast<double>(computingMembers(segment.group) *
                                    std::min(ceilDiv(segment.split->periods, segment.split->length), kAmplePieces));
  return shared / std::pow(static_cast<double>(segments.size()), 1.5);
}

}  // namespace

std::vector<Segment> splitForThreads(const Group& stage) {
  std::vector<Segment> best{{stage}};
  if (stage.inSplit || tokensMoved(stage) < 2 * kLeastTokensPerPiece) return best;
  for (const Axis axis : kLoopOrder) {
    if (stage.direction[axis] < 0 || stage.periods(axis) < 2) continue;
    std::vector<Segment> segments = AxisSplitter(stage, axis).split();
    if (merit(segments) > merit(best)) best = std::move(segments);
  }
  return best;
}

}  // namespace mdsdf
