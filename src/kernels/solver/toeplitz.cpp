// Each lane of a vector transforms a line of its own, so butterflies never shuffle. The forward transform leaves its
// frequencies in digit-reversed order and the inverse takes them so, so nothing is ever sorted. The first pass knows
// that half of its input is padding, and the last that half of its output is not wanted. The inverse is the forward
// arithmetic with real and imaginary parts exchanged.
#include "kernels/solver/toeplitz.hpp"

#include <cstring>
#include <numbers>

#include "kernels/transpose.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/solver/toeplitz.cpp"
#include <hwy/foreach_target.h>

#include "kernels/fft/butterflies-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mdsdf::kernels::HWY_NAMESPACE {
namespace {

using Plan = Toeplitz::Plan;
using C = Complexes<float>;
/// A strip holds, for each point of its lines, a vector of real parts and then one of imaginary parts.
constexpr int64_t kWidth = kLanes<float>, kPoint = 2 * kWidth;
static_assert(Toeplitz::pitch(1) % kWidth == 0);

HWY_INLINE C loadPoint(const float* at, int64_t toIm = kWidth) { return {loadOnce(at), loadOnce(at + toIm)}; }
HWY_INLINE void storePoint(C x, float* at, int64_t toIm = kWidth) {
  store(x.re, at);
  store(x.im, at + toIm);
}
HWY_INLINE C spread(Complex64 x) { return {splat(x.real()), splat(x.imag())}; }
HWY_INLINE C exchanged(C x) { return {x.im, x.re}; }
HWY_INLINE C plus(C x, C y) { return {x.re + y.re, x.im + y.im}; }
HWY_INLINE C scaled(C x, Vector<float> y) { return {x.re * y, x.im * y}; }

// Turns for `butterfly`, in sixteenths.
constexpr int kNoTurn = 0, kQuarterTurn = 4;

template <int kRadix>
HWY_INLINE void transform(C (&x)[kRadix]) {
  C y[kRadix];
  if constexpr (kRadix == 3) {
    C sum, gap;
    butterfly(x[1], x[2], kNoTurn, sum, gap);
    y[0] = plus(x[0], sum);
    butterfly(plus(x[0], scaled(sum, splat(-0.5F))), scaled(gap, splat(std::numbers::sqrt3_v<float> / 2)), kQuarterTurn,
              y[1], y[2]);
  } else {
    dft<float, kRadix>(x, y);
  }
  MDSDF_UNROLL
  for (int r = 0; r < kRadix; ++r) x[r] = y[r];
}

/// One pass over blocks of `block` points, with the twiddles after the butterflies going out and before them going
/// back.
template <int kRadix, bool kBack>
void pass(const Plan& plan, int64_t block, float* strip) {
  const int64_t span = block / kRadix, blocks = plan.length / block, gap = span * kPoint;
  const Complex64* roots = plan.roots.data();
  for (int64_t j = 0; j < span; ++j) {
    C twiddle[kRadix], x[kRadix];
    MDSDF_UNROLL
    for (int r = 1; r < kRadix; ++r) twiddle[r] = spread(roots[j * r * blocks]);
    float* at = strip + j * kPoint;
    for (int64_t b = 0; b < blocks; ++b, at += block * kPoint) {
      MDSDF_UNROLL
      for (int r = 0; r < kRadix; ++r)
        x[r] = kBack && r > 0 ? times(loadPoint(at + r * gap), twiddle[r]) : loadPoint(at + r * gap);
      transform(x);
      MDSDF_UNROLL
      for (int r = 0; r < kRadix; ++r) storePoint(!kBack && r > 0 ? times(x[r], twiddle[r]) : x[r], at + r * gap);
    }
  }
}

void middlePassesOut(const Plan& plan, float* strip) {
  int64_t block = plan.length / 4;
  for (const int radix : plan.middle) {
    (radix == 4 ? pass<4, false> : pass<3, false>)(plan, block, strip);
    block /= radix;
  }
}

void middlePassesBack(const Plan& plan, float* strip) {
  int64_t block = plan.last;
  for (auto radix = plan.middle.rbegin(); radix != plan.middle.rend(); ++radix) {
    block *= *radix;
    (*radix == 4 ? pass<4, true> : pass<3, true>)(plan, block, strip);
  }
}

/// The last pass out or the first pass back. With a spectrum it is both, with the product between them.
template <int kRadix>
HWY_FLATTEN void innerPassOf(int64_t length, float* strip, const float* spectrum) {
  for (int64_t at = 0; at < length * kPoint; at += kRadix * kPoint) {
    C x[kRadix];
    MDSDF_UNROLL
    for (int r = 0; r < kRadix; ++r) x[r] = loadPoint(strip + at + r * kPoint);
    transform(x);
    if (spectrum != nullptr) {
      MDSDF_UNROLL
      for (int r = 0; r < kRadix; ++r) x[r] = exchanged(times(x[r], loadPoint(spectrum + at + r * kPoint)));
      transform(x);
    }
    MDSDF_UNROLL
    for (int r = 0; r < kRadix; ++r) storePoint(x[r], strip + at + r * kPoint);
  }
}

void innerPass(const Plan& plan, float* strip, const float* spectrum = nullptr) {
  (plan.last == 4 ? innerPassOf<4> : innerPassOf<8>)(plan.length, strip, spectrum);
}

/// All passes out but the last, on the `count` points that `read(i)` gives and zeros after them.
template <typename Read>
HWY_INLINE void passesOut(const Plan& plan, int64_t count, float* strip, const Read& read) {
  const int64_t span = plan.length / 4, gap = span * kPoint;
  const Complex64* roots = plan.roots.data();
  for (int64_t j = 0; j < span; ++j) {
    const C x = j < count ? read(j) : spread(0), y = j + span < count ? read(j + span) : spread(0);
    C z[4];
    butterfly(x, y, kNoTurn, z[0], z[2]);
    butterfly(x, y, kQuarterTurn, z[1], z[3]);
    MDSDF_UNROLL
    for (int r = 0; r < 4; ++r)
      storePoint(r > 0 ? times(z[r], spread(roots[r * j])) : z[r], strip + j * kPoint + r * gap);
  }
  middlePassesOut(plan, strip);
}

/// All passes back but the first; `write(i, point)` takes the first `count` points, with their parts still exchanged.
template <typename Write>
HWY_INLINE void passesBack(const Plan& plan, int64_t count, float* strip, const Write& write) {
  middlePassesBack(plan, strip);
  const int64_t span = plan.length / 4, gap = span * kPoint;
  const Complex64* roots = plan.roots.data();
  for (int64_t j = 0; j < std::min(span, count); ++j) {
    const float* at = strip + j * kPoint;
    C x[4] = {loadPoint(at), times(loadPoint(at + gap), spread(roots[j])),
              times(loadPoint(at + 2 * gap), spread(roots[2 * j])),
              times(loadPoint(at + 3 * gap), spread(roots[3 * j]))};
    transform(x);
    write(j, x[0]);
    if (j + span < count) write(j + span, x[1]);
  }
}

/// The grid between its transforms down and across: for each column, its real parts and then its imaginary parts.
class Turned {
 public:
  Turned(int64_t length, int64_t cols, Scratch& scratch)
      : length_(length), pitch_(2 * length + 16), data_(scratch.take<float>(cols * pitch_)) {}

