// What each primitive computes, for a vector of any length. Vector steps and the scalar tape are both made from this.
#if defined(MDSDF_LANES_PRIMITIVES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MDSDF_LANES_PRIMITIVES_INL
#undef MDSDF_LANES_PRIMITIVES_INL
#else
#define MDSDF_LANES_PRIMITIVES_INL
#endif

#include <stdexcept>
#include <utility>

#include "kernels/lanes/math-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mdsdf::kernels::lanes::HWY_NAMESPACE {

using enum Primitive;

constexpr int arityOf(Primitive p) {
  if (p == Select || p == Saturate || p == Outside) return 3;
  const bool binary = (p >= Add && p <= NotEqual) || p == ShiftRight || p == Divide || p == Modulo || p == Hypot ||
                      p == Log10Hypot || p >= Power;
  return binary ? 2 : 1;
}

template <typename T>
bool isWithin(T value, T least, T most) {
  return value >= least && value <= most;
}

// clang-format off
template <Primitive P, class V>
HWY_INLINE V compute(V a, [[maybe_unused]] V b, [[maybe_unused]] V c) {
  [[maybe_unused]] const V zero = splat<V>(0), one = splat<V>(1);
  if constexpr (P == Copy) return a;
  else if constexpr (P == Negate) return hn::Neg(a);
  else if constexpr (P == Abs) return hn::Abs(a);
  else if constexpr (P == Add) return hn::Add(a, b);
  else if constexpr (P == Subtract) return hn::Sub(a, b);
  else if constexpr (P == Multiply) return hn::Mul(a, b);
  // A NaN on either side is the result, as in NumPy.
  else if constexpr (P == Min) return hn::IfThenElse(hn::AndNot(hn::Lt(b, a), hn::Eq(b, b)), a, b);
  else if constexpr (P == Max) return hn::IfThenElse(hn::AndNot(hn::Lt(a, b), hn::Eq(b, b)), a, b);
  else if constexpr (P == Less) return hn::IfThenElseZero(hn::Lt(a, b), one);
  else if constexpr (P == LessEqual) return hn::IfThenElseZero(hn::Or(hn::Lt(a, b), hn::Eq(a, b)), one);
  else if constexpr (P == Equal) return hn::IfThenElseZero(hn::Eq(a, b), one);
  else if constexpr (P == NotEqual) return hn::IfThenZeroElse(hn::Eq(a, b), one);
  else if constexpr (P == Select) return hn::IfThenElse(hn::Eq(a, zero), c, b);
  else if constexpr (P == Saturate) return hn::IfThenElseZero(hn::Eq(a, a), hn::Min(hn::Max(a, b), c));
  else if constexpr (P == Outside) return hn::IfThenZeroElse(hn::Eq(a, hn::Min(hn::Max(a, b), c)), one);
  else if constexpr (P == ShiftRight) return hn::ShiftRightSame(a, static_cast<int>(hn::GetLane(b)));
  else if constexpr (P == Scramble) {
    const hn::RebindToUnsigned<hn::DFromV<V>> du;
    auto x = hn::BitCast(du, a);
    x = hn::Mul(hn::Xor(x, hn::ShiftRight<30>(x)), hn::Set(du, 0xbf58476d1ce4e5b9));
    x = hn::Mul(hn::Xor(x, hn::ShiftRight<27>(x)), hn::Set(du, 0x94d049bb133111eb));
    return hn::BitCast(hn::DFromV<V>(), hn::Xor(x, hn::ShiftRight<31>(x)));
  }
  else if constexpr (P == Divide) return hn::Div(a, b);
  else if constexpr (P == Modulo) return remainder(a, b);
  else if constexpr (P == Floor) return roundDown(a);
  else if constexpr (P == Ceil) return hn::Neg(roundDown(hn::Neg(a)));
  else if constexpr (P == Round) return roundHalfUp(a);
  else if constexpr (P == Sqrt) return hn::Sqrt(a);
  else if constexpr (P == Hypot || P == Log10Hypot) return magnitude<P == Log10Hypot>(a, b);
  else if constexpr (P == Exp) return exponential(a);
  else if constexpr (P == Log || P == Log2 || P == Log10) return logarithm<P>(a);
  else if constexpr (P == Sin) return libm::sin(a);
  else if constexpr (P == Cos) return libm::cos(a);
  else if constexpr (P == Tan) return libm::tan(a);
  else if constexpr (P == Asin) return libm::asin(a);
  else if constexpr (P == Acos) return libm::acos(a);
  else if constexpr (P == Atan) return libm::atan(a);
  else if constexpr (P == Sinh) return libm::sinh(a);
  else if constexpr (P == Cosh) return libm::cosh(a);
  else if constexpr (P == Tanh) return libm::tanh(a);
  else if constexpr (P == Power) return power(a, b);
  else return libm::atan2(a, b);
}
// clang-format on

