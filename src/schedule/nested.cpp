#include "schedule/nested.hpp"

#include <algorithm>
#include <numeric>

#include "schedule/leads.hpp"
#include "schedule/weave.hpp"

namespace mdsdf {
namespace {

// Beyond this many components, the cubic search would be slow, so the sequence is halved first.
constexpr size_t kMostSearched = 256;

Shape commonFactor(Shape a, const Shape& b) {
  for (const Axis axis : kAxes) a[axis] = std::gcd(a[axis], b[axis]);
  return a;
}

// Chooses where to cut a sequence of components, by the dynamic programme of Murthy, Bhattacharyya and Lee: a stretch
// is looped by its common factor, and a cut costs the buffers that cross it in one pass of that loop.
class CutSearch {
 public:
  CutSearch(const Group& group, const std::vector<std::vector<int>>& components)
      : group_(group),
        size_(components.size()),
        factors_(size_, Shape{}),
        place_(group.members.size()),
        cost_(size_ * size_),
        cut_(size_ * size_) {
    for (size_t index = 0; index < size_; ++index) {
      for (const int member : components[index]) {
        place_[member] = index;
        factors_[index] = commonFactor(factors_[index], group.members[member].count);
      }
    }
    for (size_t first = size_; first-- > 0;) {
      Shape factor = factors_[first];
      for (size_t last = first + 1; last < size_; ++last) {
        factor = commonFactor(factor, factors_[last]);
        solve(first, last, factor);
      }
    }
  }

  // Finds the starts of the longest stretches that have loops of their own, or are single components.
  void collect(size_t first, size_t last, std::vector<size_t>& starts) const {
    const bool isWhole = first == 0 && last + 1 == size_;
    if (first == last || (!isWhole && factorOf(first, last) != kUnit)) return starts.push_back(first);
    collect(first, cut_[first * size_ + last], starts);
    collect(cut_[first * size_ + last] + 1, last, starts);
  }

 private:
  Shape factorOf(size_t first, size_t last) const {
    return std::accumulate(factors_.begin() + first, factors_.begin() + last + 1, Shape{}, commonFactor);
  }

  double bytes(const Group::Edge& edge, const Shape& factor) const {
    const Channel& channel = group_.model->channels[group_.model->links[edge.link].channel];
    auto total = static_cast<double>(channel.tokenBytes);
    for (const Axis axis : kAxes) {
      const int64_t tokens = group_.members[edge.from].count[axis] / factor[axis] * channel.rate[axis];
      total *= static_cast<double>(tokens);
    }
    return total;
  }

  void solve(size_t first, size_t last, const Shape& factor) {
    std::vector<double> change(size_ + 1);
    for (const Group::Edge& edge : group_.edges) {
      const size_t from = place_[edge.from], to = place_[edge.to];
      if (from < first || to > last || from == to) continue;
      const double size = bytes(edge, factor);
      change[from] += size;
      change[to] -= size;
    }
    double crossing = 0;
    for (size_t cut = first; cut < last; ++cut) {
      crossing += change[cut];
      const double cost = cost_[first * size_ + cut] + cost_[(cut + 1) * size_ + last] + crossing;
      if (cut > first && cost >= cost_[first * size_ + last]) continue;
      cost_[first * size_ + last] = cost;
      cut_[first * size_ + last] = cut;
    }
  }

  const Group& group_;
  size_t size_;
  std::vector<Shape> factors_;
  std::vector<size_t> place_;
  std::vector<double> cost_;
  std::vector<size_t> cut_;
};

bool changesRate(const Group& group, Axis axis) {
  return std::ranges::any_of(
      group.members, [&](const Group::Member& member) { return member.count[axis] != group.members[0].count[axis]; });
}

bool firesOnce(const Group& group) {
  return std::ranges::all_of(group.members, [](const auto& m) { return m.count == kUnit; });
}

}  // namespace

std::optional<Step> NestedArranger::loopOverAll(const Group& group) const {
  const bool hasWeave = std::ranges::any_of(group.members, [](const auto& m) { return !!m.weave; });
  for (const Axis axis : {group.model->time, Frame, Plane, Row, Col}) {
    if (weaveFiniteAxes_ && !hasWeave && group.direction[axis] == 0 && changesRate(group, axis)) {
      auto woven = weave(group, {.axis = axis, .leastMemory = true, .mostRuns = kMostCompactRuns});
      if (auto* step = std::get_if<Step>(&woven)) return std::move(*step);
    }
    if (group.periods(axis) == 1) continue;
    for (const int direction : {1, -1})
      if (std::optional<Group> led = withLeads(group, axis, direction)) return sweep(std::move(*led), axis, 1);
  }
  return std::nullopt;
}

std::vector<Step> NestedArranger::arrange(const Group& group) const {
  if (group.edges.empty()) return inOrder(group);
  if (std::optional<Step> loop = loopOverAll(group)) return alone(std::move(*loop));
  const std::vector<std::vector<int>> components = group.components();
  const size_t size = components.size();
  if (size == 1 || firesOnce(group)) return inOrder(group);

  std::vector<size_t> starts;
  if (size > kMostSearched) {
    starts = {0, size / 2};
  } else {
    CutSearch(group, components).collect(0, size - 1, starts);
  }
  starts.push_back(size);
  std::vector<std::vector<int>> stretches;
  for (size_t i = 0; i + 1 < starts.size(); ++i) stretches.push_back(joined(components, starts[i], starts[i + 1]));
  std::vector<Step> steps;
  for (const Group& stretch : group.partition(stretches)) append(steps, arrange(stretch));
  return steps;
}

}  // namespace mdsdf