  void put(const float* strip, int64_t col) const {
    for (int64_t part = 0; part < 2; ++part)
      transpose(strip + part * kWidth, kPoint * kBytes, at(col, part * length_), pitch_ * kBytes, length_, kWidth,
                kBytes);
  }
  void get(float* strip, int64_t col) const {
    for (int64_t part = 0; part < 2; ++part)
      transpose(at(col, part * length_), pitch_ * kBytes, strip + part * kWidth, kPoint * kBytes, kWidth, length_,
                kBytes);
  }
  HWY_INLINE C read(int64_t col, int64_t frequency) const { return loadPoint(at(col, frequency), length_); }
  HWY_INLINE void write(int64_t col, int64_t frequency, C x) const { storePoint(x, at(col, frequency), length_); }

 private:
  static constexpr int64_t kBytes = sizeof(float);
  float* at(int64_t col, int64_t frequency) const { return data_ + col * pitch_ + frequency; }

  int64_t length_, pitch_;  // The pitch is an odd number of cache lines, so that columns do not evict each other.
  float* data_;
};

/// Transforms a strip whose first `count` points are set, as a sequence that is even and otherwise zero.
void transformEven(const Plan& plan, int64_t count, float* strip) {
  std::memset(strip + count * kPoint, 0, (plan.length - count) * kPoint * sizeof(float));
  for (int64_t i = 1; i < count; ++i) storePoint(loadPoint(strip + i * kPoint), strip + (plan.length - i) * kPoint);
  pass<4, false>(plan, plan.length, strip);
  middlePassesOut(plan, strip);
  innerPass(plan, strip);
}

}  // namespace

