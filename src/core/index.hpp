// Positions, extents and boxes on the four axes.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace mdsdf {

using std::int64_t;

enum Axis : int { Row, Col, Plane, Frame };
inline constexpr std::array<Axis, 4> kAxes{Row, Col, Plane, Frame};
inline constexpr std::array<std::string_view, 4> kAxisNames{"row", "col", "plane", "frame"};

/// No count of tokens or firings may exceed this.
inline constexpr int64_t kMaxCount = int64_t{1} << 62;

/// One number per axis, indexed by `Axis`.
using Index = std::array<int64_t, 4>;
/// An index that holds extents.
using Shape = Index;
inline constexpr Shape kUnit{1, 1, 1, 1};

constexpr Index operator+(const Index& a, const Index& b) {
  return {a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3]};
}
constexpr Index operator-(const Index& a, const Index& b) {
  return {a[0] - b[0], a[1] - b[1], a[2] - b[2], a[3] - b[3]};
}
constexpr Index operator*(const Index& a, const Index& b) {
  return {a[0] * b[0], a[1] * b[1], a[2] * b[2], a[3] * b[3]};
}
constexpr int64_t volume(const Shape& shape) { return shape[0] * shape[1] * shape[2] * shape[3]; }
constexpr Index with(Index index, Axis axis, int64_t value) {
  index[axis] = value;
  return index;
}

// Division by a positive number that rounds the same way on both sides of zero.
constexpr int64_t floorDiv(int64_t a, int64_t b) { return a / b - (a % b < 0 ? 1 : 0); }
constexpr int64_t ceilDiv(int64_t a, int64_t b) { return a / b + (a % b > 0 ? 1 : 0); }
constexpr int64_t floorMod(int64_t a, int64_t b) { return a % b + (a % b < 0 ? b : 0); }
constexpr int64_t roundUp(int64_t a, int64_t multiple) { return ceilDiv(a, multiple) * multiple; }

/// The product of two counts, or kMaxCount + 1 if it is larger than kMaxCount.
constexpr int64_t cappedProduct(int64_t a, int64_t b) {
  int64_t product = 0;
  return __builtin_mul_overflow(a, b, &product) || product > kMaxCount ? kMaxCount + 1 : product;
}
constexpr int64_t cappedVolume(const Shape& s) {
  return cappedProduct(cappedProduct(s[0], s[1]), cappedProduct(s[2], s[3]));
}

/// The positions from `lo` up to, but not including, `hi`.
struct Box {
  Index lo{}, hi{};

  constexpr Shape shape() const { return hi - lo; }
  constexpr bool empty() const { return lo[0] >= hi[0] || lo[1] >= hi[1] || lo[2] >= hi[2] || lo[3] >= hi[3]; }
  constexpr Box along(Axis axis, int64_t from, int64_t to) const { return {with(lo, axis, from), with(hi, axis, to)}; }
  constexpr Box shifted(const Index& by) const { return {lo + by, hi + by}; }
  constexpr Box clipped(const Box& to) const {
    Box box;
    for (const Axis axis : kAxes) {
      box.lo[axis] = std::max(lo[axis], to.lo[axis]);
      box.hi[axis] = std::min(hi[axis], to.hi[axis]);
    }
    return box;
  }
  friend constexpr bool operator==(const Box&, const Box&) = default;
};

/// Calls `visit(index)` for each position of `box`, in C order of (frame, row, col, plane).
template <typename Visit>
void forEachIndex(const Box& box, Visit&& visit) {
  Index at{};
  for (at[Frame] = box.lo[Frame]; at[Frame] < box.hi[Frame]; ++at[Frame])
    for (at[Row] = box.lo[Row]; at[Row] < box.hi[Row]; ++at[Row])
      for (at[Col] = box.lo[Col]; at[Col] < box.hi[Col]; ++at[Col])
        for (at[Plane] = box.lo[Plane]; at[Plane] < box.hi[Plane]; ++at[Plane]) visit(static_cast<const Index&>(at));
}

/// Calls `visit(box)` for the boxes of shape `piece` that cover `shape`, clipped to it.
template <typename Visit>
void forEachPiece(const Shape& shape, const Shape& piece, Visit&& visit) {
  if (piece == shape) return visit(Box{{}, shape});
  Shape counts{};
  for (const Axis axis : kAxes) counts[axis] = ceilDiv(shape[axis], piece[axis]);
  forEachIndex({{}, counts}, [&](const Index& n) { visit(Box{n * piece, (n + kUnit) * piece}.clipped({{}, shape})); });
}

/// Calls `visit(index)` for the first position of each row of `shape`, in the order of memory.
template <typename Visit>
void forEachRow(const Shape& shape, Visit&& visit) {
  for (int64_t frame = 0; frame < shape[Frame]; ++frame)
    for (int64_t plane = 0; plane < shape[Plane]; ++plane)
      for (int64_t row = 0; row < shape[Row]; ++row) visit(Index{row, 0, plane, frame});
}

/// "[2, 3]": at least two axes, without the later ones that equal `padding` (1 for shapes, 0 for offsets).
std::string toText(const Index& index, int64_t padding = 1);

}  // namespace mdsdf
