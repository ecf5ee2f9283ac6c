// Linear maps that repeat along an axis, such as a polyphase filter or a small block transform.
#pragma once

#include <memory>
#include <vector>

#include "core/memory.hpp"
#include "core/view.hpp"

namespace mdsdf::kernels {

/// One output: a weighted sum of adjacent inputs, counted from the start of its period's window.
struct Band {
  int64_t first;
  std::vector<double> weights;
};

/// Each period steps over `in` tokens, reads `margin` more, and writes one token for each band.
struct AxisMap {
  Axis axis;
  int64_t in, margin;
  std::vector<Band> bands;
};

/// Applies at most one map along each axis, to floating tokens.
class AxisMaps {
 public:
  AxisMaps(std::vector<AxisMap> maps, Type type);
  ~AxisMaps();

  /// `out` holds whole periods. `window` starts where their windows do, and may have a seam.
  void apply(const View& window, const View& out, Scratch& scratch) const;

  class Pass;

 private:
  std::vector<std::unique_ptr<const Pass>> passes_;
  Shape tile_;
};

}  // namespace mdsdf::kernels
