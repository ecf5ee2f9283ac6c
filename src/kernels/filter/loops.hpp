// The vector loops of filters. Weights stand in the order of the tokens that they multiply.
#pragma once

#include <cstdint>

namespace mdsdf::kernels {

using std::int64_t;

/// Rows that may lie anywhere.
template <typename T>
struct Rows {
  T* const* starts;
  int64_t col = 0;

  T* operator[](int64_t row) const { return starts[row] + col; }
  Rows from(int64_t firstRow, int64_t firstCol) const { return {starts + firstRow, col + firstCol}; }
  operator Rows<const T>() const { return {starts, col}; }
};

/// `rows` x `cols` outputs, and the window that they need, from its top left corner.
template <typename T>
struct Strip {
  Rows<const T> in;
  Rows<T> out;
  int64_t rows, cols;
  Rows<const T> multipliers{};  ///< For a filter of products: a second window, which multiplies the first.

  Strip below(int64_t row) const {
    return {in.from(row, 0), out.from(row, 0), rows - row, cols,
            multipliers.starts ? multipliers.from(row, 0) : multipliers};
  }
};

/// A matrix of weights. They apply to numbers `step` apart in a row: 2 for complex tokens.
template <typename T>
struct Weights {
  const T* values;
  int64_t rows, cols, step;
};

template <typename T>
struct FilterLoops {
  int64_t lanes;
  /// `to` may be one of the terms.
  void (*weightedSum)(const T* const* terms, const T* weights, int64_t count, T* to, int64_t cols);
  void (*dense)(const Strip<T>& strip, const Weights<T>& weights);
  /// a + j b, for `count` complex numbers.
  void (*addTimesJ)(const T* a, const T* b, T* to, int64_t count);
  /// For whole numbers that fit. Floats may be converted in place.
  void (*toInt32)(const T* from, std::int32_t* to, int64_t count);
};

/// The loops that suit this processor.
template <typename T>
FilterLoops<T> filterLoops();

}  // namespace mdsdf::kernels
