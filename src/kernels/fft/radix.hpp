// Forward transforms whose size has no prime factor above 7, on split complex numbers.
#pragma once

#include <vector>

#include "kernels/fft/loops.hpp"

namespace mdsdf::kernels {

/// exp(-2 pi j k / n), from two tables of about sqrt(n) entries.
class RootsOfUnity {
 public:
  explicit RootsOfUnity(int64_t n);
  /// `k` lies in [0, n).
  std::complex<double> operator()(int64_t k) const;

 private:
  int fineBits_;
  std::vector<std::complex<long double>> coarse_, fine_;
};

/// Split complex numbers that own their memory.
template <typename T>
class SplitArray {
 public:
  SplitArray() = default;
  explicit SplitArray(int64_t count) : values_(takeSplit<T>(memory_, count)) {}

  Split<T> values() const { return values_; }
  void set(int64_t at, std::complex<double> value) {
    values_.re[at] = static_cast<T>(value.real());
    values_.im[at] = static_cast<T>(value.imag());
  }

 private:
  Scratch memory_;
  Split<T> values_{};
};

/// Transforms `size` vectors, each lane on its own.
template <typename T>
class LaneFft {
 public:
  static bool takes(int64_t size);
  explicit LaneFft(int64_t size);

  /// `from` may be `to`. The kth vector of the result is at `places()[k]`.
  void operator()(Split<const T> from, Split<T> to) const { run(0, from, to, passes_[0].span); }
  const int32_t* places() const { return places_.data(); }

 private:
  struct Pass {
    FftLoops<T>::Pass loop;
    int64_t span;
    std::vector<std::complex<T>> twiddles;
  };
  void run(size_t level, Split<const T> from, Split<T> to, int64_t count) const;

  int64_t lanes_;
  std::vector<Pass> passes_;
  std::vector<int32_t> places_;
};

/// Transforms one line: its lanes as interleaved shorter lines, and then across them (Bailey's four steps).
template <typename T>
class LineFft {
 public:
  static bool takes(int64_t size);
  explicit LineFft(int64_t size);

  /// `from` may be either of the others.
  void operator()(Split<const T> from, Split<T> work, Split<T> to) const {
    lanesFft_(from, work);
    loops_.joinLanes(work, lanesFft_.places(), twiddles_.values(), vectors_, to);
  }

 private:
  FftLoops<T> loops_ = fftLoops<T>();
  int64_t vectors_;
  LaneFft<T> lanesFft_;
  SplitArray<T> twiddles_;
};

}  // namespace mdsdf::kernels
