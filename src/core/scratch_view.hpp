// Room for a box of tokens while a kernel works.
#pragma once

#include "core/memory.hpp"
#include "core/view.hpp"

namespace mdsdf {

inline View scratchView(Scratch& scratch, Type type, const Shape& shape) {
  return denseView(scratch.take<std::byte>(volume(shape) * type.bytes()), type, shape);
}

}  // namespace mdsdf
