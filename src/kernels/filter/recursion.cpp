#include "kernels/filter/recursion.hpp"

#include <cmath>
#include <limits>

namespace mdsdf::kernels {
namespace {

// Blocks that magnify earlier outputs no more than this round about as badly as the plain recursion. Any biquad does.
constexpr double kHarmlessGrowth = 40;
constexpr int64_t kLongestResponse = 1 << 14;

// The start of the response of 1 / a, whose impulse response is `poles`, to `coefficients` from `first` on.
std::vector<double> responseTo(const std::vector<double>& coefficients, int64_t first,
                               const std::vector<long double>& poles) {
  std::vector<double> response;
  for (int64_t n = 0; n < std::ssize(poles); ++n) {
    long double sum = 0;
    for (int64_t k = 0; k <= n && first + k < std::ssize(coefficients); ++k)
      sum += coefficients[first + k] * poles[n - k];
    response.push_back(static_cast<double>(sum));
  }
  return response;
}

// Also gives the most by which they can magnify the earlier values.
std::pair<Recursion::Responses, double> responsesToEarlier(const std::vector<double>& coefficients, double sign,
                                                           const std::vector<long double>& poles) {
  Recursion::Responses responses{{}, Memory(std::ssize(coefficients) * std::ssize(poles) * sizeof(double))};
  auto* next = reinterpret_cast<double*>(responses.blocks.data());
  double growth = 0;
  for (int64_t lag = std::ssize(coefficients) - 1; lag > 0; --lag) {
    const std::vector<double> response = responseTo(coefficients, lag, poles);
    const double largest = std::abs(std::ranges::max(response, {}, [](double value) { return std::abs(value); }));
    if (largest == 0) continue;
    growth += largest;
    responses.lags.push_back(lag);
    for (const double value : response) *next++ = sign * value;
  }
  return {std::move(responses), growth};
}

}  // namespace

Recursion::Recursion(const std::vector<double>& b, const std::vector<double>& a, double tolerance)
    : loops_(recursionLoops()) {
  for (int64_t lag = 0; lag < std::ssize(b); ++lag) {
    if (b[lag] == 0) continue;
    inputLags_.push_back(lag);
    inputWeights_.push_back(b[lag]);
  }
  for (int64_t lag = std::ssize(a) - 1; lag > 0; --lag) {
    if (lag <= kNear)
      plain_.near[lag - 1] = -a[lag];
    else if (a[lag] != 0)
      plain_.far.push_back({lag, -a[lag]});
  }
  planBlocks(b, a, tolerance);
}

// The root of the energy of the response to a rounding error; infinite if that lasts long.
double Recursion::noiseGain(int64_t order) const {
  const int64_t history = std::max(order, kNear), piece = std::max<int64_t>(order, 256);
  std::vector<double> x(piece), y(history);
  double energy = 0;
  for (x[0] = 1; std::ssize(y) < history + kLongestResponse; x[0] = 0) {
    y.resize(y.size() + piece);
    loops_.plain(plain_, x.data(), &y.back() + 1 - piece, piece);
    const double before = energy;
    for (auto value = y.end() - piece; value != y.end(); ++value) energy += *value * *value;
    if (energy < before * 1.001) return std::sqrt(energy);
  }
  return std::numeric_limits<double>::infinity();
}

void Recursion::planBlocks(const std::vector<double>& b, const std::vector<double>& a, double tolerance) {
  const int64_t order = std::ssize(a) - 1;
  std::vector<long double> poles(loops_.block);
  poles[0] = 1;
  for (int64_t n = 1; n < loops_.block; ++n)
    for (int64_t k = 1; k <= std::min(n, order); ++k) poles[n] -= a[k] * poles[n - k];

  auto [toOutputs, growth] = responsesToEarlier(a, -1, poles);
  double rounding = 0;
  for (const double coefficient : a) rounding += std::abs(coefficient) * std::numeric_limits<double>::epsilon() / 2;
  if (!(growth <= kHarmlessGrowth || growth * rounding * noiseGain(order) <= tolerance)) return;
  blocks_ = {responseTo(b, 0, poles), responsesToEarlier(b, 1, poles).first, std::move(toOutputs)};
  blocks_.impulse.insert(blocks_.impulse.begin(), loops_.block, 0);
}

void Recursion::apply(const double* x, double* y, int64_t count, Scratch& scratch) const {
  int64_t done = blocks_.impulse.empty() ? 0 : count - count % loops_.block;
  // A block would spread a token that is not finite backward.
  if (done > 0 && !loops_.blocks(blocks_, x, y, done)) done = 0;
  if (done == count) return;
  const Scratch::Scope scope(scratch);
  const int64_t termCount = std::ssize(inputLags_);
  const double** terms = scratch.take<const double*>(termCount + 1);
  for (int64_t i = 0; i < termCount; ++i) terms[i] = x + done - inputLags_[i];
  weightedSum_(terms, inputWeights_.data(), termCount, y + done, count - done);
  loops_.plain(plain_, y + done, y + done, count - done);
}

}  // namespace mdsdf::kernels
