#include "expr/arithmetic.hpp"

#include "expr/constant.hpp"
#include "expr/floating.hpp"

namespace mdsdf::expr {
namespace {

using kernels::Overflow;
using kernels::Rounding;
using lanes::kNone;
using lanes::Primitive;

bool isComparison(Op op) { return op >= Op::Less && op <= Op::NotEqual; }
bool isLogical(Op op) { return op == Op::Not || op == Op::And || op == Op::Or; }
bool givesReal(Op op) { return op == Op::Abs || op == Op::Real || op == Op::Imag || op == Op::Arg; }
bool needsFloating(Op op) {
  return (op >= Op::Sqrt && op <= Op::Tanh) || op == Op::Arg || op == Op::Divide || op == Op::Atan2 || op == Op::Hypot;
}

}  // namespace

Token Arithmetic::constant(const View& view, const Index& at) {
  const Scalar lane = lanes::laneFor(view.type);
  if (lane == lanes::kInt64) return Token::of(view.type, {code_.integer(*view.at<int64_t>(at))});
  return Token::of(view.type, floatingIn(Token::of(valueAt(view, at)), lane));
}

Token Arithmetic::apply(Op op, const Token& a, const Token& b, const Token& c) {
  if ((a.type.isComplex() || b.type.isComplex()) && !takesComplex(op))
    throw Error({}, fmt::format("'{}' needs real tokens, not complex ones", nameOf(op)),
                {"hint: take abs(), real() or imag() first"});
  if (a.number && b.number && c.number) return fold(op, a, b, c);
  if (op == Op::Where) return where(a, b, c);
  if (isLogical(op)) return logical(op, a, b);
  Token result = compute(op, a, b);
  for (int kind = 0; kind < Token::kFaultKinds; ++kind)
    result.faults[kind] = either(result.faults[kind], either(a.faults[kind], b.faults[kind]));
  return result;
}

Token Arithmetic::fold(Op op, const Token& a, const Token& b, const Token& c) const {
  Token result = Token::of(expr::fold(op, {*a.number, *b.number, *c.number}));
  if (isComparison(op) || isLogical(op)) return result;
  const Type operands = op == Op::Where ? promote(b.type, c.type) : promote(a.type, b.type);
  if (operands.isFloating() || needsFloating(op))
    result.type = promote(result.type, givesReal(op) ? kFloat32 : floatingOf(operands));
  return result;
}

Token Arithmetic::compute(Op op, const Token& a, const Token& b) {
  if (isComparison(op)) return compare(op, a, b);
  if (op == Op::Power) {
    const std::optional<Token> power = simplePower(a, b);
    return power ? *power : floating(op, a, b);
  }
  return a.type.isFloating() || b.type.isFloating() || needsFloating(op) ? floating(op, a, b) : exact(op, a, b);
}

Token Arithmetic::where(const Token& condition, const Token& a, const Token& b) {
  const Value holds = truth(condition);
  Token result;
  if (a.type.isFloating() || b.type.isFloating()) {
    result.type = floatingType(a, b);
    const lanes::Parts x = floatingIn(a, laneOf(result.type)), y = floatingIn(b, laneOf(result.type));
    result.parts = {select(holds, x.re, y.re), select(holds, x.im, y.im)};
  } else {
    const auto [x, y] = aligned(a, b);
    result = {.type = x.type, .parts = {select(holds, x.parts.re, y.parts.re)}, .bounds = x.bounds};
  }
  for (int kind = 0; kind < Token::kFaultKinds; ++kind)
    result.faults[kind] = either(condition.faults[kind], select(holds, a.faults[kind], b.faults[kind]));
  return result;
}

// As in Python, the right side cannot fail where the left decides.
Token Arithmetic::logical(Op op, const Token& a, const Token& b) {
  if (op == Op::Not) return apply(Op::Equal, a, Token::of(0));
  Token right = boolean(truth(b));
  right.faults = b.faults;
  return op == Op::And ? where(a, right, Token::of(0)) : where(a, Token::of(1), right);
}

Token Arithmetic::compare(Op op, const Token& a, const Token& b) {
  const Primitive primitive = primitiveFor(op);
  if (!a.type.isFloating() && !b.type.isFloating()) {
    const auto [x, y] = aligned(a, b);
    return boolean(code_.apply(primitive, x.parts.re, y.parts.re));
  }
  // Rounding an exact token, or the number that it is compared with, could change the answer.
  const auto needsDouble = [](const Token& token, const Token& other) {
    const bool fineNumber = other.number && Complex128(Complex64(*other.number)) != *other.number;
    return !token.number && !token.type.isFloating() && (token.bounds.size() > 1 << 24 || fineNumber);
  };
  const Scalar lane = needsDouble(a, b) || needsDouble(b, a) ? Scalar::Float64 : laneOf(floatingType(a, b));
  const lanes::Parts x = floatingIn(a, lane), y = floatingIn(b, lane);
  const Value re = code_.apply(primitive, x.re, y.re);
  if (x.im == kNone && y.im == kNone) return boolean(re);
  const Value zero = code_.constant(lane, 0);
  const Value im = code_.apply(primitive, x.im == kNone ? zero : x.im, y.im == kNone ? zero : y.im);
  return boolean(code_.apply(op == Op::Equal ? Primitive::Min : Primitive::Max, re, im));
}

// A whole exponent is a product. That keeps integers exact, but loses floating accuracy as the exponent grows.
std::optional<Token> Arithmetic::simplePower(const Token& base, const Token& exponent) {
  if (exponent.number == 0.5 && !exponent.type.isComplex()) return floating(Op::Sqrt, base, Token::of(0));
  if (!exponent.number || !exponent.type.isInteger()) return std::nullopt;
  const auto times = static_cast<int64_t>(exponent.number->real());
  const bool isExact = !base.type.isFloating() && times >= 0;
  if (!isExact && (times < -2 || times > 8)) return std::nullopt;
  Token square = isExact ? base : floating(Op::Multiply, base, Token::of(1));
  if (times == 0) return where(Token::of(1), Token::of(1), square);
  std::optional<Token> power;
  for (int64_t rest = std::abs(times); rest > 0; rest /= 2) {
    if (rest % 2 == 1) power = power ? apply(Op::Multiply, *power, square) : square;
    if (rest > 1) square = apply(Op::Multiply, square, square);
  }
  return times < 0 ? floating(Op::Divide, Token::of(1), *power) : power;
}

Token Arithmetic::floating(Op op, const Token& a, const Token& b) {
  const Type type = floatingType(a, b);
  const auto operand = [&](const Token& token) {
    lanes::Parts parts = floatingIn(token, laneOf(type));
    // The root or logarithm of a negative token is not NaN if its type is complex.
    if (token.type.isComplex() && parts.im == kNone) parts.im = code_.constant(laneOf(type), 0);
    return parts;
  };
  const lanes::Parts x = operand(a), y = arity(op) > 1 ? operand(b) : lanes::Parts{};
  return Token::of(givesReal(op) ? realOf(type) : type, applyFloating(code_, op, x, y));
}

Type Arithmetic::floatingType(const Token& a, const Token& b) const {
  return promote(promote(isDouble_ ? kFloat64 : kFloat32, a.type), b.type);
}

lanes::Parts Arithmetic::floatingIn(const Token& token, Scalar lane) {
  if (!token.number)
    return convertToken(code_, token.parts, token.type, complexOf(Type{lane}), Rounding::Nearest, Overflow::Fail).parts;
  return {code_.constant(lane, token.number->real()),
          token.number->imag() == 0 ? kNone : code_.constant(lane, token.number->imag())};
}

lanes::Value Arithmetic::truth(const Token& token) {
  if (token.number) return code_.constant(Scalar::Float32, *token.number != 0.0 ? 1 : 0);
  if (token.type.isInteger() && token.bounds.within({0, 1})) return token.parts.re;
  return compare(Op::NotEqual, token, Token::of(0)).parts.re;
}

Token Arithmetic::boolean(Value value) {
  if (code_.typeOf(value) == lanes::kInt64) value = code_.convert(value, Scalar::Float64);
  return {.type = kUInt8, .parts = {value}, .bounds = {0, 1}};
}

// A missing value is zero.
lanes::Value Arithmetic::select(Value truth, Value a, Value b) {
  if (a == b) return a;
  const Scalar lane = lanes::wider(code_.typeOf(a == kNone ? b : a), code_.typeOf(b == kNone ? a : b));
  const auto in = [&](Value value) { return value == kNone ? code_.constant(lane, 0) : code_.convert(value, lane); };
  const Value condition = in(truth), x = in(a), y = in(b);
  return code_.apply(Primitive::Select, condition, x, y);
}

lanes::Value Arithmetic::either(Value a, Value b) {
  if (a == kNone || b == kNone || a == b) return std::max(a, b);
  const Scalar lane = lanes::wider(code_.typeOf(a), code_.typeOf(b));
  const Value x = code_.convert(a, lane), y = code_.convert(b, lane);
  return code_.apply(Primitive::Max, x, y);
}

void Arithmetic::raise(Value flag, std::string_view problem) {
  if (flag != kNone) code_.check(flag, {blame_.where, blame_.message + std::string(problem)});
}

Token Arithmetic::settle(const Token& token, Type type, Rounding rounding, Overflow overflow) {
  raise(token.faults[Token::kZeroDivisor], "an integer is divided by zero in '%'");
  raise(token.faults[Token::kOverflow], "overflow: a result does not fit int32");
  if (type.isFloating()) {
    const lanes::Parts parts = floatingIn(token, realOf(type).scalar);
    return Token::of(type, {parts.re, type.isComplex() ? parts.im : kNone});
  }
  if (!token.type.isFloating() && token.type.fractionBits == type.fractionBits &&
      token.bounds.within(Bounds::of(type))) {
    Token same = Token::of(
        type, {token.number ? exactIn(token, exactLane(token, token, token.bounds.size()), 0) : token.parts.re});
    // A fixed-point token's bounds decide later types, which must not depend on whether stars are fused.
    if (type.isInteger()) {
      same.bounds = token.bounds;
      if (code_.typeOf(same.parts.re) == lanes::kInt64) same.parts.re = code_.convert(same.parts.re, Scalar::Float64);
    }
    return same;
  }
  const lanes::Parts from = token.number ? floatingIn(token, Scalar::Float64) : token.parts;
  const auto [parts, misfit] = convertToken(code_, from, token.type, type, rounding, overflow);
  raise(misfit, fmt::format("overflow: a result does not fit {}", toText(type)));
  return Token::of(type, parts);
}

Token evaluate(Arithmetic& arithmetic, const Formula& formula, std::span<const Token> variables,
               const std::array<lanes::Value, 4>& positions) {
  if (formula.usesPositions()) arithmetic.computeInFloat64();
  const Token unused = Token::of(0);
  std::vector<Token> tokens;
  tokens.reserve(formula.terms.size());
  for (const Term& term : formula.terms) {
    const auto arg = [&](int i) -> const Token& { return i < arity(term.op) ? tokens[term.args[i]] : unused; };
    try {
      tokens.push_back(term.op == Op::Number     ? Token::of(term.number)
                       : term.op == Op::Variable ? variables[term.args[0]]
                       : term.op == Op::Position ? Token::of(kFloat32, {positions[term.args[0]]})
                                                 : arithmetic.apply(term.op, arg(0), arg(1), arg(2)));
    } catch (const Error& error) {
      formula.fail(term.column, error.diagnostics()[0].message, error.diagnostics()[0].notes);
    }
  }
  return tokens.back();
}

}  // namespace mdsdf::expr
