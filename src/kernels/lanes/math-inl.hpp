// Real functions of vectors, right over the whole range. No lane's result depends on its neighbours.
#if defined(MDSDF_LANES_MATH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MDSDF_LANES_MATH_INL
#undef MDSDF_LANES_MATH_INL
#else
#define MDSDF_LANES_MATH_INL
#endif

#include <hwy/highway.h>

#include <bit>
#include <limits>
#include <numbers>

#include "kernels/lanes/step.hpp"

HWY_BEFORE_NAMESPACE();
namespace mdsdf::kernels::lanes::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class V>
constexpr size_t kLanesOf = hn::MaxLanes(hn::DFromV<V>());

template <class V, class Function>
HWY_INLINE V eachLane(V a, V b, Function function) {
  const hn::DFromV<V> d;
  hn::TFromV<V> x[kLanesOf<V>], y[kLanesOf<V>];
  hn::StoreU(a, d, x);
  hn::StoreU(b, d, y);
  for (size_t i = 0; i < hn::Lanes(d); ++i) x[i] = function(x[i], y[i]);
  return hn::LoadU(d, x);
}

// glibc's libmvec has each function for AVX2 and AVX-512, under the names of the x86-64 vector ABI.
// clang-format off
#undef MDSDF_LIBMVEC
#if HWY_ARCH_X86_64 && HWY_TARGET <= HWY_AVX3
#define MDSDF_LIBMVEC(name, kinds, ...) \
  __m512 name##Raw(__VA_ARGS__(__m512)) __asm__("_ZGVeN16" kinds "_" #name "f"); \
  __m512d name##Raw(__VA_ARGS__(__m512d)) __asm__("_ZGVeN8" kinds "_" #name);
#elif HWY_ARCH_X86_64 && HWY_TARGET == HWY_AVX2
#define MDSDF_LIBMVEC(name, kinds, ...) \
  __m256 name##Raw(__VA_ARGS__(__m256)) __asm__("_ZGVdN8" kinds "_" #name "f"); \
  __m256d name##Raw(__VA_ARGS__(__m256d)) __asm__("_ZGVdN4" kinds "_" #name);
#endif

#undef MDSDF_UNARY
#undef MDSDF_BINARY
#define MDSDF_UNARY_BY_LANE(name) \
  template <class V> HWY_INLINE V name(V a) { return eachLane(a, a, [](auto x, auto) { return std::name(x); }); }
#define MDSDF_BINARY_BY_LANE(name) \
  template <class V> HWY_INLINE V name(V a, V b) { return eachLane(a, b, [](auto x, auto y) { return std::name(x, y); }); }
