// The vector loops of Fourier transforms. They keep real and imaginary parts apart, so butterflies move no lanes.
#pragma once

#include <complex>

#include "core/index.hpp"
#include "core/memory.hpp"

namespace mdsdf::kernels {

/// Complex numbers as two arrays.
template <typename T>
struct Split {
  T *re, *im;

  Split operator+(int64_t offset) const { return {re + offset, im + offset}; }
  operator Split<const T>() const { return {re, im}; }
  /// Transforming these and swapping the result back is the inverse transform, times its size.
  Split swapped() const { return {im, re}; }
};

template <typename T>
Split<T> takeSplit(Scratch& scratch, int64_t count) {
  // The gap keeps the two parts out of each other's cache sets.
  const int64_t pitch = roundUp(count, kCacheLine) + 5 * kCacheLine / sizeof(T);
  T* both = scratch.take<T>(2 * pitch);
  return {both, both + pitch};
}

/// Factors for the real and the imaginary part.
template <typename T>
struct Scale {
  T re, im;
};

/// Up to one vector of adjacent columns.
struct Panel {
  std::byte* data;
  int64_t pitch, rows, cols;
};

template <typename T>
struct FftLoops {
  using In = Split<const T>;
  using Out = Split<T>;
  /// One step of decimation in frequency on `count` vectors, in runs of `span`; each lane is a transform of its own.
  using Pass = void (*)(In from, Out to, int64_t count, int64_t span, const std::complex<T>* twiddles);

  int64_t lanes;
  Pass (*pass)(int64_t radix, bool last);
  /// Joins the lanes' transforms, whose kth vector is at `place[k]`, into one transform in natural order.
  void (*joinLanes)(In from, const int32_t* place, In twiddles, int64_t count, Out to);

  /// Parts `count` numbers into the even and the odd ones, and fills up with zeros to `size` pairs.
  void (*unzip)(const T* from, int64_t count, T imSign, Out to, int64_t size);
  void (*zip)(In from, int64_t size, Scale<T> scale, T* to);
  /// Makes the whole spectrum of a real signal from that of its `half` pairs, whose first value is repeated at the end.
  void (*untangle)(In from, In twiddles, int64_t half, Scale<T> scale, T* to);
  void (*gather)(const Panel& from, bool real, T imSign, Out to);
  void (*scatter)(In from, const int32_t* place, Scale<T> scale, const Panel& to);

  /// Replaces each of the first `rows` spectra by the sum of it and the next `taps - 1`, each times its row of
  /// `weights`. The rows of both have `size` values and lie `pitch` apart.
  void (*weighSpectra)(Out spectra, int64_t rows, In weights, int64_t taps, int64_t size, int64_t pitch);
};

/// The loops that suit this processor.
template <typename T>
FftLoops<T> fftLoops();

}  // namespace mdsdf::kernels
