// The orthonormal DCT-II of blocks, and its inverse.
#pragma once

#include <optional>

#include "kernels/fft/lines.hpp"
#include "kernels/filter/axis_maps.hpp"

namespace mdsdf::kernels {

class BlockDct {
 public:
  /// `type` is floating.
  BlockDct(Type type, const Shape& block, bool inverse);

  void apply(const View& from, const View& to, Scratch& scratch) const;

 private:
  std::optional<AxisMaps> shortAxes_;
  std::vector<AxisTransform> longAxes_;
};

}  // namespace mdsdf::kernels