#ifdef MDSDF_LIBMVEC
#define MDSDF_ONE(type) type
#define MDSDF_TWO(type) type, type
// The tape's vectors have one lane, and meet this target if the whole program is built for it.
#define MDSDF_UNARY(name) MDSDF_LIBMVEC(name, "v", MDSDF_ONE) MDSDF_UNARY_BY_LANE(name) \
  template <class V> requires(kLanesOf<V> > 1) HWY_INLINE V name(V a) { return V{name##Raw(a.raw)}; }
#define MDSDF_BINARY(name) MDSDF_LIBMVEC(name, "vv", MDSDF_TWO) MDSDF_BINARY_BY_LANE(name) \
  template <class V> requires(kLanesOf<V> > 1) HWY_INLINE V name(V a, V b) { return V{name##Raw(a.raw, b.raw)}; }
#else
#define MDSDF_UNARY MDSDF_UNARY_BY_LANE
#define MDSDF_BINARY MDSDF_BINARY_BY_LANE
#endif

namespace libm {
MDSDF_UNARY(exp) MDSDF_UNARY(log) MDSDF_UNARY(log2) MDSDF_UNARY(log10)
MDSDF_UNARY(sin) MDSDF_UNARY(cos) MDSDF_UNARY(tan) MDSDF_UNARY(asin) MDSDF_UNARY(acos) MDSDF_UNARY(atan)
MDSDF_UNARY(sinh) MDSDF_UNARY(cosh) MDSDF_UNARY(tanh) MDSDF_BINARY(pow) MDSDF_BINARY(atan2)
}  // namespace libm
// clang-format on

template <class V>
HWY_INLINE V splat(double value) {
  return hn::Set(hn::DFromV<V>(), static_cast<hn::TFromV<V>>(value));
}

template <class V>
HWY_INLINE V byPrecision(double forFloat, double forDouble) {
  return splat<V>(sizeof(hn::TFromV<V>) == sizeof(float) ? forFloat : forDouble);
}

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

// libmvec leaves zeros and underflows to slow scalar code. They are common in signals, so these keep them from it.
template <Primitive P, class V>
HWY_INLINE V logarithm(V a) {
  const auto zero = hn::Eq(a, splat<V>(0));
  a = hn::IfThenElse(zero, splat<V>(1), a);
  const V result = P == Primitive::Log ? libm::log(a) : P == Primitive::Log2 ? libm::log2(a) : libm::log10(a);
  return hn::IfThenElse(zero, splat<V>(-kInfinity), result);
}

template <class V>
HWY_INLINE V exponential(V a) {
  const auto underflows = hn::Lt(a, byPrecision<V>(-104, -746));
  return hn::IfThenZeroElse(underflows, libm::exp(hn::IfThenZeroElse(underflows, a)));
}

/// The sum of the `kCount` terms from `kFirst` on, over x^kFirst, by Estrin's scheme: its chains are short.
template <size_t kFirst, size_t kCount, class V>
HWY_INLINE V terms(V x, const double* coefficients) {
  if constexpr (kCount == 1) {
    return splat<V>(coefficients[kFirst]);
  } else {
    constexpr size_t kLow = std::bit_floor(kCount - 1);
    V power = x;
    if constexpr (kLow >= 2) power = hn::Mul(power, power);
    if constexpr (kLow >= 4) power = hn::Mul(power, power);
    if constexpr (kLow >= 8) power = hn::Mul(power, power);
    return hn::MulAdd(terms<kFirst + kLow, kCount - kLow>(x, coefficients), power,
                      terms<kFirst, kLow>(x, coefficients));
  }
}

/// The coefficients come lowest first.
template <class V, size_t N>
HWY_INLINE V polynomial(V x, const double (&coefficients)[N]) {
  static_assert(N <= 16);
  return terms<0, N>(x, coefficients);
}

/// Writes a positive, normal number as `mantissa * 2^exponent`, with the mantissa between sqrt(1/2) and sqrt(2).
template <class V>
HWY_INLINE void split(V a, V& mantissa, V& exponent) {
  using T = hn::TFromV<V>;
  constexpr int kFraction = std::numeric_limits<T>::digits - 1;
  constexpr double kWhole = std::uint64_t{1} << kFraction, kBias = std::numeric_limits<T>::max_exponent - 1;
  const hn::DFromV<V> d;
  const auto bitsOf = [](V v) HWY_ATTR { return hn::BitCast(hn::RebindToUnsigned<hn::DFromV<V>>(), v); };
  const auto one = bitsOf(splat<V>(1)), least = bitsOf(splat<V>(std::numbers::sqrt2 / 2));
  const auto biased = hn::ShiftRight<kFraction>(hn::Add(bitsOf(a), hn::Sub(one, least)));
  mantissa = hn::BitCast(d, hn::Sub(hn::Add(bitsOf(a), one), hn::ShiftLeft<kFraction>(biased)));
  // The low bits of `kWhole` count ones.
  exponent = hn::Sub(hn::BitCast(d, hn::Or(biased, bitsOf(splat<V>(kWhole)))), splat<V>(kWhole + kBias));
}

/// Half the log10 of a positive, normal number.
template <class V>
HWY_INLINE V halfLog10OfNormal(V a) {
  V mantissa, exponent, rest;
  split(a, mantissa, exponent);
  const V x = hn::Sub(mantissa, splat<V>(1));
  if constexpr (sizeof(hn::TFromV<V>) == sizeof(float)) {
    // The polynomial interpolates log10(1 + x) / 2x at Chebyshev points, to within 3e-8.
    rest = hn::Mul(x, polynomial(x, {0.2171472353, -0.1085736126, 0.07238428101, -0.05428974647, 0.04333375869,
                                     -0.03599865418, 0.03252301364, -0.0309853005, 0.01852985393}));
  } else {
    // ln(1 + x) = 2 atanh(s).
    constexpr double k = std::numbers::log10e;
    const V s = hn::Div(x, hn::Add(mantissa, splat<V>(1)));
    rest =
        hn::Mul(s, polynomial(hn::Mul(s, s), {k, k / 3, k / 5, k / 7, k / 9, k / 11, k / 13, k / 15, k / 17, k / 19}));
  }
  return hn::MulAdd(exponent, splat<V>(0.15051499783199059761), rest);  // log10(2) / 2
}

/// Half the log10 of zero or of a positive, normal number.
template <class V>
HWY_INLINE V halfLog10(V a) {
  return hn::IfThenElse(hn::Eq(a, splat<V>(0)), splat<V>(-kInfinity), halfLog10OfNormal(a));
}

/// (mantissa * 2^exponent) ^ b, for float32 operands, by short series in float64. Exact powers come out exact.
template <class V>
HWY_INLINE auto powerOfSplit(V mantissa, V exponent, V b) {
  const hn::Rebind<double, hn::DFromV<V>> d;
  using Wide = hn::Vec<decltype(d)>;
  const Wide m = hn::PromoteTo(d, mantissa), one = splat<Wide>(1), s = hn::Div(hn::Sub(m, one), hn::Add(m, one));
  constexpr double k = 2 / std::numbers::ln2, c = std::numbers::ln2;
  const Wide log2 =
      hn::MulAdd(s, polynomial(hn::Mul(s, s), {k, k / 3, k / 5, k / 7, k / 9, k / 11}), hn::PromoteTo(d, exponent));
  const Wide t = hn::Min(hn::Max(hn::Mul(log2, hn::PromoteTo(d, b)), splat<Wide>(-200)), splat<Wide>(200));
  // The sum holds t's nearest whole number, with the exponent's bias, in its low bits.
  const Wide shift = splat<Wide>(0x1.8p52 + 1023), biased = hn::Add(t, shift);
  const Wide rest = hn::Mul(hn::Sub(t, hn::Sub(biased, shift)), splat<Wide>(c));
  const Wide scale = hn::BitCast(d, hn::ShiftLeft<52>(hn::BitCast(hn::RebindToUnsigned<decltype(d)>(), biased)));
  const Wide series = polynomial(rest, {1, 1, 0.5, 1. / 6, 1. / 24, 1. / 120, 1. / 720, 1. / 5040, 1. / 40320});
  return hn::DemoteTo(hn::DFromV<V>(), hn::Mul(series, scale));
}

template <class V>
HWY_INLINE V power(V a, V b) {
  const auto zero = hn::And(hn::Eq(a, splat<V>(0)), hn::Gt(b, splat<V>(0)));
  a = hn::IfThenElse(zero, splat<V>(1), a);
#ifdef MDSDF_LIBMVEC
  // Ordinary float32 operands take a third of libmvec's time.
  if constexpr (sizeof(hn::TFromV<V>) == sizeof(float) && kLanesOf < V >> 1) {
    const hn::DFromV<V> d;
    const hn::Half<decltype(d)> half;
    V mantissa, exponent;
    split(a, mantissa, exponent);
    const V result = hn::Combine(
        d, powerOfSplit(hn::UpperHalf(half, mantissa), hn::UpperHalf(half, exponent), hn::UpperHalf(half, b)),
        powerOfSplit(hn::LowerHalf(mantissa), hn::LowerHalf(exponent), hn::LowerHalf(b)));
    const auto ordinary = hn::And(hn::Ge(a, splat<V>(0x1p-126)), hn::IsFinite(hn::Add(a, b)));
    return hn::IfThenZeroElse(zero,
                              hn::AllTrue(d, ordinary) ? result : hn::IfThenElse(ordinary, result, libm::pow(a, b)));
  }
#endif
  return hn::IfThenZeroElse(zero, libm::pow(a, b));
}

template <class V>
HWY_INLINE V roundDown(V a) {
  if constexpr (kLanesOf<V> == 1) return splat<V>(std::floor(hn::GetLane(a)));
  return hn::Floor(a);
}

template <class V>
HWY_INLINE V roundHalfUp(V a) {
  const V whole = roundDown(a);
  return hn::Add(whole, hn::IfThenElseZero(hn::Ge(hn::Sub(a, whole), splat<V>(0.5)), splat<V>(1)));
}

template <class V>
HWY_INLINE V remainder(V a, V b) {
  // With a fused product the remainder is exact, unless the quotient is too large to be.
  const V quotient = roundDown(hn::Div(a, b)), zero = splat<V>(0);
  const auto exact = hn::And(hn::Lt(hn::Abs(quotient), byPrecision<V>(0x1p23, 0x1p52)), hn::IsFinite(b));
  if (!HWY_NATIVE_FMA || !hn::AllTrue(hn::DFromV<V>(), exact)) return eachLane(a, b, modulo<hn::TFromV<V>>);
  const V rest = hn::NegMulAdd(quotient, b, a);
  return hn::Add(rest, hn::IfThenElseZero(hn::Lt(hn::Mul(rest, hn::CopySign(splat<V>(1), b)), zero), b));
}

/// Below this, a sum of squares may have lost digits.
template <class V>
HWY_INLINE V leastSquares() {
  return byPrecision<V>(0x1p-100, 0x1p-900);
}

template <class V>
HWY_INLINE V squares(V a, V b) {
  return hn::Add(hn::Mul(a, a), hn::Mul(b, b));
}

/// hypot(a, b), or its log10. Lanes whose squares would leave the range are scaled by a power of two.
template <bool kLog, class V>
HWY_INLINE V magnitude(V a, V b) {
  const auto root = [](V sum) HWY_ATTR { return kLog ? halfLog10(sum) : hn::Sqrt(sum); };
  const V sum = squares(a, b), infinity = splat<V>(kInfinity);
  const auto small = hn::AndNot(hn::Eq(hn::Or(a, b), splat<V>(0)), hn::Lt(sum, leastSquares<V>()));
  const auto plain = hn::AndNot(small, hn::Lt(sum, infinity));
  if (HWY_LIKELY(hn::AllTrue(hn::DFromV<V>(), plain))) return root(sum);
  const V scale = hn::IfThenElse(
      plain, splat<V>(1), hn::IfThenElse(small, byPrecision<V>(0x1p100, 0x1p600), byPrecision<V>(0x1p-70, 0x1p-600)));
  const V scaled = root(squares(hn::Mul(a, scale), hn::Mul(b, scale)));
  const V result = kLog ? hn::Sub(scaled, libm::log10(scale)) : hn::Div(scaled, scale);
  return hn::IfThenElse(hn::Or(hn::IsInf(a), hn::IsInf(b)), infinity, hn::IfThenElse(hn::IsNaN(sum), sum, result));
}

}  // namespace mdsdf::kernels::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
