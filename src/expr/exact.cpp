// Arithmetic on integers and fixed point, which loses nothing.
#include "expr/arithmetic.hpp"
#include "expr/floating.hpp"

namespace mdsdf::expr {
namespace {

using lanes::kInt64;
using lanes::Primitive;

Bounds boundsAt(const Token& token, int fractionBits) {
  const Int128 scale = Int128{1} << (fractionBits - token.type.fractionBits);
  return {token.bounds.least * scale, token.bounds.most * scale};
}

Bounds boundsOf(Op op, const Token& a, const Token& b, int fractionBits) {
  if (op == Op::Multiply) {
    const Bounds x = a.bounds, y = b.bounds;
    const auto [least, most] = std::minmax({x.least * y.least, x.least * y.most, x.most * y.least, x.most * y.most});
    return {least, most};
  }
  const Bounds x = boundsAt(a, fractionBits), y = boundsAt(b, fractionBits);
  return op == Op::Add ? Bounds{x.least + y.least, x.most + y.most} : Bounds{x.least - y.most, x.most - y.least};
}

Bounds clamped(const Bounds& bounds, const Bounds& to) {
  return {std::clamp(bounds.least, to.least, to.most), std::clamp(bounds.most, to.least, to.most)};
}

Type fixedHolding(const Bounds& bounds, int fractionBits) {
  for (int integerBits = 1; integerBits + fractionBits <= kMaxFixedBits; ++integerBits)
    if (bounds.within(Bounds::of(fixedType(integerBits, fractionBits)))) return fixedType(integerBits, fractionBits);
  throw Error({}, fmt::format("a fixed-point result grows past {} bits", kMaxFixedBits),
              {"hint: add a Cast before this, or in its feedback loop, to say how it is rounded"});
}

}  // namespace

Token Arithmetic::exact(Op op, const Token& a, const Token& b) {
  const Token zero = Token::of(0);
  switch (op) {
    case Op::Real:
    case Op::Conj: return a;
    case Op::Imag: return exactArithmetic(Op::Multiply, a, zero);
    case Op::Negate: return exactArithmetic(Op::Subtract, zero, a);
    case Op::Abs: return a.type == kUInt8 ? a : apply(Op::Max, a, apply(Op::Negate, a));
    case Op::Sign: return exactArithmetic(Op::Subtract, compare(Op::Less, zero, a), compare(Op::Less, a, zero));
    case Op::Floor:
    case Op::Round: return exactRounding(op, a);
    case Op::Ceil: return a.type.isFixed() ? apply(Op::Negate, exactRounding(Op::Floor, apply(Op::Negate, a))) : a;
    case Op::Modulo: return exactModulo(a, b);
    case Op::Min:
    case Op::Max: {
      auto [result, other] = aligned(a, b);
      result.parts.re = code_.apply(primitiveFor(op), result.parts.re, other.parts.re);
      const Bounds x = boundsAt(a, result.type.fractionBits), y = boundsAt(b, result.type.fractionBits);
      if (op == Op::Min) result.bounds.most = std::min(x.most, y.most);
      if (op == Op::Max) result.bounds.least = std::max(x.least, y.least);
      return result;
    }
    default: return exactArithmetic(op, a, b);
  }
}

Token Arithmetic::exactArithmetic(Op op, const Token& a, const Token& b) {
  const int left = a.type.fractionBits, right = b.type.fractionBits;
  const bool product = op == Op::Multiply, fixed = a.type.isFixed() || b.type.isFixed();
  const int fractionBits = product ? left + right : std::max(left, right);
  Token result{.type = kInt32, .bounds = boundsOf(op, a, b, fractionBits)};
  if (fixed) result.type = fixedHolding(result.bounds, fractionBits);

  // Where float64 has to round an integer, it has overflowed anyway.
  const Bounds inDouble = clamped(result.bounds, {-(Int128{1} << 53), Int128{1} << 53});
  const Scalar lane = exactLane(a, b, fixed ? result.bounds.size() : inDouble.size());
  const Value x = exactIn(a, lane, product ? left : fractionBits), y = exactIn(b, lane, product ? right : fractionBits);
  result.parts.re = code_.apply(primitiveFor(op), x, y);
  if (fixed || result.bounds.within(Bounds::of(kInt32))) return result;

  result.bounds = inFloat64_ ? inDouble : clamped(result.bounds, Bounds::of(kInt32));
  if (!inFloat64_)
    result.faults[Token::kOverflow] = code_.apply(Primitive::Outside, result.parts.re, code_.constant(lane, INT32_MIN),
                                                  code_.constant(lane, INT32_MAX));
  return result;
}

Token Arithmetic::exactModulo(const Token& a, const Token& b) {
  auto [result, divisor] = aligned(a, b);
  const Scalar lane = code_.typeOf(result.parts.re);
  if (lane == kInt64) throw Error({}, "'%' takes fixed point of at most 54 bits", {"hint: add a Cast before this"});
  const Bounds y = boundsAt(b, result.type.fractionBits);
  result.parts.re = code_.apply(Primitive::Modulo, result.parts.re, divisor.parts.re);
  result.bounds = {std::min<Int128>(y.least + 1, 0), std::max<Int128>(y.most - 1, 0)};
  if (result.type.isInteger()) result.type = kInt32;
  if (Bounds{}.within(y))
    result.faults[Token::kZeroDivisor] = code_.apply(Primitive::Equal, divisor.parts.re, code_.constant(lane, 0));
  return result;
}

Token Arithmetic::exactRounding(Op op, const Token& a) {
  if (a.type.fractionBits == 0) return a;
  const Type whole = fixedType(a.type.integerBits + (op == Op::Round ? 1 : 0), 0);
  const auto rounding = op == Op::Round ? kernels::Rounding::Nearest : kernels::Rounding::Floor;
  return Token::of(whole, convertToken(code_, a.parts, a.type, whole, rounding, kernels::Overflow::Fail).parts);
}

std::pair<Token, Token> Arithmetic::aligned(const Token& a, const Token& b) {
  const int fractionBits = std::max(a.type.fractionBits, b.type.fractionBits);
  const Bounds x = boundsAt(a, fractionBits), y = boundsAt(b, fractionBits);
  const Bounds bounds{std::min(x.least, y.least), std::max(x.most, y.most)};
  Type type = promote(a.type, b.type);
  if (type.isFixed()) type = fixedHolding(bounds, fractionBits);
  // A number that fits the other operand's type does not widen it.
  for (const auto& [number, token] : {std::pair(&a, &b), std::pair(&b, &a)})
    if (number->number && !token->number && type.isInteger() && bounds.within(Bounds::of(token->type)))
      type = token->type;
  const Scalar lane = exactLane(a, b, bounds.size());
  const auto in = [&](const Token& token) {
    return Token{.type = type, .parts = {exactIn(token, lane, fractionBits)}, .bounds = bounds};
  };
  return {in(a), in(b)};
}

Scalar Arithmetic::exactLane(const Token& a, const Token& b, Int128 size) const {
  for (const Token* token : {&a, &b})
    if (token->number) size = std::max(size, token->bounds.size());
  // Just past 2^53, the size itself would be rounded down.
  Scalar lane = size > Int128{1} << 53 ? kInt64 : lanes::laneForCounts(static_cast<double>(size));
  for (const Token* token : {&a, &b})
    if (!token->number) lane = lanes::wider(lane, code_.typeOf(token->parts.re));
  return lane;
}

lanes::Value Arithmetic::exactIn(const Token& token, Scalar lane, int fractionBits) {
  const Value value = token.number ? code_.constant(lane, token.number->real())
                                   : toLane(code_, token.parts.re, lane, token.type.fractionBits);
  return lane == kInt64 ? shiftLeft(code_, value, fractionBits - token.type.fractionBits) : value;
}

}  // namespace mdsdf::expr
