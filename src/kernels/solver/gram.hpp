// Weighted products of every plane of one block with every plane of another, and their transpose.
// `a` and `b` are complex64 blocks with the same rows and columns. When they are the same view, the work is halved.
#pragma once

#include "core/memory.hpp"
#include "core/view.hpp"

namespace mdsdf::kernels {

/// out[i, j] = scale * sum over positions n of weights[n] a[n, plane i] b[n, plane j]. The weights are float32.
void weightedGram(const View& a, const View& b, const View& weights, float scale, const View& out, Scratch& scratch);

/// out[n] = scale * Re sum over i and j of conj(matrix[i, j]) a[n, plane i] b[n, plane j], as float32.
void bilinearForms(const View& a, const View& b, const View& matrix, float scale, const View& out, Scratch& scratch);

}  // namespace mdsdf::kernels
