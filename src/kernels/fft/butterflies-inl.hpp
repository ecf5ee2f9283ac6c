// Short transforms in registers, one in each lane. Included once for each target.
#if defined(MDSDF_BUTTERFLIES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MDSDF_BUTTERFLIES_INL
#undef MDSDF_BUTTERFLIES_INL
#else
#define MDSDF_BUTTERFLIES_INL
#endif

#include "kernels/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mdsdf::kernels::HWY_NAMESPACE {

template <typename T>
struct Complexes {
  Vector<T> re, im;
};

template <typename T>
HWY_INLINE Complexes<T> times(const Complexes<T>& a, const Complexes<T>& b) {
  return {hn::NegMulAdd(a.im, b.im, a.re * b.re), hn::MulAdd(a.im, b.re, a.re * b.im)};
}

// cos(pi k / 8)
inline constexpr double kCosines[] = {1, 0.92387953251128675613, 0.70710678118654752440, 0.38268343236508977173, 0};

// Gives a + w b and a - w b, for w = exp(-2 pi j `sixteenths` / 16).
template <typename T>
HWY_INLINE void butterfly(Complexes<T> a, Complexes<T> b, int sixteenths, Complexes<T>& sum, Complexes<T>& difference) {
  const int rest = sixteenths % 4;
  const Vector<T> cosine = splat<T>(kCosines[rest]), tangent = splat<T>(kCosines[4 - rest] / kCosines[rest]);
  // The rotation leaves out its cosine, which the sums below take on for nothing.
  if (rest == 2) b = {b.re + b.im, b.im - b.re};
  if (rest % 2 == 1) b = {hn::MulAdd(b.im, tangent, b.re), hn::NegMulAdd(b.re, tangent, b.im)};
  const auto plus = [&](Vector<T> x, Vector<T> y) HWY_ATTR { return rest == 0 ? x + y : hn::MulAdd(y, cosine, x); };
  const auto minus = [&](Vector<T> x, Vector<T> y) HWY_ATTR { return rest == 0 ? x - y : hn::NegMulAdd(y, cosine, x); };
  if (sixteenths < 4) {
    sum = {plus(a.re, b.re), plus(a.im, b.im)};
    difference = {minus(a.re, b.re), minus(a.im, b.im)};
  } else {
    sum = {plus(a.re, b.im), minus(a.im, b.re)};
    difference = {minus(a.re, b.im), plus(a.im, b.re)};
  }
}

// The transform of up to 16 vectors that lie `kStep` apart, in registers.
template <typename T, int kSize, int kStep = 1>
HWY_INLINE void dft(const Complexes<T>* x, Complexes<T>* y) {
  if constexpr (kSize == 1) {
    y[0] = x[0];
  } else {
    constexpr int kHalf = kSize / 2;
    dft<T, kHalf, 2 * kStep>(x, y);
    dft<T, kHalf, 2 * kStep>(x + kStep, y + kHalf);
    MDSDF_UNROLL
    for (int k = 0; k < kHalf; ++k) butterfly(y[k], y[k + kHalf], k * 16 / kSize, y[k], y[k + kHalf]);
  }
}

}  // namespace mdsdf::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
