// Sums and extremes. As in NumPy, a NaN makes the result NaN, and counts as the greatest token.
#pragma once

#include <span>

#include "core/view.hpp"

namespace mdsdf::kernels {

/// Runs of `count` tokens. Kernels that work across them give one result for each position: they may read a cache
/// line past a run, and round the size of their results up to a cache line.
struct Runs {
  Type type;
  std::span<const std::byte* const> starts;
  int64_t count;
};

/// What `type` is added up in: float64, complex128 or, for an exact sum that those might round, 64 fixed-point bits.
/// Means of fixed-point tokens are not supported.
constexpr Type sumType(Type type, bool isMean) {
  if (type.isFixed() || (type == kInt32 && !isMean)) return fixedType(64 - type.fractionBits, type.fractionBits);
  return type.isComplex() ? kComplex128 : kFloat64;
}

/// Adds the runs in their order.
void sumAcross(const Runs& runs, bool isMean, std::byte* sums);
void sumWithin(const View& block, bool isMean, std::byte* sum);

enum class Extreme { Least, Greatest };

void extremeAcross(const Runs& runs, Extreme which, std::byte* extremes);
void extremeWithin(const View& block, Extreme which, std::byte* extreme);

/// The number of the first run with the greatest token. It is stored as the tokens are, so it must fit.
void argmaxAcross(const Runs& runs, std::byte* numbers);
/// The place of the first greatest token, in C order of (frame, row, col, plane).
int64_t argmaxWithin(const View& block);

/// Calls `visit(T{})` for the type T that stores `type`, or each part of it if it is complex.
template <typename Visit>
void visitPart(Type type, Visit&& visit) {
  visitType(type, [&]<typename T>(T) {
    if constexpr (std::is_arithmetic_v<T>)
      visit(T{});
    else
      visit(typename T::value_type{});
  });
}

}  // namespace mdsdf::kernels
