// Taps designed from a description.
#pragma once

#include <span>
#include <vector>

#include "kernels/windows.hpp"

namespace mdsdf::kernels {

/// As `scipy.signal.firwin`. `edges` are pairs that bound the pass bands, as fractions of half the sample rate.
std::vector<double> windowedSinc(std::span<const double> edges, std::int64_t size, WindowKind window, double beta);

/// A sampled Gaussian whose sum is 1.
std::vector<double> gaussianTaps(double sigma, std::int64_t size);

}  // namespace mdsdf::kernels
