// Two segments of a row go through one complex transform, as its real and its imaginary part.
#include <bit>
#include <cmath>
#include <cstring>

#include "kernels/fft/radix.hpp"
#include "kernels/filter/strip_filter.hpp"

namespace mdsdf::kernels {
namespace {

// In cycles for each complex vector: one halving within a transform, and one product of spectra.
constexpr double kLevelCost = 1.8, kProductCost = 3;
// Transforms up to this size stay in the first cache, and are the fastest for any short filter.
constexpr int64_t kCachedSize = 1024;

// The filter at one size of transform.
template <typename T>
struct Segmenter {
  Segmenter(const Stencil& stencil, int64_t size) : size(size), hop(size - stencil.reach()), fft(size) {
    if (hop > kCacheLine) hop -= hop % 16;
    const SplitArray<T> work(size);
    for (int64_t row = 0; row < stencil.rows; ++row) {
      SplitArray<T>& spectrum = storage.emplace_back(size);
      for (int64_t col = 0; col < stencil.cols; ++col)
        spectrum.set(floorMod(-col * stencil.step, size), stencil.at(row, col) / static_cast<double>(size));
      fft(spectrum.values(), work.values(), spectrum.values());
      spectra.push_back(spectrum.values());
    }
  }

  // For each vector of outputs, on up to `cols` of a strip's columns.
  double cost(int64_t rows, int64_t cols) const {
    const auto taps = static_cast<double>(spectra.size());
    const double transforms = 2 + (taps - 1) / static_cast<double>(rows);
    const double each = kLevelCost * std::countr_zero(static_cast<uint64_t>(size)) * (size > kCachedSize ? 1.25 : 1);
    return (transforms * each + taps * kProductCost) * static_cast<double>(size) / std::min(cols, 2 * hop);
  }

  int64_t size, hop;
  LineFft<T> fft;
  std::vector<SplitArray<T>> storage;
  std::vector<Split<const T>> spectra;
};

template <typename T>
class OverlapSave final : public StripFilter<T> {
 public:
  OverlapSave(const Stencil& stencil, StripFilterPtr<T> direct, double directCost)
      : direct_(std::move(direct)), directCost_(directCost), taps_(stencil.rows), reach_(stencil.reach()) {
    const auto least = static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(reach_ + reach_ / 8 + 1)));
    const int64_t most = std::max(kCachedSize, least * (least > 64 * kCachedSize ? 2 : 4));
    for (int64_t size = std::max(least, LineFft<T>::leastSize()); size <= most; size *= 2)
      segmenters_.emplace_back(stencil, size);
  }

  void apply(const Strip<T>& strip, Scratch& scratch) const override {
    for (int64_t col = 0; col < strip.cols;) {
      Strip<T> rest{strip.in.from(0, col), strip.out.from(0, col), strip.rows, strip.cols - col};
      const auto cost = [&](const Segmenter<T>& segmenter) { return segmenter.cost(rest.rows, rest.cols); };
      const Segmenter<T>& best = *std::ranges::min_element(segmenters_, {}, cost);
      // The direct form pays for whole vectors.
      if (cost(best) * rest.cols >= directCost_ * roundUp(rest.cols, loops_.lanes))
        return direct_->apply(rest, scratch);
      rest.cols = std::min(rest.cols, 2 * best.hop);
      applyToPair(best, rest, scratch);
      col += rest.cols;
    }
  }

 private:
  // `size` numbers of the window from `from`: in place if it has as many, or else padded with zeros.
  static const T* segment(const T* from, int64_t available, int64_t size, T* room) {
    if (available >= size) return from;
    std::memcpy(room, from, available * sizeof(T));
    std::memset(room + available, 0, (size - available) * sizeof(T));
    return room;
  }

  void applyToPair(const Segmenter<T>& segmenter, const Strip<T>& strip, Scratch& scratch) const {
    const Scratch::Scope scope(scratch);
    const int64_t size = segmenter.size, first = std::min(segmenter.hop, strip.cols), second = strip.cols - first;
    // A ring of the latest rows' spectra, listed twice so that any run of them is contiguous.
    const Split<T> work = takeSplit<T>(scratch, size);
    const int64_t pitch = size + kCacheLine;
    const Split<T> ring = takeSplit<T>(scratch, pitch * taps_);
    auto* latest = scratch.take<Split<const T>>(2 * taps_);
    for (int64_t i = 0; i < 2 * taps_; ++i) latest[i] = ring + i % taps_ * pitch;

    for (int64_t in = 0, row = 1 - taps_; row < strip.rows; ++in, ++row) {
      const T* from = strip.in[in];
      segmenter.fft(
          {segment(from, strip.cols + reach_, size, work.re), segment(from + first, second + reach_, size, work.im)},
          work, ring + in % taps_ * pitch);
      if (row < 0) continue;
      // The oldest spectrum is needed no more after this.
      const Split<T> result = ring + row % taps_ * pitch;
      loops_.sumProducts(latest + row % taps_, segmenter.spectra.data(), taps_, size, work);
      segmenter.fft(work.swapped(), work, result.swapped());
      if (std::isfinite(result.re[0] + result.im[0])) {
        std::memcpy(strip.out[row], result.re, first * sizeof(T));
        std::memcpy(strip.out[row] + first, result.im, second * sizeof(T));
      } else {
        direct_->apply({strip.in.from(row, 0), strip.out.from(row, 0), 1, strip.cols}, scratch);
      }
    }
  }

  FftLoops<T> loops_ = fftLoops<T>();
  StripFilterPtr<T> direct_;
  double directCost_;
  int64_t taps_, reach_;
  std::vector<Segmenter<T>> segmenters_;
};

}  // namespace

template <typename T>
StripFilterPtr<T> overlapSave(const Stencil& stencil, StripFilterPtr<T> direct, double directCost) {
  return std::make_unique<OverlapSave<T>>(stencil, std::move(direct), directCost);
}
template StripFilterPtr<float> overlapSave(const Stencil&, StripFilterPtr<float>, double);
template StripFilterPtr<double> overlapSave(const Stencil&, StripFilterPtr<double>, double);

}  // namespace mdsdf::kernels
