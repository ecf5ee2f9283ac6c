// One-dimensional transforms of a batch of lines, and their passage over a box of blocks.
#pragma once

#include <memory>

#include "core/memory.hpp"
#include "core/view.hpp"

namespace mdsdf::kernels {

/// Lines that are rows lie a pitch apart. Lines that are columns lie side by side, and their tokens a pitch apart.
struct Lines {
  std::byte *from, *to;  ///< They may be the same.
  int64_t fromPitch, toPitch, count;
};

/// Each line of `in` tokens of type `from` becomes one of `out` tokens of type `to`.
struct LineShape {
  Type from, to;
  int64_t in, out;
};

class LineTransform {
 public:
  virtual ~LineTransform() = default;
  virtual void apply(const Lines& lines, Scratch& scratch) const = 0;
};
using LineTransformPtr = std::unique_ptr<const LineTransform>;

/// Lets a transform of rows work on columns, or the other way round.
LineTransformPtr transposed(LineTransformPtr inner, const LineShape& shape, bool innerTakesRows);

/// Along `Col` its lines are rows, and along any other axis columns.
struct AxisTransform {
  Axis axis;
  LineShape shape;
  LineTransformPtr transform;

  /// Transforms each block of `from`, on all threads if there is much to do.
  void apply(const View& from, const View& to) const;
};

}  // namespace mdsdf::kernels