/// A function of `N` operands. It works on as many lanes as fit a vector of `Widest`.
template <typename InT, typename OutT, int N, typename WidestT = InT>
struct Function {
  using In = InT;
  using Out = OutT;
  using Widest = WidestT;
  static constexpr int kArity = N;
  static constexpr bool kCheap = true;

  template <class D>
  static HWY_INLINE auto load(D, const In* from) {
    return hn::LoadU(hn::Rebind<In, D>(), from);
  }
};

template <typename T, Primitive P>
struct Simple : Function<T, T, arityOf(P)> {
  static constexpr bool kCheap = P < Scramble;
  template <class V>
  static HWY_INLINE V apply(V a, V b, V c, V) {
    return compute<P>(a, b, c);
  }
};

template <typename T, Primitive P, Primitive L, Primitive R>
struct Compound : Function<T, T, arityOf(L) + arityOf(R)> {
  template <class V>
  static HWY_INLINE V apply(V a, V b, V c, V d) {
    return compute<P>(compute<L>(a, b, b), L == Copy ? compute<R>(b, c, c) : compute<R>(c, d, d), a);
  }
};

template <typename To, class V>
HWY_INLINE auto convertLanes(V v) {
  using From = hn::TFromV<V>;
  const hn::Rebind<To, hn::DFromV<V>> to;
  // Highway's scalar code turns infinities into the largest float, and 2^63 into the least int64.
  if constexpr (kLanesOf<V> == 1 && std::is_floating_point_v<To>) {
    return hn::Set(to, static_cast<To>(hn::GetLane(v)));
  } else if constexpr (kLanesOf<V> == 1 && std::is_same_v<To, int64_t>) {
    return hn::GetLane(v) < 0x1p63 ? hn::ConvertTo(to, v) : hn::Set(to, INT64_MAX);
  } else if constexpr (std::is_integral_v<To> && sizeof(To) < sizeof(From)) {
    // Adding this leaves a whole number in the low bits of the mantissa.
    const auto bits =
        hn::BitCast(hn::RebindToUnsigned<hn::DFromV<V>>(), hn::Add(v, byPrecision<V>(0x1.8p23, 0x1.8p52)));
    return hn::BitCast(to, hn::TruncateTo(hn::RebindToUnsigned<decltype(to)>(), bits));
  } else if constexpr (sizeof(From) < 4 && !std::is_same_v<To, std::int32_t>) {
    return convertLanes<To>(convertLanes<std::int32_t>(v));
  } else if constexpr (sizeof(From) == sizeof(To)) {
    return hn::ConvertTo(to, v);
  } else if constexpr (sizeof(From) < sizeof(To)) {
    return hn::PromoteTo(to, v);
  } else {
    return hn::DemoteTo(to, v);
  }
}

template <typename From, typename To, Primitive L = Copy>
struct Conversion : Function<From, To, arityOf(L), std::conditional_t<(sizeof(From) > sizeof(To)), From, To>> {
  template <class V>
  static HWY_INLINE auto apply(V a, V b, V, V) {
    if constexpr (L == Copy)
      return convertLanes<To>(a);
    else
      return convertLanes<To>(compute<L>(a, b, b));
  }
};

/// The real and the imaginary parts.
template <class D, typename T>
HWY_INLINE std::array<hn::Vec<D>, 2> loadParts(D d, const std::complex<T>* from) {
  const T* parts = reinterpret_cast<const T*>(from);
  const auto low = hn::LoadU(d, parts), high = hn::LoadU(d, parts + hn::Lanes(d));
#if HWY_TARGET != HWY_SCALAR
  if constexpr (hn::MaxLanes(D()) > 1) return {hn::ConcatEven(d, high, low), hn::ConcatOdd(d, high, low)};
#endif
  return {low, high};
}

