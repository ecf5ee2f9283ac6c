// How finely a group is worth cutting.
#pragma once

#include "schedule/group.hpp"

namespace mdsdf {

/// The tokens in a member's box at its busiest port: a measure of its work.
double tokensMoved(const Group& group, int member);
/// The same, for the busiest member.
double tokensMoved(const Group& group);

/// The least share of a member's box along `axis` that its kernel handles well.
double leastShare(const Group& group, int member, Axis axis);

/// The least number of periods along `axis` that suits every member and moves `tokens` tokens.
int64_t leastPeriods(const Group& group, Axis axis, double tokens);

}  // namespace mdsdf
