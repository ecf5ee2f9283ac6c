// Leads: how far ahead of a sweep each node runs, so that its readers find what their windows need.
#pragma once

#include "schedule/group.hpp"

namespace mdsdf {

/// The least lead of a writer that serves a reader with this lead.
inline int64_t leadToServe(const Reach& reach, int64_t readerLead) {
  return ceilDiv(readerLead * reach.consumed + reach.ahead, reach.produced);
}

/// The writer's first firing that a reader needs from its firing `readerFirst` on.
inline int64_t firstToServe(const Reach& reach, int64_t readerFirst) {
  return floorDiv(readerFirst * reach.consumed - reach.back, reach.produced);
}

/// `group` with the least leads that let it be swept along `axis` in this direction. None if it has a cycle that
/// would run away, or state that must go the other way, or if a loop around it has chosen the other way.
std::optional<Group> withLeads(Group group, Axis axis, int direction);

/// The longest step, in periods, with which earlier steps alone satisfy `edge`. The group must have leads on `axis`.
int64_t slackOf(const Group& group, const Group::Edge& edge, Axis axis, int64_t periods);

}  // namespace mdsdf
