// The vector loops that multiply runs of a row by a banded matrix.
#pragma once

#include <cstdint>
#include <span>

namespace mdsdf::kernels {

using std::int64_t;

/// Up to a vector of adjacent outputs: the sum of `span` inputs from `first`, each times its vector of weights.
struct BandGroup {
  int64_t first, span, outputs;
};

template <typename T>
struct BandLoops {
  static constexpr int kRuns = 8;

  int64_t lanes;
  /// Computes every group, one after another, for `kRuns` runs. Tells whether all the outputs are finite.
  bool (*multiply)(const T* const* from, T* const* to, std::span<const BandGroup> groups, const T* weights);
  T (*dot)(const T* a, const T* b, int64_t count);
};

/// The loops that suit this processor.
template <typename T>
BandLoops<T> bandLoops();

}  // namespace mdsdf::kernels
