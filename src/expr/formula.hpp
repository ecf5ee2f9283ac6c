// An expression as users write it, before it has types.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "core/index.hpp"
#include "core/type.hpp"

namespace mdsdf::expr {

inline constexpr int kMaxDepth = 1000;

// clang-format off
enum class Op : std::uint8_t {
  Number, Variable, Position,
  Negate, Not, Abs, Sqrt, Exp, Log, Log2, Log10, Sin, Cos, Tan, Asin, Acos, Atan, Sinh, Cosh, Tanh,
  Floor, Ceil, Round, Sign, Real, Imag, Conj, Arg,
  Add, Subtract, Multiply, Divide, Modulo, Power, Less, LessEqual, Equal, NotEqual, And, Or, Atan2, Hypot, Min, Max,
  Where,
};
// clang-format on

constexpr int arity(Op op) { return op == Op::Where ? 3 : op >= Op::Add ? 2 : op >= Op::Negate ? 1 : 0; }

/// As users spell it.
std::string_view nameOf(Op op);

struct Term {
  Op op = Op::Number;
  std::array<int, 3> args{};  ///< Earlier terms; or a variable's index, or a position's axis.
  Complex128 number;
  size_t column = 0;  ///< Where it stands in the source, from 0.
};

/// Operands come before their users and the result is last, so no pass needs recursion.
struct Formula {
  std::string source;
  std::vector<Term> terms;
  std::vector<std::string> variables;  ///< In order of first use.

  bool usesPositions() const;
  /// Throws an Error that has no place, and points at `column` of the source.
  [[noreturn]] void fail(size_t column, std::string problem, std::vector<std::string> notes = {}) const;
};

Formula parse(std::string_view source);

}  // namespace mdsdf::expr
