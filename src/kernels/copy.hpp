// Moving tokens without looking at them.
#pragma once

#include "core/view.hpp"

namespace mdsdf::kernels {

/// Copies between views of one shape and type that do not overlap.
void copy(const View& from, const View& to);

/// Sets every token to zero.
void clear(const View& view);

}  // namespace mdsdf::kernels
