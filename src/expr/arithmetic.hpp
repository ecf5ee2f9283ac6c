// The language's rules for types, applied while one star's arithmetic is written as code.
#pragma once

#include <span>

#include "expr/formula.hpp"
#include "expr/token.hpp"

namespace mdsdf::expr {

class Arithmetic {
 public:
  /// Run failures get `blame`'s place, and its message before their own.
  explicit Arithmetic(lanes::Code& code, Diagnostic blame = {}) : code_(code), blame_(std::move(blame)) {}

  lanes::Code& code() { return code_; }

  /// From now on, every floating result is at least as precise as `type`.
  void widenTo(Type type) { isDouble_ |= type.isDouble(); }
  /// From now on, nothing is rounded to float32 and no integer overflows, until `settle`.
  void computeInFloat64() { inFloat64_ = true; }

  /// The token at `at` of `view`, with its type.
  Token constant(const View& view, const Index& at);

  /// Throws an Error that has no place if the operands' types do not suit `op`.
  Token apply(Op op, const Token& a, const Token& b = Token::of(0), const Token& c = Token::of(0));

  /// `token` as `type`, rounded to it. Its faults now fail the run.
  Token settle(const Token& token, Type type, kernels::Rounding rounding = kernels::Rounding::Nearest,
               kernels::Overflow overflow = kernels::Overflow::Fail);

 private:
  using Value = lanes::Value;

  Token fold(Op op, const Token& a, const Token& b, const Token& c) const;
  Token compute(Op op, const Token& a, const Token& b);
  Token where(const Token& condition, const Token& a, const Token& b);
  Token logical(Op op, const Token& a, const Token& b);
  Token compare(Op op, const Token& a, const Token& b);
  std::optional<Token> simplePower(const Token& base, const Token& exponent);
  Token floating(Op op, const Token& a, const Token& b);

  // Integers and fixed point, in exact.cpp.
  Token exact(Op op, const Token& a, const Token& b);
  Token exactArithmetic(Op op, const Token& a, const Token& b);
  Token exactModulo(const Token& a, const Token& b);
  Token exactRounding(Op op, const Token& a);
  /// Both in lanes of one type and scale, as the type and bounds that hold either.
  std::pair<Token, Token> aligned(const Token& a, const Token& b);
  Scalar exactLane(const Token& a, const Token& b, Int128 size) const;
  Value exactIn(const Token& token, Scalar lane, int fractionBits);

  Type floatingType(const Token& a, const Token& b) const;
  Scalar laneOf(Type floating) const { return inFloat64_ ? Scalar::Float64 : realOf(floating).scalar; }
  lanes::Parts floatingIn(const Token& token, Scalar lane);
  /// 0 or 1, in floating lanes.
  Value truth(const Token& token);
  Token boolean(Value value);
  Value select(Value truth, Value a, Value b);
  Value either(Value a, Value b);
  void raise(Value flag, std::string_view problem);

  lanes::Code& code_;
  Diagnostic blame_;
  bool isDouble_ = false, inFloat64_ = false;
};

/// Computes `formula` from its variables' tokens and the lanes of the positions.
Token evaluate(Arithmetic& arithmetic, const Formula& formula, std::span<const Token> variables,
               const std::array<lanes::Value, 4>& positions);

}  // namespace mdsdf::expr
