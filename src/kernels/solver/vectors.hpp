// Arithmetic on whole vectors of `n` floats, for iterative solvers. An output may be one of the inputs. Reading may run
// a cache line past the end, which `Memory` allows.
#pragma once

#include <cstdint>

#include "core/type.hpp"

namespace mdsdf::kernels::vectors {

/// out = a x + b y
void combine(float a, const float* x, float b, const float* y, float* out, std::int64_t n);
/// out = x y
void multiply(const float* x, const float* y, float* out, std::int64_t n);
/// out = x / y, or 0 where y is 0.
void divide(const float* x, const float* y, float* out, std::int64_t n);
/// sum += x^2
void addSquares(const float* x, float* sum, std::int64_t n);
/// out = scale / sqrt(x^2 + floor)
void inverseMagnitude(float scale, const float* x, float floor, float* out, std::int64_t n);
float dot(const float* x, const float* y, std::int64_t n);

// A split vector is its `n` real parts and then its `n` imaginary parts.

/// The sum of conj(x) y.
Complex64 splitDot(const float* x, const float* y, std::int64_t n);
/// sum += a x
void splitAdd(Complex64 a, const float* x, float* sum, std::int64_t n);

}  // namespace mdsdf::kernels::vectors
