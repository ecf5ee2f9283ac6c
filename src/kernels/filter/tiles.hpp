// Cutting a kernel's work into pieces whose intermediate results stay in cache.
#pragma once

#include "core/memory.hpp"
#include "core/view.hpp"

namespace mdsdf::kernels {

/// Calls `visit(box)` for boxes of at most `tile` that cover `shape`.
template <typename Visit>
void forEachTile(const Shape& shape, const Shape& tile, Visit&& visit) {
  Index at{};
  for (at[Frame] = 0; at[Frame] < shape[Frame]; at[Frame] += tile[Frame])
    for (at[Plane] = 0; at[Plane] < shape[Plane]; at[Plane] += tile[Plane])
      for (at[Row] = 0; at[Row] < shape[Row]; at[Row] += tile[Row])
        for (at[Col] = 0; at[Col] < shape[Col]; at[Col] += tile[Col]) visit(Box{at, at + tile}.clipped({{}, shape}));
}

/// Scratch whose rows start on cache lines, in different cache sets.
inline View takeView(Scratch& scratch, Type type, const Shape& shape) {
  const int64_t row = roundUp(shape[Col] * type.bytes(), kCacheLine) | kCacheLine, plane = row * shape[Row];
  const int64_t frame = plane * shape[Plane];
  return {scratch.take<std::byte>(frame * shape[Frame]), type, shape, {row, type.bytes(), plane, frame}};
}

}  // namespace mdsdf::kernels
