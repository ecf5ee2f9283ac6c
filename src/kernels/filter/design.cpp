#include "kernels/filter/design.hpp"

#include <cmath>
#include <numbers>

namespace mdsdf::kernels {
namespace {

using std::numbers::pi;

double fromCentre(size_t index, std::int64_t size) {
  return static_cast<double>(index) - static_cast<double>(size - 1) / 2;
}

double idealLowPass(double cutoff, double t) { return t == 0 ? cutoff : std::sin(pi * cutoff * t) / (pi * t); }

std::vector<double> withUnitGainAt(double frequency, std::vector<double> taps) {
  double gain = 0;
  for (size_t i = 0; i < taps.size(); ++i) gain += taps[i] * std::cos(pi * frequency * fromCentre(i, std::ssize(taps)));
  for (double& tap : taps) tap /= gain;
  return taps;
}

}  // namespace

std::vector<double> windowedSinc(std::span<const double> edges, std::int64_t size, WindowKind window, double beta) {
  std::vector<double> taps = windowFunction(window, size, false, beta);
  for (size_t i = 0; i < taps.size(); ++i) {
    const double t = fromCentre(i, size);
    double ideal = 0;
    for (size_t band = 0; band < edges.size(); band += 2)
      ideal += idealLowPass(edges[band + 1], t) - idealLowPass(edges[band], t);
    taps[i] *= ideal;
  }
  return withUnitGainAt(edges[0] == 0 ? 0 : edges[1] == 1 ? 1 : (edges[0] + edges[1]) / 2, std::move(taps));
}

std::vector<double> gaussianTaps(double sigma, std::int64_t size) {
  std::vector<double> taps(size);
  // Measured from the largest tap, which a tiny sigma then cannot take to zero.
  const double nearest = fromCentre(size / 2, size);
  for (size_t i = 0; i < taps.size(); ++i)
    taps[i] = std::exp((nearest * nearest - std::pow(fromCentre(i, size), 2)) / sigma / sigma / 2);
  return withUnitGainAt(0, std::move(taps));
}

}  // namespace mdsdf::kernels
