// A box of tokens in memory that someone else owns.
#pragma once

#include <cstddef>
#include <limits>

#include "core/index.hpp"
#include "core/type.hpp"

namespace mdsdf {

/// Tokens of a row are always adjacent. The other axes may have any stride, zero included.
struct View {
  static constexpr int64_t kNoSeam = std::numeric_limits<int64_t>::max();

  std::byte* data = nullptr;  ///< The token at index 0.
  Type type;
  Shape shape{};
  Index stride{};  ///< In bytes.
  /// Rows from `seam` on lie `rewind` bytes earlier, where a ring of rows wraps round. Only `row()` minds this, and
  /// only a port that sets `Port::readsByRow` is given a seam.
  int64_t seam = kNoSeam, rewind = 0;

  std::byte* address(const Index& at) const {
    return data + at[Row] * stride[Row] + at[Col] * stride[Col] + at[Plane] * stride[Plane] + at[Frame] * stride[Frame];
  }
  template <typename T>
  T* at(const Index& index) const {
    return reinterpret_cast<T*>(address(index));
  }
  /// As `at`, across a seam.
  template <typename T>
  T* row(const Index& index) const {
    return reinterpret_cast<T*>(address(index) - (index[Row] >= seam ? rewind : 0));
  }
  View sub(const Box& box) const {
    return {address(box.lo), type, box.shape(), stride, seam == kNoSeam ? seam : seam - box.lo[Row], rewind};
  }
};

/// Views memory laid out without gaps, with the axes in the order frame, plane, row, col.
inline View denseView(void* data, Type type, const Shape& shape) {
  const int64_t row = shape[Col] * type.bytes(), plane = row * shape[Row];
  return {static_cast<std::byte*>(data), type, shape, {row, type.bytes(), plane, plane * shape[Plane]}};
}

}  // namespace mdsdf
