#include "engine/reader.hpp"

#include <algorithm>

#include "kernels/copy.hpp"
#include "model/types.hpp"

namespace mdsdf {

Reader::Reader(const Model& model, const Link& link, const Buffer& buffer)
    : link_(&link),
      channel_(link.channel),
      port_(model.input(link)),
      type_(model.nodes[link.to.star].types.inputs[link.to.port]),
      converts_(type_ != model.channels[link.channel].type),
      delay_(link.delay()),
      hold_(link.hold(Frame)) {
  const Type stored = model.channels[link.channel].type;
  plain_ = {{}, model.channels[link.channel].extent};
  for (const Hop& hop : link.hops) {
    const Index hold{1, 1, 1, hop.hold};
    const Box space{{}, with(link.extent, model.time, kMaxCount)};
    plain_ = Box{plain_.lo * hold, plain_.hi * hold}.shifted(hop.delay).clipped(space);
    initials_.push_back(initialTokens(hop.initial, stored, type_));
  }
  space_ = {{}, link.extent};
  plain_ = plain_.clipped(space_);
  if (const std::optional<Axis> axis = buffer.unrolled; axis && unrolls(model, link, *axis)) {
    space_ = space_.along(*axis, -link.extent[*axis], 2 * link.extent[*axis]);
    plain_ = plain_.along(*axis, space_.lo[*axis], space_.hi[*axis]);
  }

  for (const Axis axis : {Frame, Plane, Row, Col}) {
    const bool isPlain = plain_.lo[axis] == 0 && plain_.hi[axis] == port_.rate[axis] && delay_[axis] == 0;
    if (axis == model.time || !isPlain || port_.before[axis] + port_.after[axis] > 0 ||
        link.extent[axis] > port_.rate[axis])
      varyingAxes_.push_back(axis);
  }

  const bool movesColumns = std::ranges::any_of(link.hops, [](const Hop& hop) { return hop.delay[Col] != 0; });
  wholeRows_ = buffer.apronBefore + buffer.apronAfter > 0;
  if (wholeRows_ && !movesColumns && port_.border == buffer.border) {
    plain_.lo[Col] -= buffer.apronBefore;
    plain_.hi[Col] += buffer.apronAfter;
  }
}

void Reader::gather(const Ring& ring, const Index& first, const View& to) const {
  gatherBordered(ring, Frame, first, to);
}

// Cuts the box, axis by axis, into pieces that the border maps to consecutive positions.
void Reader::gatherBordered(const Ring& ring, int axisNumber, Index first, const View& to) const {
  if (axisNumber < 0) return gatherDelayed(ring, link_->hops.size(), first, to);
  const auto axis = static_cast<Axis>(axisNumber);
  const int64_t extent = link_->extent[axis], start = first[axis], end = start + to.shape[axis];
  if (start >= space_.lo[axis] && end <= space_.hi[axis]) return gatherBordered(ring, axisNumber - 1, first, to);
  // A border serves windows. Without one, what is missing is the padding of a stream.
  const Border border = port_.before[axis] + port_.after[axis] > 0 ? port_.border : Border::Zero;
  for (int64_t position = start, length = 0; position < end; position += length) {
    const std::optional<int64_t> source = applyBorder(border, position, extent);
    if (!source)
      length = (position < 0 ? std::min<int64_t>(end, 0) : end) - position;
    else
      length = *source == position || border == Border::Wrap ? std::min(end - position, extent - *source) : 1;
    const View piece = to.sub(Box{{}, to.shape}.along(axis, position - start, position - start + length));
    if (source)
      gatherBordered(ring, axisNumber - 1, with(first, axis, *source), piece);
    else
      kernels::clear(piece);
  }
}

// Undoes the last of the first `hops` hops.
void Reader::gatherDelayed(const Ring& ring, size_t hops, const Index& first, const View& to) const {
  if (hops == 0) return ring.read(first, to);
  const Hop& hop = link_->hops[hops - 1];
  const Box wanted{first, first + to.shape}, written = wanted.clipped(space_.shifted(hop.delay));
  if (written != wanted) {
    if (initials_[hops - 1].empty())
      kernels::clear(to);
    else
      Ring(initials_[hops - 1]).read(first, to);
    if (written.empty()) return;
  }
  const Box source = written.shifted(Index{} - hop.delay);
  const View inside = to.sub(written.shifted(Index{} - first));
  if (hop.hold == 1) return gatherDelayed(ring, hops - 1, source.lo, inside);
  for (int64_t frame = 0; frame < inside.shape[Frame]; ++frame)
    gatherDelayed(ring, hops - 1, with(source.lo, Frame, (source.lo[Frame] + frame) / hop.hold),
                  inside.sub(Box{{}, inside.shape}.along(Frame, frame, frame + 1)));
}

}  // namespace mdsdf
