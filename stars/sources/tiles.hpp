// Sources that write one block over and over.
#pragma once

#include "core/array.hpp"
#include "star/settings.hpp"

namespace mdsdf {

/// Writes `block[position mod its shape]` at each position of an output of this rate.
std::unique_ptr<Kernel> tilingKernel(const Array& block, const Shape& rate);

/// `values` as `type`, or an error about `setting` if they do not fit it.
Array fitted(const View& values, Type type, const Setting& setting);

}  // namespace mdsdf
