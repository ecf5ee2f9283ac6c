// Counting tokens in bins of equal width.
#pragma once

#include "core/memory.hpp"
#include "core/view.hpp"

namespace mdsdf::kernels {

/// The edges are NumPy's: `linspace(low, high, count + 1)`, rounded to float32 for tokens of that type. The last bin
/// holds its upper edge.
class Bins {
 public:
  struct Range {
    double low, high;
    int64_t count;

    double step() const { return (high - low) / count; }
  };

  explicit Bins(const Range& range);

  /// The tokens are uint8, float32 or float64. Those outside the range, and NaN, are not counted.
  void count(const View& block, std::int32_t* counts, Scratch& scratch) const;

 private:
  Range range_;
  bool edgesFitFloat32_;
  std::array<std::int32_t, 256> binOfByte_{};
};

}  // namespace mdsdf::kernels