void findSpectrum(const Toeplitz& matrix, const Complex64* coupling, float* spectrum, Scratch& scratch) {
  const Plan &down = matrix.down, &across = matrix.across;
  const Turned turned(down.length, Toeplitz::pitch(matrix.cols), scratch);
  float* strip = scratch.take<float>(down.length * kPoint);
  const auto points = static_cast<float>(down.length * across.length);
  for (int64_t col = 0; col < matrix.cols; col += kWidth) {
    for (int64_t row = 0; row < matrix.rows; ++row)
      for (int64_t lane = 0; lane < kWidth; ++lane) {
        const Complex64 entry = col + lane < matrix.cols ? coupling[row * matrix.cols + col + lane] / points : 0;
        strip[row * kPoint + lane] = entry.real();
        strip[row * kPoint + kWidth + lane] = entry.imag();
      }
    transformEven(down, matrix.rows, strip);
    turned.put(strip, col);
  }
  for (int64_t frequency = 0; frequency < down.length; frequency += kWidth, spectrum += across.length * kPoint) {
    for (int64_t col = 0; col < matrix.cols; ++col) storePoint(turned.read(col, frequency), spectrum + col * kPoint);
    transformEven(across, matrix.cols, spectrum);
  }
}

void addToeplitzProduct(const Toeplitz& matrix, const float* spectrum, const float* weights, const float* x, float* out,
                        Scratch& scratch) {
  const Plan &down = matrix.down, &across = matrix.across;
  const int64_t pitch = Toeplitz::pitch(matrix.cols), grid = matrix.rows * pitch;
  const Turned turned(down.length, pitch, scratch);
  float* strip = scratch.take<float>(std::max(down.length, across.length) * kPoint);
  for (int64_t col = 0; col < pitch; col += kWidth) {
    passesOut(down, matrix.rows, strip, [=](int64_t row) HWY_ATTR {
      return scaled(loadPoint(x + row * pitch + col, grid), load(weights + row * pitch + col));
    });
    innerPass(down, strip);
    turned.put(strip, col);
  }
  for (int64_t frequency = 0; frequency < down.length; frequency += kWidth, spectrum += across.length * kPoint) {
    passesOut(across, matrix.cols, strip, [=](int64_t col) HWY_ATTR { return turned.read(col, frequency); });
    innerPass(across, strip, spectrum);
    passesBack(across, matrix.cols, strip, [=](int64_t col, C y) HWY_ATTR { turned.write(col, frequency, y); });
  }
  for (int64_t col = 0; col < pitch; col += kWidth) {
    turned.get(strip, col);
    innerPass(down, strip);
    passesBack(down, matrix.rows, strip, [=](int64_t row, C y) HWY_ATTR {
      storePoint(plus(loadPoint(x + row * pitch + col, grid), exchanged(y)), out + row * pitch + col, grid);
    });
  }
}

}  // namespace mdsdf::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mdsdf::kernels {

HWY_EXPORT(findSpectrum);
HWY_EXPORT(addToeplitzProduct);

Toeplitz::Plan::Plan(int64_t leastLength) : length(kMaxCount) {
  for (int64_t odd = 16; odd < 3 * std::max<int64_t>(leastLength, 16); odd *= 3) {
    int64_t candidate = odd;
    while (candidate < leastLength) candidate *= 2;
    length = std::min(length, candidate);
  }
  last = __builtin_ctzll(length) % 2 == 0 ? 4 : 8;
  for (int64_t rest = length / 4 / last; rest > 1; rest /= middle.back()) middle.push_back(rest % 4 == 0 ? 4 : 3);
  for (int64_t i = 0; i < length; ++i) roots.emplace_back(std::polar(1.0, -2 * std::numbers::pi * i / length));
}

Toeplitz::Toeplitz(int64_t rows, int64_t cols, const Complex64* coupling, Scratch& scratch)
    : rows(rows),
      cols(cols),
      down(2 * rows),
      across(2 * cols),
      spectrum_(down.length * across.length * static_cast<int64_t>(sizeof(Complex64))) {
  const Scratch::Scope scope(scratch);
  HWY_DYNAMIC_DISPATCH(findSpectrum)(*this, coupling, reinterpret_cast<float*>(spectrum_.data()), scratch);
}

void Toeplitz::addProduct(const float* weights, const float* x, float* out, Scratch& scratch) const {
  const Scratch::Scope scope(scratch);
  const auto* spectrum = reinterpret_cast<const float*>(spectrum_.data());
  HWY_DYNAMIC_DISPATCH(addToeplitzProduct)(*this, spectrum, weights, x, out, scratch);
}

}  // namespace mdsdf::kernels
#endif
