#include "kernels/windows.hpp"

#include <cmath>
#include <initializer_list>
#include <numbers>

namespace mdsdf::kernels {
namespace {

double cosineSum(std::initializer_list<double> weights, double x) {
  double sum = 0, harmonic = 0;
  for (const double weight : weights) sum += weight * std::cos(std::numbers::pi * harmonic++ * x);
  return sum;
}

// `x` runs from -1 to 1 across the window.
double windowAt(WindowKind kind, double x, double beta) {
  switch (kind) {
    case WindowKind::Rectangular: return 1;
    case WindowKind::Bartlett: return 1 - std::abs(x);
    case WindowKind::Hann: return cosineSum({0.5, 0.5}, x);
    case WindowKind::Hamming: return cosineSum({0.54, 0.46}, x);
    case WindowKind::Blackman: return cosineSum({0.42, 0.5, 0.08}, x);
    case WindowKind::BlackmanHarris: return cosineSum({0.35875, 0.48829, 0.14128, 0.01168}, x);
    case WindowKind::FlatTop: return cosineSum({0.21557895, 0.41663158, 0.277263158, 0.083578947, 0.006947368}, x);
    case WindowKind::Kaiser: return std::cyl_bessel_i(0.0, std::abs(beta) * std::sqrt(1 - x * x));
  }
  return 1;
}

}  // namespace

std::vector<double> windowFunction(WindowKind kind, std::int64_t size, bool periodic, double beta) {
  std::vector<double> window(size, 1.0);
  if (size == 1) return window;
  const std::int64_t span = periodic ? size : size - 1;
  const double peak = kind == WindowKind::Kaiser ? windowAt(kind, 0, beta) : 1;
  for (std::int64_t i = 0; i < size; ++i) {
    const double x = static_cast<double>(2 * i - span) / static_cast<double>(span);
    window[i] = 2 * i > span ? window[span - i] : windowAt(kind, x, beta) / peak;
  }
  return window;
}

}  // namespace mdsdf::kernels