/// A real function of a complex number.
template <typename T, Primitive P>
struct Part : Function<std::complex<T>, T, 1, T> {
  static constexpr bool kCheap = P < Scramble;
  template <class D>
  static HWY_INLINE auto load(D d, const std::complex<T>* from) {
    const auto [re, im] = loadParts(d, from);
    if constexpr (P == Real || P == Imag)
      return P == Real ? re : im;
    else
      return compute<P>(re, im, im);
  }
  template <class V>
  static HWY_INLINE V apply(V a, V, V, V) {
    return a;
  }
};

/// `Maker::make<F>()` for the one P in [First, Last] that equals `p`, where F is `Family::Of<P>`.
template <class Maker, class Family, Primitive First, Primitive Last>
auto among(Primitive p) {
  if constexpr (First < Last)
    if (p != First) return among<Maker, Family, static_cast<Primitive>(static_cast<int>(First) + 1), Last>(p);
  return Maker::template make<typename Family::template Of<First>>();
}

template <typename T>
struct Simples {
  template <Primitive P>
  using Of = Simple<T, P>;
};

template <typename T, Primitive L, Primitive R>
struct Compounds {
  template <Primitive P>
  using Of = Compound<T, P, L, R>;
};

template <class Maker, typename T, Primitive... Inner>
auto compound(const Operation& op) {
  if constexpr (sizeof...(Inner) == 2) {
    return among<Maker, Compounds<T, Inner...>, Add, Multiply>(op.primitive);
  } else {
    switch (sizeof...(Inner) == 0 ? op.left : op.right) {
      case Add: return compound<Maker, T, Inner..., Add>(op);
      case Subtract: return compound<Maker, T, Inner..., Subtract>(op);
      case Multiply: return compound<Maker, T, Inner..., Multiply>(op);
      default: return compound<Maker, T, Inner..., Copy>(op);
    }
  }
}

// NOLINTBEGIN(misc-redundant-expression): the check overlooks template arguments.
template <class Maker, typename T>
auto conversion(const Operation& op, Scalar lane) {
  if (op.left == Less) return Maker::template make<Conversion<T, std::uint8_t, Less>>();
  if (op.left == LessEqual) return Maker::template make<Conversion<T, std::uint8_t, LessEqual>>();
  const bool fromLane = op.from == lane;
  return visitType(Type{fromLane ? op.to : op.from}, [&]<typename S>(S) -> Maker::Result {
    if constexpr (std::is_same_v<S, float> && std::is_same_v<T, double>)
      return fromLane ? Maker::template make<Conversion<T, S>>() : Maker::template make<Conversion<S, T>>();
    else if constexpr (std::is_integral_v<S> && sizeof(S) <= sizeof(T))
      return fromLane ? Maker::template make<Conversion<T, S>>() : Maker::template make<Conversion<S, T>>();
    else
      throw std::logic_error("no step converts between these types");
  });
}

template <class Maker, typename T>
auto floating(const Operation& op, Scalar lane) {
  switch (op.primitive) {
    case Convert: return conversion<Maker, T>(op, lane);
    case Real: return Maker::template make<Part<T, Real>>();
    case Imag: return Maker::template make<Part<T, Imag>>();
    case Complex: return Maker::template makeComplex<T>();
    case Check: return Maker::template makeCheck<T>();
    default:
      if (op.from != lane)
        return op.primitive == Hypot ? Maker::template make<Part<T, Hypot>>()
                                     : Maker::template make<Part<T, Log10Hypot>>();
      if (op.primitive == Max && op.left == Multiply) return Maker::template make<Compound<T, Max, Multiply, Copy>>();
      if (isArithmetic(op.primitive)) return compound<Maker, T>(op);
      if (op.primitive <= Abs) return among<Maker, Simples<T>, Copy, Abs>(op.primitive);
      if (op.primitive <= Outside) return among<Maker, Simples<T>, Min, Outside>(op.primitive);
      return among<Maker, Simples<T>, Divide, Atan2>(op.primitive);
  }
}
// NOLINTEND(misc-redundant-expression)

/// What `Maker` makes of the function that `op` names.
template <class Maker>
Maker::Result makeFor(const Operation& op) {
  if (op.from == Scalar::Float64 || op.to == Scalar::Float64) return floating<Maker, double>(op, Scalar::Float64);
  if (op.from != kInt64) return floating<Maker, float>(op, Scalar::Float32);
  if (op.primitive == Check) return Maker::template makeCheck<int64_t>();
  return among<Maker, Simples<int64_t>, Copy, Scramble>(op.primitive);
}

}  // namespace mdsdf::kernels::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
