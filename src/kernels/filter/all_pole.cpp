#include "kernels/filter/all_pole.hpp"

#include <cmath>
#include <limits>

namespace mdsdf::kernels {
namespace {

// Blocks that magnify earlier outputs no more than this round about as badly as the plain recursion. Any biquad does.
constexpr double kHarmlessGrowth = 40;
constexpr int64_t kLongestResponse = 1 << 14;

// The root of the energy of the impulse response, which is what a rounding error grows to; infinite if it lasts long.
double noiseGain(const AllPole& filter, int64_t order) {
  const int64_t history = std::max(order, AllPole::kNear), piece = std::max<int64_t>(order, 256);
  std::vector<double> x(piece), y(history);
  double energy = 0;
  for (x[0] = 1; std::ssize(y) < history + kLongestResponse; x[0] = 0) {
    y.resize(y.size() + piece);
    filter.apply(x.data(), &y.back() + 1 - piece, piece);
    const double before = energy;
    for (auto value = y.end() - piece; value != y.end(); ++value) energy += *value * *value;
    if (energy < before * 1.001) return std::sqrt(energy);
  }
  return std::numeric_limits<double>::infinity();
}

}  // namespace

AllPole::AllPole(const std::vector<double>& a, double tolerance) : loops_(allPoleLoops()) {
  for (int64_t lag = std::ssize(a) - 1; lag > 0; --lag) {
    if (lag <= kNear)
      plain_.near[lag - 1] = -a[lag];
    else if (a[lag] != 0)
      plain_.far.push_back({lag, -a[lag]});
  }
  planBlocks(a, tolerance);
}

void AllPole::planBlocks(const std::vector<double>& a, double tolerance) {
  const int64_t block = loops_.block, order = std::ssize(a) - 1;
  std::vector<long double> impulse(block);
  impulse[0] = 1;
  for (int64_t n = 1; n < block; ++n)
    for (int64_t k = 1; k <= std::min(n, order); ++k) impulse[n] -= a[k] * impulse[n - k];

  Blocks blocks{std::vector<double>(block), {}, Memory(order * block * sizeof(double))};
  blocks.impulse.insert(blocks.impulse.end(), impulse.begin(), impulse.end());
  auto* response = reinterpret_cast<double*>(blocks.responses.data());
  double growth = 0, feedback = 0;
  for (int64_t lag = order; lag > 0; --lag) {
    // An earlier output acts as the input -a[lag + n].
    double largest = 0;
    for (int64_t n = 0; n < block; ++n) {
      long double sum = 0;
      for (int64_t k = 0; k <= std::min(n, order - lag); ++k) sum -= a[lag + k] * impulse[n - k];
      response[n] = static_cast<double>(sum);
      largest = std::max(largest, std::abs(response[n]));
    }
    growth += largest;
    feedback += std::abs(a[lag]);
    if (largest == 0) continue;
    blocks.lags.push_back(lag);
    response += block;
  }
  if (std::ssize(blocks.lags) > block / 2 * (kNear + std::ssize(plain_.far))) return;
  const double rounding = growth * feedback * std::numeric_limits<double>::epsilon() / 2;
  if (growth <= kHarmlessGrowth || rounding * noiseGain(*this, order) <= tolerance) blocks_ = std::move(blocks);
}

void AllPole::apply(const double* x, double* y, int64_t count) const {
  int64_t done = blocks_.impulse.empty() ? 0 : count - count % loops_.block;
  // A block would spread a token that is not finite backward.
  if (done > 0 && !loops_.blocks(blocks_, x, y, done)) done = 0;
  if (done < count) loops_.plain(plain_, x + done, y + done, count - done);
}

}  // namespace mdsdf::kernels
