// Matrix products.
#pragma once

#include "core/memory.hpp"
#include "core/view.hpp"

namespace mdsdf::kernels {

/// Sets `product` to `a` times `b`: the first planes of views of one floating type. Large products use `parallelFor`.
void multiplyMatrices(const View& a, const View& b, const View& product, Scratch& scratch);

/// For products that are known to be whole and to fit, which spares the rounding and the checks of `convert`.
void storeWholeNumbers(const float* from, int64_t count, std::int32_t* to);

}  // namespace mdsdf::kernels
