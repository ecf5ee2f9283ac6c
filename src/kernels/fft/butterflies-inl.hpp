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

// cos and sin of 2 pi k / size for k from 1, for the sizes 3, 5 and 7.
inline constexpr double kOddCosines[3][3] = {
    {-0.5},
    {0.30901699437494742410, -0.80901699437494742410},
    {0.62348980185873353053, -0.22252093395631440429, -0.90096886790241912624}};
inline constexpr double kOddSines[3][3] = {{0.86602540378443864676},
                                           {0.95105651629515357212, 0.58778525229247312917},
                                           {0.78183148246802980871, 0.97492791218182360702, 0.43388373911755812048}};

// Inputs n and -n share a cosine and a sine, and so do outputs k and -k.
template <typename T, int kSize>
HWY_INLINE void oddDft(const Complexes<T>* x, Complexes<T>* y) {
  constexpr int kPairs = kSize / 2;
  y[0] = x[0];
  MDSDF_UNROLL
  for (int k = 1; k <= kPairs; ++k) {
    Complexes<T> even = x[0], odd;
    MDSDF_UNROLL
    for (int n = 1; n <= kPairs; ++n) {
      const Complexes<T> a = x[n], b = x[kSize - n], sum{a.re + b.re, a.im + b.im};
      const int turn = n * k % kSize, entry = HWY_MIN(turn, kSize - turn) - 1;
      const Vector<T> cosine = splat<T>(kOddCosines[kPairs - 1][entry]);
      const Vector<T> sine = splat<T>(kOddSines[kPairs - 1][entry] * (turn > kPairs ? -1 : 1));
      even = {hn::MulAdd(sum.re, cosine, even.re), hn::MulAdd(sum.im, cosine, even.im)};
      odd = n == 1 ? Complexes<T>{(a.re - b.re) * sine, (a.im - b.im) * sine}
                   : Complexes<T>{hn::MulAdd(a.re - b.re, sine, odd.re), hn::MulAdd(a.im - b.im, sine, odd.im)};
      if (k == 1) y[0] = {y[0].re + sum.re, y[0].im + sum.im};
    }
    butterfly(even, odd, 4, y[k], y[kSize - k]);
  }
}

// The transform of up to 16 vectors that lie `kStep` apart, in registers.
template <typename T, int kSize, int kStep = 1>
HWY_INLINE void dft(const Complexes<T>* x, Complexes<T>* y) {
  if constexpr (kSize == 1) {
    y[0] = x[0];
  } else if constexpr (kSize % 2 == 1) {
    oddDft<T, kSize>(x, y);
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
