#include "kernels/fft/radix.hpp"

#include <bit>
#include <numbers>

namespace mdsdf::kernels {
namespace {

// So many complex vectors stay in the first cache from one pass to the next.
constexpr int64_t kResidentVectors = 128;
constexpr int64_t kOddPrimes[] = {3, 5, 7};
// Vectors are numbered in 32 bits.
constexpr int64_t kMostVectors = int64_t{1} << 30;

int64_t nextRadix(int64_t span) {
  for (const int64_t prime : kOddPrimes)
    if (span % prime == 0) return prime;
  if (span <= 16) return span;
  return std::countr_zero(static_cast<uint64_t>(span)) % 3 == 2 ? 4 : 8;
}

}  // namespace

RootsOfUnity::RootsOfUnity(int64_t n) : fineBits_(std::bit_width(static_cast<uint64_t>(n)) / 2) {
  const auto root = [n](int64_t k) { return std::polar(1.0L, -2 * std::numbers::pi_v<long double> * k / n); };
  const int64_t step = int64_t{1} << fineBits_;
  for (int64_t k = 0; k < step; ++k) fine_.push_back(root(k));
  for (int64_t k = 0; k < n; k += step) coarse_.push_back(root(k));
}

std::complex<double> RootsOfUnity::operator()(int64_t k) const {
  return static_cast<std::complex<double>>(coarse_[k >> fineBits_] * fine_[k & (fine_.size() - 1)]);
}

template <typename T>
bool LaneFft<T>::takes(int64_t size) {
  if (size < 2 || size > kMostVectors) return false;
  for (const int64_t prime : kOddPrimes)
    while (size % prime == 0) size /= prime;
  return std::has_single_bit(static_cast<uint64_t>(size));
}

template <typename T>
LaneFft<T>::LaneFft(int64_t size) : lanes_(fftLoops<T>().lanes), places_{0} {
  const RootsOfUnity root(size);
  for (int64_t span = size; span > 1; span /= nextRadix(span)) {
    const int64_t radix = nextRadix(span), gap = span / radix, done = size / span;
    Pass& pass = passes_.emplace_back(Pass{fftLoops<T>().pass(radix, gap == 1), span, {}});
    for (int64_t j = 0; j < gap; ++j)
      for (int64_t k = 1; k < radix; ++k) pass.twiddles.emplace_back(root(j * k * done));
    for (int64_t k = done; k < done * radix; ++k) places_.push_back(static_cast<int32_t>(places_[k - done] + gap));
  }
}

template <typename T>
void LaneFft<T>::run(size_t level, Split<const T> from, Split<T> to, int64_t count) const {
  const Pass& pass = passes_[level];
  pass.loop(from, to, count, pass.span, pass.twiddles.data());
  if (level + 1 == passes_.size()) return;
  const int64_t part = count <= kResidentVectors ? count : passes_[level + 1].span;
  for (int64_t at = 0; at < count * lanes_; at += part * lanes_) run(level + 1, to + at, to + at, part);
}

template <typename T>
bool LineFft<T>::takes(int64_t size) {
  const int64_t lanes = fftLoops<T>().lanes;
  return size % lanes == 0 && size >= lanes * lanes && LaneFft<T>::takes(size / lanes);
}

template <typename T>
LineFft<T>::LineFft(int64_t size) : vectors_(size / loops_.lanes), lanesFft_(vectors_), twiddles_(size) {
  const RootsOfUnity root(size);
  for (int64_t k = 0; k < vectors_; ++k)
    for (int64_t lane = 0; lane < loops_.lanes; ++lane) twiddles_.set(k * loops_.lanes + lane, root(k * lane));
}

template class LaneFft<float>;
template class LaneFft<double>;
template class LineFft<float>;
template class LineFft<double>;

}  // namespace mdsdf::kernels
