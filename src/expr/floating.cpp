#include "expr/floating.hpp"

#include <numbers>

namespace mdsdf::expr {
namespace {

using lanes::kNone;
using lanes::Parts;
using lanes::Value;
using enum lanes::Primitive;

// A missing imaginary part takes no steps, and cannot turn an infinity into NaN.
class Functions {
 public:
  Functions(lanes::Code& code, Scalar lane) : code_(code), lane_(lane) {}

  Parts apply(Op op, Parts a, Parts b) {
    switch (op) {
      case Op::Negate: return {minus(kNone, a.re), minus(kNone, a.im)};
      case Op::Real: return {a.re};
      case Op::Imag: return {orZero(a.im)};
      case Op::Conj: return {a.re, minus(kNone, a.im)};
      case Op::Arg: return {step(Atan2, orZero(a.im), a.re)};
      case Op::Abs: return {size(a)};
      case Op::Sign: return {minus(step(Less, number(0), a.re), step(Less, a.re, number(0)))};
      case Op::Add: return {plus(a.re, b.re), plus(a.im, b.im)};
      case Op::Subtract: return {minus(a.re, b.re), minus(a.im, b.im)};
      case Op::Multiply: return product(a, b);
      case Op::Divide: return quotient(a, b);
      default: return a.im == kNone && b.im == kNone ? Parts{step(primitiveFor(op), a.re, b.re)} : complex(op, a, b);
    }
  }

 private:
  Value step(lanes::Primitive primitive, Value a, Value b = kNone, Value c = kNone) {
    return code_.apply(primitive, a, b, c);
  }
  Value number(double value) { return code_.constant(lane_, value); }
  Value orZero(Value a) { return a == kNone ? number(0) : a; }
  Value plus(Value a, Value b) { return a == kNone ? b : b == kNone ? a : step(Add, a, b); }
  Value minus(Value a, Value b) { return b == kNone ? a : a == kNone ? step(Negate, b) : step(Subtract, a, b); }
  Value times(Value a, Value b) { return a == kNone || b == kNone ? kNone : step(Multiply, a, b); }
  Value over(Value a, Value b) { return a == kNone ? kNone : step(Divide, a, b); }
  Value size(Parts a) { return a.im == kNone ? step(Abs, a.re) : step(Hypot, a.re, a.im); }

  Parts product(Parts a, Parts b) {
    return {minus(times(a.re, b.re), times(a.im, b.im)), plus(times(a.re, b.im), times(a.im, b.re))};
  }

  // The divisor is scaled first, so that its square stays in range.
  Parts quotient(Parts a, Parts b) {
    if (b.im == kNone) return {over(a.re, b.re), over(a.im, b.re)};
    const Value scale = step(Max, step(Abs, b.re), step(Abs, b.im));
    const Value re = over(b.re, scale), im = over(b.im, scale);
    return quotient(product(a, {re, minus(kNone, im)}), {plus(times(b.re, re), times(b.im, im))});
  }

  Parts exponential(Parts a) {
    const Value length = step(Exp, a.re);
    return {times(length, step(Cos, a.im)), times(length, step(Sin, a.im))};
  }

  Parts logarithm(Parts a) {
    return {times(step(Log10, size(a)), number(std::numbers::ln10)), step(Atan2, orZero(a.im), a.re)};
  }

  Parts root(Parts a) {
    const Value large = step(Sqrt, plus(times(size(a), number(0.5)), times(step(Abs, a.re), number(0.5))));
    const Value small = step(Select, large, over(a.im, plus(large, large)), number(0));
    const Value left = step(Less, a.re, number(0));
    const Value signedLarge = step(Select, step(Less, a.im, number(0)), minus(kNone, large), large);
    return {step(Select, left, step(Abs, small), large), step(Select, left, signedLarge, small)};
  }

  Parts power(Parts a, Parts b) {
    const Parts result = exponential(product(b, logarithm(a)));
    return {step(Select, size(a), result.re, step(Equal, size(b), number(0))),
            step(Select, size(a), result.im, number(0))};
  }

  Parts complex(Op op, Parts a, Parts b) {
    switch (op) {
      case Op::Sqrt: return root(a);
      case Op::Exp: return exponential(a);
      case Op::Log: return logarithm(a);
      case Op::Log10: return {step(Log10, size(a)), times(logarithm(a).im, number(std::numbers::log10e))};
      case Op::Sin: return {times(step(Sin, a.re), step(Cosh, a.im)), times(step(Cos, a.re), step(Sinh, a.im))};
      case Op::Cos:
        return {times(step(Cos, a.re), step(Cosh, a.im)), minus(kNone, times(step(Sin, a.re), step(Sinh, a.im)))};
      case Op::Tan: {
        const Value tan = step(Tan, a.re), tanh = step(Tanh, a.im);
        return quotient({tan, tanh}, {number(1), minus(kNone, times(tan, tanh))});
      }
      default: return power(a, b);
    }
  }

  lanes::Code& code_;
  Scalar lane_;
};

}  // namespace

lanes::Primitive primitiveFor(Op op) {
  constexpr std::pair<Op, lanes::Primitive> kPairs[] = {{Op::Abs, Abs},
                                                        {Op::Sqrt, Sqrt},
                                                        {Op::Exp, Exp},
                                                        {Op::Log, Log},
                                                        {Op::Log2, Log2},
                                                        {Op::Log10, Log10},
                                                        {Op::Sin, Sin},
                                                        {Op::Cos, Cos},
                                                        {Op::Tan, Tan},
                                                        {Op::Asin, Asin},
                                                        {Op::Acos, Acos},
                                                        {Op::Atan, Atan},
                                                        {Op::Sinh, Sinh},
                                                        {Op::Cosh, Cosh},
                                                        {Op::Tanh, Tanh},
                                                        {Op::Floor, Floor},
                                                        {Op::Ceil, Ceil},
                                                        {Op::Round, Round},
                                                        {Op::Add, Add},
                                                        {Op::Subtract, Subtract},
                                                        {Op::Multiply, Multiply},
                                                        {Op::Modulo, Modulo},
                                                        {Op::Power, Power},
                                                        {Op::Less, Less},
                                                        {Op::LessEqual, LessEqual},
                                                        {Op::Equal, Equal},
                                                        {Op::NotEqual, NotEqual},
                                                        {Op::Atan2, Atan2},
                                                        {Op::Hypot, Hypot},
                                                        {Op::Min, Min},
                                                        {Op::Max, Max}};
  for (const auto& [key, primitive] : kPairs)
    if (key == op) return primitive;
  throw std::logic_error("no primitive computes this operation");
}

Parts applyFloating(lanes::Code& code, Op op, Parts a, Parts b) {
  return Functions(code, code.typeOf(a.re)).apply(op, a, b);
}

}  // namespace mdsdf::expr
