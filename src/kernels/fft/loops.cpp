#include "kernels/fft/loops.hpp"

#include <tuple>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/fft/loops.cpp"
#include <hwy/foreach_target.h>

#include "kernels/fft/butterflies-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mdsdf::kernels::HWY_NAMESPACE {
namespace {

template <typename T>
HWY_INLINE Complexes<T> loadAt(Split<const T> from, int64_t at) {
  return {loadOnce(from.re + at), loadOnce(from.im + at)};
}
template <typename T>
HWY_INLINE void storeAt(const Complexes<T>& z, Split<T> to, int64_t at) {
  store(z.re, to.re + at);
  store(z.im, to.im + at);
}
// Stores up to `count` values as pairs.
template <typename T>
HWY_INLINE void storePairs(Complexes<T> z, Scale<T> scale, T* to, int64_t count = kLanes<T>) {
  z = {z.re * splat(scale.re), z.im * splat(scale.im)};
  zip<T>(z.re, z.im);
  storeUpTo(z.re, to, 2 * count);
  storeUpTo(z.im, to + kLanes<T>, 2 * count - kLanes<T>);
}

template <typename T, int kRadix, bool kLast>
HWY_FLATTEN void pass(Split<const T> from, Split<T> to, int64_t count, int64_t span, const std::complex<T>* twiddles) {
  const int64_t gap = kLast ? kLanes<T> : span / kRadix * kLanes<T>;
  for (int64_t run = 0; run < count * kLanes<T>; run += gap * kRadix) {
    const std::complex<T>* w = twiddles;
    for (int64_t at = run; at < run + gap; at += kLanes<T>) {
      Complexes<T> x[kRadix], y[kRadix];
      MDSDF_UNROLL
      for (int k = 0; k < kRadix; ++k) x[k] = loadAt(from + at, k * gap);
      dft<T, kRadix>(x, y);
      MDSDF_UNROLL
      for (int k = 0; k < kRadix; ++k) {
        if (!kLast && k > 0) {
          y[k] = times(y[k], {splat(w->real()), splat(w->imag())});
          ++w;
        }
        storeAt(y[k], to + at, k * gap);
      }
    }
  }
}

template <typename T>
FftLoops<T>::Pass choosePass(int64_t radix, bool last) {
  switch (radix) {
    case 2: return pass<T, 2, true>;
    case 4: return last ? pass<T, 4, true> : pass<T, 4, false>;
    case 3: return pass<T, 3, false>;
    case 5: return pass<T, 5, false>;
    case 7: return pass<T, 7, false>;
    case 8: return last ? pass<T, 8, true> : pass<T, 8, false>;
    default: return pass<T, 16, true>;
  }
}

template <typename T>
HWY_FLATTEN void joinLanes(Split<const T> from, const int32_t* place, Split<const T> twiddles, int64_t count,
                           Split<T> to) {
  constexpr int kSide = kLanes<T>;
  for (int64_t next = 0; next < count; next += kSide) {
    const int64_t first = std::min(next, count - kSide);
    Vector<T> re[kSide], im[kSide];
    MDSDF_UNROLL
    for (int k = 0; k < kSide; ++k) {
      const auto z = times(loadAt(from, int64_t{place[first + k]} * kSide), loadAt(twiddles, (first + k) * kSide));
      re[k] = z.re;
      im[k] = z.im;
    }
    transposeSquare<T>(re);
    transposeSquare<T>(im);
    Complexes<T> x[kSide], y[kSide];
    MDSDF_UNROLL
    for (int k = 0; k < kSide; ++k) x[k] = {re[k], im[k]};
    dft<T, kSide>(x, y);
    MDSDF_UNROLL
    for (int k = 0; k < kSide; ++k) storeAt(y[k], to + first, k * count);
  }
}

template <typename T>
void unzipLine(const T* from, int64_t count, T imSign, Split<T> to, int64_t size) {
  int64_t at = 0;
  for (; 2 * (at + kLanes<T>) <= count; at += kLanes<T>) {
    Vector<T> re = load(from + 2 * at), im = load(from + 2 * at + kLanes<T>);
    unzip<T>(re, im);
    storeAt({re, im * splat(imSign)}, to, at);
  }
  for (int64_t rest = at; rest < size; rest += kLanes<T>) storeAt({splat<T>(0), splat<T>(0)}, to, rest);
  for (int64_t i = 2 * at; i < count; ++i) (i % 2 == 0 ? to.re : to.im)[i / 2] = from[i] * (i % 2 == 0 ? 1 : imSign);
}

template <typename T>
void zipLine(Split<const T> from, int64_t size, Scale<T> scale, T* to) {
  for (int64_t at = 0; at < size; at += kLanes<T>) storePairs(loadAt(from, at), scale, to + 2 * at, size - at);
}

template <typename T>
void untangle(Split<const T> from, Split<const T> twiddles, int64_t half, Scale<T> scale, T* to) {
  scale = {scale.re / 2, scale.im / 2};
  for (int64_t at = 0; at < half; at += kLanes<T>) {
    const Complexes<T> z = loadAt(from, at), far = loadAt(from, half - at - kLanes<T> + 1);
    const Complexes<T> mirror{hn::Reverse(kTag<T>, far.re), hn::Reverse(kTag<T>, far.im)};
    const Complexes<T> even{z.re + mirror.re, z.im - mirror.im};
    const Complexes<T> odd = times({z.im + mirror.im, mirror.re - z.re}, loadAt(twiddles, at));
    storePairs({even.re + odd.re, even.im + odd.im}, scale, to + 2 * at);
    storePairs({even.re - odd.re, even.im - odd.im}, scale, to + 2 * (at + half));
  }
}

template <typename T>
void gather(const Panel& from, bool real, T imSign, Split<T> to) {
  const auto [data, pitch, rows, cols] = from;
  const int64_t second = 2 * cols > kLanes<T> ? kLanes<T> : 0;
  for (int64_t row = 0; row < rows; ++row) {
    const T* values = reinterpret_cast<const T*>(data + row * pitch);
    Complexes<T> z{load(values), real ? splat<T>(0) : load(values + second)};
    if (!real) unzip<T>(z.re, z.im);
    storeAt({z.re, z.im * splat(imSign)}, to, row * kLanes<T>);
  }
}

template <typename T>
void scatter(Split<const T> from, const int32_t* place, Scale<T> scale, const Panel& to) {
  const auto [data, pitch, rows, cols] = to;
  for (int64_t row = 0; row < rows; ++row)
    storePairs(loadAt(from, int64_t{place[row]} * kLanes<T>), scale, reinterpret_cast<T*>(data + row * pitch), cols);
}

template <typename T, int kRows = 4>
void weighSpectra(Split<T> spectra, int64_t rows, Split<const T> weights, int64_t taps, int64_t size, int64_t pitch) {
  for (; rows >= kRows; rows -= kRows, spectra = spectra + kRows * pitch)
    for (int64_t at = 0; at < size; at += kLanes<T>) {
      Complexes<T> sums[kRows], x[kRows];
      MDSDF_UNROLL
      for (int r = 0; r < kRows; ++r) {
        x[r] = loadAt<T>(spectra, at + r * pitch);
        sums[r] = times(x[r], loadAt(weights, at));
      }
      for (int64_t tap = at + pitch; tap < taps * pitch; tap += pitch) {
        const Complexes<T> w = loadAt(weights, tap);
        MDSDF_UNROLL
        for (int r = 0; r < kRows; ++r) {
          x[r] = r + 1 < kRows ? x[r + 1] : loadAt<T>(spectra + r * pitch, tap);
          sums[r] = {hn::NegMulAdd(x[r].im, w.im, hn::MulAdd(x[r].re, w.re, sums[r].re)),
                     hn::MulAdd(x[r].im, w.re, hn::MulAdd(x[r].re, w.im, sums[r].im))};
        }
      }
      MDSDF_UNROLL
      for (int r = 0; r < kRows; ++r) storeAt(sums[r], spectra, at + r * pitch);
    }
  if constexpr (kRows > 1) weighSpectra<T, 1>(spectra, rows, weights, taps, size, pitch);
}

template <typename T>
constexpr FftLoops<T> kLoops{kLanes<T>,   choosePass<T>, joinLanes<T>, unzipLine<T>,   zipLine<T>,
                             untangle<T>, gather<T>,     scatter<T>,   weighSpectra<T>};

std::tuple<FftLoops<float>, FftLoops<double>> allFftLoops() { return {kLoops<float>, kLoops<double>}; }

}  // namespace
}  // namespace mdsdf::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mdsdf::kernels {

HWY_EXPORT(allFftLoops);

template <typename T>
FftLoops<T> fftLoops() {
  return std::get<FftLoops<T>>(HWY_DYNAMIC_DISPATCH(allFftLoops)());
}
template FftLoops<float> fftLoops();
template FftLoops<double> fftLoops();

}  // namespace mdsdf::kernels
#endif
