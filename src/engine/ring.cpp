#include "engine/ring.hpp"

#include "kernels/convert.hpp"
#include "kernels/copy.hpp"

namespace mdsdf {
namespace {

// Calls `visit(inRing, outside)` for each piece of `outside` that meets no seam when laid on the ring at `first`.
template <int kAxis, typename Visit>
void forEachPiece(const Ring& ring, const Index& first, View inRing, View outside, const Visit& visit) {
  if constexpr (kAxis < 0) {
    visit(inRing, outside);
  } else {
    constexpr auto axis = static_cast<Axis>(kAxis);
    const int64_t extent = inRing.shape[axis];
    if (extent == 1 && outside.shape[axis] > 1) {
      inRing.shape[axis] = outside.shape[axis];
      inRing.stride[axis] = 0;
      return forEachPiece<kAxis - 1>(ring, first, inRing, outside, visit);
    }
    std::byte* const start = inRing.data;
    for (int64_t slot = ring.slot(axis, first[axis]), left = outside.shape[axis]; left > 0; slot = 0) {
      const int64_t length = std::min(left, extent - slot);
      inRing.data = start + slot * inRing.stride[axis];
      inRing.shape[axis] = outside.shape[axis] = length;
      forEachPiece<kAxis - 1>(ring, first, inRing, outside, visit);
      outside.data += length * outside.stride[axis];
      left -= length;
    }
  }
}

void transfer(const View& from, const View& to) {
  if (from.type == to.type) return kernels::copy(from, to);
  kernels::convert(from, to);
}

}  // namespace

Ring::Ring(std::byte* memory, const Buffer& buffer, const Channel& channel)
    : view_(denseView(memory, channel.type, with(buffer.extent, Col, buffer.pitch))), origin_(buffer.origin) {
  view_.data += buffer.indent * channel.type.bytes();
  view_.shape = buffer.extent;
  if (buffer.unrolled) lap_[*buffer.unrolled] = channel.extent[*buffer.unrolled];
  const int64_t columns = channel.extent[Col];
  const auto repeat = [&](int64_t column) {
    if (const std::optional<int64_t> source = applyBorder(buffer.border, column, columns))
      apron_.emplace_back(column, *source);
  };
  for (int64_t i = 1; i <= buffer.apronBefore; ++i) repeat(-i);
  for (int64_t i = 0; i < buffer.apronAfter; ++i) repeat(columns + i);
}

Ring Ring::lapped(int64_t lap) const {
  Ring moved = *this;
  moved.origin_ = origin_ - lap_ * Index{lap, lap, lap, lap};
  return moved;
}

void Ring::read(const Index& first, const View& to) const { forEachPiece<Frame>(*this, first, view_, to, transfer); }

void Ring::write(const View& from, const Index& first) const {
  forEachPiece<Frame>(*this, first, view_, from,
                      [](const View& inRing, const View& outside) { kernels::copy(outside, inRing); });
}

void Ring::copyIntoAprons(const Box& rows) const {
  visitType(view_.type, [&]<typename T>(T) {
    for (int64_t frame = rows.lo[Frame]; frame < rows.hi[Frame]; ++frame) {
      for (int64_t plane = rows.lo[Plane]; plane < rows.hi[Plane]; ++plane) {
        Index at{slot(Row, rows.lo[Row]), 0, slot(Plane, plane), slot(Frame, frame)};
        for (int64_t left = rows.hi[Row] - rows.lo[Row]; left > 0; --left) {
          T* row = view_.at<T>(at);
          for (const auto& [column, source] : apron_) row[column] = row[source];
          if (++at[Row] == view_.shape[Row]) at[Row] = 0;
        }
      }
    }
  });
}

}  // namespace mdsdf
