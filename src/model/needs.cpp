#include "model/needs.hpp"

#include <algorithm>

namespace mdsdf {

std::vector<Range> foldWindow(Border border, Range window, int64_t extent) {
  Range inside{std::max<int64_t>(window.lo, 0), std::min(window.hi, extent)};
  const int64_t below = std::max<int64_t>(-window.lo, 0), above = std::max<int64_t>(window.hi - extent, 0);
  if (border == Border::Reflect || border == Border::Mirror) {
    const int64_t skipped = border == Border::Mirror ? 1 : 0;
    if (below > 0) inside.hi = std::max(inside.hi, std::min(below + skipped, extent));
    if (above > 0) inside.lo = std::min(inside.lo, std::max<int64_t>(extent - above - skipped, 0));
  }
  if (border != Border::Wrap || below + above == 0) return {inside};
  if (window.hi - window.lo >= extent) return {{0, extent}};
  if (below > 0) return {inside, {extent - below, extent}};
  return {{0, above}, inside};
}

std::vector<Range> needs(const Model& model, const Link& link, Axis axis, Range firings) {
  const Port& port = model.input(link);
  const bool endless = axis == model.time && port.border != Border::Wrap;
  const Range window{firings.lo * port.rate[axis] - port.before[axis], firings.hi * port.rate[axis] + port.after[axis]};
  // Past a run that wraps along time, only the start still reaches round.
  const bool pastEnd = axis == model.time && window.lo >= 0 && firings.hi * port.rate[axis] > link.extent[axis];
  const int64_t extent = endless || pastEnd ? kMaxCount : link.extent[axis];
  std::vector<Range> ranges = foldWindow(port.border, window, extent);
  for (Range& range : ranges) {
    for (auto hop = link.hops.rbegin(); hop != link.hops.rend() && !range.empty(); ++hop) {
      range = {std::max<int64_t>(range.lo - hop->delay[axis], 0), std::min(range.hi - hop->delay[axis], extent)};
      if (axis == Frame && !range.empty()) range = {range.lo / hop->hold, ceilDiv(range.hi, hop->hold)};
    }
  }
  std::erase_if(ranges, [](const Range& range) { return range.empty(); });
  return ranges;
}

Reach reach(const Model& model, const Link& link, Axis axis) {
  const Port& port = model.input(link);
  const int64_t rate = port.rate[axis], before = port.before[axis], after = port.after[axis];
  int64_t back = before, ahead = after;
  if (port.border == Border::Wrap) {
    if (after > 0) back = std::max(back, link.extent[axis] - rate);
    if (before > 0) ahead = std::max(ahead, link.extent[axis] - rate);
  } else if (port.border == Border::Reflect || port.border == Border::Mirror) {
    const int64_t skipped = port.border == Border::Mirror ? 1 : 0;
    if (before > 0) ahead = std::max(ahead, before + skipped - rate);
    if (after > 0) back = std::max(back, after + skipped - rate);
  }
  // A stream may end inside a block, or before its reader does. The border then reaches further back.
  const int64_t overhang = model.nodes[link.to.star].firings[axis] * rate - link.extent[axis];
  if (overhang > 0 && port.border != Border::Zero && before + after > 0)
    back = std::max(back, 2 * overhang + after + 1 - rate);
  const int64_t delay = link.delay()[axis];
  return {model.channels[link.channel].rate[axis] * link.hold(axis), rate, back + delay, ahead - delay};
}

bool unrolls(const Model& model, const Link& link, Axis axis) {
  const Port& port = model.input(link);
  return port.border == Border::Wrap && axis != model.time && port.before[axis] + port.after[axis] > 0 &&
         std::ranges::all_of(link.hops, [&](const Hop& hop) { return hop.delay[axis] == 0; });
}

Reach unrolledReach(const Model& model, const Link& link, Axis axis) {
  const Reach whole = reach(model, link, axis);
  const Port& port = model.input(link);
  return unrolls(model, link, axis) ? Reach{whole.produced, whole.consumed, port.before[axis], port.after[axis]}
                                    : whole;
}

}  // namespace mdsdf
