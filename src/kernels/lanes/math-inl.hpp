// Real functions of vectors, right over the whole range. No lane's result depends on its neighbours.
#if defined(MDSDF_LANES_MATH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MDSDF_LANES_MATH_INL
#undef MDSDF_LANES_MATH_INL
#else
#define MDSDF_LANES_MATH_INL
#endif

#include <hwy/highway.h>

#include <limits>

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
#ifdef MDSDF_LIBMVEC
#define MDSDF_ONE(type) type
#define MDSDF_TWO(type) type, type
#define MDSDF_UNARY(name) MDSDF_LIBMVEC(name, "v", MDSDF_ONE) \
  template <class V> HWY_INLINE V name(V a) { return V{name##Raw(a.raw)}; }
#define MDSDF_BINARY(name) MDSDF_LIBMVEC(name, "vv", MDSDF_TWO) \
  template <class V> HWY_INLINE V name(V a, V b) { return V{name##Raw(a.raw, b.raw)}; }
#else
#define MDSDF_UNARY(name) \
  template <class V> HWY_INLINE V name(V a) { return eachLane(a, a, [](auto x, auto) { return std::name(x); }); }
#define MDSDF_BINARY(name) \
  template <class V> HWY_INLINE V name(V a, V b) { return eachLane(a, b, [](auto x, auto y) { return std::name(x, y); }); }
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

template <class V>
HWY_INLINE V power(V a, V b) {
  const auto zero = hn::And(hn::Eq(a, splat<V>(0)), hn::Gt(b, splat<V>(0)));
  return hn::IfThenZeroElse(zero, libm::pow(hn::IfThenElse(zero, splat<V>(1), a), b));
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

/// hypot(a, b), or its log10. Lanes whose squares would leave the range are scaled by a power of two.
template <bool kLog, class V>
HWY_INLINE V magnitude(V a, V b) {
  const auto squares = [](V x, V y) HWY_ATTR { return hn::Add(hn::Mul(x, x), hn::Mul(y, y)); };
  const auto root = [](V sum) HWY_ATTR {
    return kLog ? hn::Mul(logarithm<Primitive::Log10>(sum), splat<V>(0.5)) : hn::Sqrt(sum);
  };
  const V sum = squares(a, b), infinity = splat<V>(kInfinity);
  const auto small = hn::AndNot(hn::Eq(hn::Or(a, b), splat<V>(0)), hn::Lt(sum, byPrecision<V>(0x1p-100, 0x1p-900)));
  const auto plain = hn::AndNot(small, hn::Lt(sum, infinity));
  if (HWY_LIKELY(hn::AllTrue(hn::DFromV<V>(), plain))) return root(sum);
  const V scale = hn::IfThenElse(
      plain, splat<V>(1), hn::IfThenElse(small, byPrecision<V>(0x1p100, 0x1p600), byPrecision<V>(0x1p-70, 0x1p-600)));
  const V scaled = root(squares(hn::Mul(a, scale), hn::Mul(b, scale)));
  const V result = kLog ? hn::Sub(scaled, libm::log10(scale)) : hn::Div(scaled, scale);
  return hn::IfThenElse(hn::Or(hn::IsInf(a), hn::IsInf(b)), infinity, result);
}

}  // namespace mdsdf::kernels::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
