// The ways to correlate a strip with real weights, and the choice among them.
#pragma once

#include <memory>
#include <vector>

#include "core/memory.hpp"
#include "kernels/filter/loops.hpp"

namespace mdsdf::kernels {

/// Weights as a stack of matrices, one for each plane and frame that they span. The window's rows are stacked alike.
struct Stencil {
  std::vector<double> weights;
  int64_t layers, rows, cols;
  int64_t step;  ///< From one token of a row to the next, in real numbers.

  double at(int64_t row, int64_t col) const { return weights[row * cols + col]; }
  /// How many more numbers a row of the window has than a row of outputs.
  int64_t reach() const { return (cols - 1) * step; }
};

/// What a filter may do to be faster.
struct Liberties {
  bool roundWeights = true;  ///< Take weights as separable that are so only to rounding.
  bool transform = true;
};

template <typename T>
class StripFilter {
 public:
  virtual ~StripFilter() = default;
  virtual void apply(const Strip<T>& strip, Scratch& scratch) const = 0;
};
template <typename T>
using StripFilterPtr = std::unique_ptr<const StripFilter<T>>;

template <typename T>
StripFilterPtr<T> planStripFilter(const Stencil& stencil, Liberties liberties);

/// Whether a filter of products has a loop of its own, given vectors that are wide enough.
bool suitsProducts(const Stencil& stencil);
/// For such weights, and strips that have `multipliers`. It gives the same bits as multiplying first.
template <typename T>
StripFilterPtr<T> planProductFilter(const Stencil& stencil, Liberties liberties);

/// Correlates with one matrix by transforms along its rows. `direct` takes over wherever it is faster, and wherever a
/// token is not finite, since a transform would spread that far.
template <typename T>
StripFilterPtr<T> overlapSave(const Stencil& stencil, StripFilterPtr<T> direct, double directCost);

}  // namespace mdsdf::kernels
