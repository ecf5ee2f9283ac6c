// Two segments of a row go through one complex transform, as its real and its imaginary part.
#include <bit>
#include <cmath>
#include <cstring>

#include "kernels/fft/radix.hpp"
#include "kernels/filter/strip_filter.hpp"

namespace mdsdf::kernels {
namespace {

// In cycles for each complex vector: one halving within a transform, and one product of spectra.
constexpr double kLevelCost = 1.7, kProductCost = 2.4;
// Transforms up to this size stay in the first cache, and are the fastest for any short filter.
constexpr int64_t kCachedSize = 1024, kLeastSize = 64;
// So many rows of outputs share each load of the filter's spectra.
constexpr int64_t kRowsAtOnce = 4;

// The filter at one size of transform.
template <typename T>
struct Segmenter {
  Segmenter(const Stencil& stencil, int64_t size)
      : size(size),
        pitch(size + kCacheLine / sizeof(T)),
        hop(size - stencil.reach()),
        fft(size),
        spectra(stencil.rows * pitch),
        rowCost_(2 * transformCost() + kProductCost * static_cast<double>(stencil.rows * size)),
        marginCost_(transformCost() * static_cast<double>(stencil.rows - 1)) {
    if (hop > kCacheLine) hop -= hop % 16;
    const SplitArray<T> work(size);
    for (int64_t row = 0; row < stencil.rows; ++row) {
      for (int64_t col = 0; col < stencil.cols; ++col)
        spectra.set(row * pitch + floorMod(-col * stencil.step, size),
                    stencil.at(row, col) / static_cast<double>(size));
      fft(spectra.values() + row * pitch, work.values(), spectra.values() + row * pitch);
    }
  }

  // For each vector of outputs, on up to `cols` of a strip's columns.
  double cost(int64_t rows, int64_t cols) const {
    return (rowCost_ + marginCost_ / static_cast<double>(rows)) / static_cast<double>(std::min(cols, 2 * hop));
  }

  int64_t size, pitch, hop;
  LineFft<T> fft;
  SplitArray<T> spectra;

 private:
  double transformCost() const {
    const int64_t butterflies = size * std::countr_zero(static_cast<uint64_t>(size));
    return kLevelCost * static_cast<double>(butterflies) * (size > kCachedSize ? 1.25 : 1);
  }

  double rowCost_, marginCost_;
};

template <typename T>
class OverlapSave final : public StripFilter<T> {
 public:
  OverlapSave(const Stencil& stencil, StripFilterPtr<T> direct, double directCost)
      : direct_(std::move(direct)), directCost_(directCost), taps_(stencil.rows), reach_(stencil.reach()) {
    const auto least = static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(reach_ + reach_ / 8 + 1)));
    const int64_t most = std::max(kCachedSize, least * (least > 64 * kCachedSize ? 2 : 4));
    for (int64_t size = std::max(least, kLeastSize); size <= most; size *= 2)
      if (LineFft<T>::takes(size)) segmenters_.emplace_back(stencil, size);
  }

  void apply(const Strip<T>& strip, Scratch& scratch) const override {
    // The rows' spectra must fit the second cache.
    const int64_t band = roundUp(std::max<int64_t>(32, 2 * taps_), kRowsAtOnce);
    for (int64_t row = 0; row < strip.rows; row += band)
      applyToBand({strip.in.from(row, 0), strip.out.from(row, 0), std::min(band, strip.rows - row), strip.cols},
                  scratch);
  }

 private:
  // `size` numbers of the window from `from`: in place if it has as many, or else padded with zeros.
  static const T* segment(const T* from, int64_t available, int64_t size, T* room) {
    if (available >= size) return from;
    std::memcpy(room, from, available * sizeof(T));
    std::memset(room + available, 0, (size - available) * sizeof(T));
    return room;
  }

  void applyToBand(const Strip<T>& strip, Scratch& scratch) const {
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

  void applyToPair(const Segmenter<T>& segmenter, const Strip<T>& strip, Scratch& scratch) const {
    const Scratch::Scope scope(scratch);
    const int64_t size = segmenter.size, first = std::min(segmenter.hop, strip.cols), second = strip.cols - first;
    const int64_t group = taps_ > 1 ? kRowsAtOnce : 1, pitch = taps_ > 1 ? segmenter.pitch : 0;
    const Split<T> work = takeSplit<T>(scratch, size);
    const Split<T> spectra = takeSplit<T>(scratch, size + pitch * (strip.rows + taps_ - 2));
    for (int64_t top = 0, next = 0; top < strip.rows; top += group) {
      const int64_t end = std::min(top + group, strip.rows);
      for (; next < end + taps_ - 1; ++next) {
        const Split<const T> pair{segment(strip.in[next], strip.cols + reach_, size, work.re),
                                  segment(strip.in[next] + first, second + reach_, size, work.im)};
        segmenter.fft(pair, work, spectra + next * pitch);
      }
      loops_.weighSpectra(spectra + top * pitch, end - top, segmenter.spectra.values(), taps_, size, segmenter.pitch);
      for (int64_t row = top; row < end; ++row) {
        const Split<T> spectrum = (spectra + row * pitch).swapped();
        segmenter.fft(spectrum, spectrum, work.swapped());
        if (std::isfinite(work.re[0] + work.im[0])) {
          std::memcpy(strip.out[row], work.re, first * sizeof(T));
          std::memcpy(strip.out[row] + first, work.im, second * sizeof(T));
        } else {
          direct_->apply({strip.in.from(row, 0), strip.out.from(row, 0), 1, strip.cols}, scratch);
        }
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
