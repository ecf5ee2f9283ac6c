// Moving tokens between views and the layouts of files, in which a row's tokens need not be adjacent.
#pragma once

#include "core/view.hpp"

namespace mdsdf::kernels {

/// Fills `to` from tokens of its size that lie `stride` bytes apart. Strides may be negative.
void gather(const std::byte* from, const Index& stride, const View& to);

/// The reverse of `gather`.
void scatter(const View& from, std::byte* to, const Index& stride);

}  // namespace mdsdf::kernels
