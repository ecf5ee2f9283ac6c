#include "schedule/grain.hpp"

#include <cmath>

namespace mdsdf {
namespace {

constexpr int64_t kLeastColumns = 16;        // A vector, and a cache line.
constexpr int64_t kLeastFileColumns = 2048;  // Each row of a box costs a file a system call.
// A recursion runs many rows side by side: independent ones along a row, or a skewed band of them.
constexpr int64_t kLeastRowsBeside = 16, kLeastRowsInBand = 64;

Shape largestRate(const Star& star) {
  Shape largest = kUnit;
  for (const std::vector<Port>* ports : {&star.inputs, &star.outputs})
    for (const Port& port : *ports)
      if (volume(port.rate) > volume(largest)) largest = port.rate;
  return largest;
}

int64_t leastTokens(const Traits& traits, Axis axis, Axis time) {
  if (axis == Col) return traits.usesFiles ? kLeastFileColumns : kLeastColumns;
  if (traits.usesFiles) return axis == traits.interleaved && axis != time ? kMaxCount : 1;
  if (axis == Row && traits.carriesState[Row]) return kLeastRowsInBand;
  return axis == Row && traits.carriesState[Col] ? kLeastRowsBeside : 1;
}

}  // namespace

double tokensMoved(const Group& group, int member) {
  auto tokens = static_cast<double>(volume(largestRate(*group.node(member).star)));
  for (const int64_t count : group.members[member].count) tokens *= static_cast<double>(count);
  return tokens;
}

double tokensMoved(const Group& group) {
  double most = 1;
  for (int member = 0; member < static_cast<int>(group.members.size()); ++member)
    most = std::max(most, tokensMoved(group, member));
  return most;
}

double leastShare(const Group& group, int member, Axis axis) {
  const Star& star = *group.node(member).star;
  const int64_t firings = ceilDiv(leastTokens(star.traits, axis, group.model->time), largestRate(star)[axis]);
  return static_cast<double>(firings) / static_cast<double>(group.members[member].count[axis]);
}

int64_t leastPeriods(const Group& group, Axis axis, double tokens) {
  double share = tokens / tokensMoved(group);
  for (int member = 0; member < static_cast<int>(group.members.size()); ++member)
    share = std::max(share, leastShare(group, member, axis));
  constexpr double kRoundingError = 1e-6;
  const double periods = std::min(share, 1.0) * static_cast<double>(group.periods(axis));
  return std::max<int64_t>(static_cast<int64_t>(std::ceil(periods - kRoundingError)), 1);
}

}  // namespace mdsdf
