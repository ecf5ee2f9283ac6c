// The generalised minimal residual method (Saad and Schultz, 1986) on split complex vectors: see vectors.hpp.
#pragma once

#include <functional>

#include "core/memory.hpp"

namespace mdsdf::kernels {

/// Writes the product of a matrix and `x`. Both vectors start on a cache line if 2n floats fill whole ones.
using LinearMap = std::function<void(const float* x, float* out)>;

/// Improves `x`, of `n` complex entries, until norm(b - A x) <= tolerance * norm(b), or until it stops getting closer.
/// Returns norm(b - A x) / norm(b).
double gmres(const LinearMap& matrix, const float* b, float* x, std::int64_t n, double tolerance, Scratch& scratch);

}  // namespace mdsdf::kernels
