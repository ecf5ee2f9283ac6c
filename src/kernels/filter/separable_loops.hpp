// Small separable filters that do both passes in registers.
#pragma once

#include "kernels/filter/loops.hpp"

namespace mdsdf::kernels {

/// Each pass multiplies its whole window, so a larger filter gains nothing by multiplying as it loads.
inline constexpr int kLargestOfProducts = 7;

/// Whether weights read the same backward, or the same negated.
enum class Symmetry { None, Even, Odd };

/// What a loop may assume of a row or column of weights.
struct WeightPattern {
  int size = 1;
  Symmetry symmetry = Symmetry::None;
  bool startsWithOne = false;

  /// Whether a loop for this pattern can take such weights.
  constexpr bool covers(const WeightPattern& weights) const {
    return size == weights.size && (symmetry == Symmetry::None || symmetry == weights.symmetry) &&
           (!startsWithOne || weights.startsWithOne);
  }
};

struct SeparableKind {
  WeightPattern down, along;
  bool ofProducts = false;  ///< The strips have `multipliers`.
};

template <typename T>
using SeparableLoop = void (*)(const Strip<T>& strip, const T* down, const T* along);

/// Null if this processor has no such loop.
template <typename T>
SeparableLoop<T> separableLoop(const SeparableKind& kind);

}  // namespace mdsdf::kernels
