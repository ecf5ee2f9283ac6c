// Discrete Fourier transforms of blocks.
#pragma once

#include <vector>

#include "kernels/fft/lines.hpp"

namespace mdsdf::kernels {

/// Zero-pads and transforms lines that are rows, or else columns, from a floating type to its complex type. The inverse
/// divides by the size. A line's result depends on nothing but that line.
LineTransformPtr fourierLines(const LineShape& shape, bool rows, bool inverse);

class BlockFft {
 public:
  /// `cols` is the most columns that a call's output can have.
  BlockFft(Type input, const Shape& in, const Shape& out, bool inverse, int64_t cols);

  /// Zero-pads each block of `from` and transforms it on all its axes.
  void apply(const View& from, const View& to, Scratch& scratch) const;

 private:
  std::vector<AxisTransform> passes_;
};

}  // namespace mdsdf::kernels
