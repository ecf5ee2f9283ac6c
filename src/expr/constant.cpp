#include "expr/constant.hpp"

#include <cmath>

#include "core/diagnostic.hpp"
#include "kernels/lanes/step.hpp"

namespace mdsdf::expr {
namespace {

// What real and complex numbers spell alike.
template <typename T>
T foldEither(Op op, T a, T b) {
  switch (op) {
    case Op::Negate: return T{} - a;
    case Op::Not: return a == T{};
    case Op::Abs: return std::abs(a);
    case Op::Sqrt: return std::sqrt(a);
    case Op::Exp: return std::exp(a);
    case Op::Log: return std::log(a);
    case Op::Log10: return std::log10(a);
    case Op::Sin: return std::sin(a);
    case Op::Cos: return std::cos(a);
    case Op::Tan: return std::tan(a);
    case Op::Real: return std::real(a);
    case Op::Imag: return std::imag(a);
    case Op::Arg: return std::arg(a);
    case Op::Add: return a + b;
    case Op::Subtract: return a - b;
    case Op::Multiply: return a * b;
    case Op::Divide: return a / b;
    case Op::Equal: return a == b;
    case Op::NotEqual: return a != b;
    case Op::And: return a != T{} && b != T{};
    case Op::Or: return a != T{} || b != T{};
    default: return std::pow(a, b);
  }
}

double foldReal(Op op, double a, double b) {
  switch (op) {
    case Op::Log2: return std::log2(a);
    case Op::Asin: return std::asin(a);
    case Op::Acos: return std::acos(a);
    case Op::Atan: return std::atan(a);
    case Op::Sinh: return std::sinh(a);
    case Op::Cosh: return std::cosh(a);
    case Op::Tanh: return std::tanh(a);
    case Op::Floor: return std::floor(a);
    case Op::Ceil: return std::ceil(a);
    case Op::Round: return std::floor(a) + (a - std::floor(a) >= 0.5 ? 1 : 0);
    case Op::Sign: return a > 0 ? 1 : a < 0 ? -1 : 0;
    case Op::Modulo: return kernels::lanes::modulo(a, b);
    case Op::Less: return a < b;
    case Op::LessEqual: return a <= b;
    case Op::Atan2: return std::atan2(a, b);
    case Op::Hypot: return std::hypot(a, b);
    case Op::Min: return std::isnan(b) ? b : std::min(a, b);
    case Op::Max: return std::isnan(b) ? b : std::max(a, b);
    default: return foldEither(op, a, b);
  }
}

}  // namespace

bool takesComplex(Op op) {
  return !(op == Op::Log2 || (op >= Op::Asin && op <= Op::Sign) || op == Op::Modulo || op == Op::Less ||
           op == Op::LessEqual || (op >= Op::Atan2 && op <= Op::Max));
}

Complex128 fold(Op op, const std::array<Complex128, 3>& args) {
  const auto [a, b, c] = args;
  if (op == Op::Where) return a != 0.0 ? b : c;
  if (op == Op::Conj) return {a.real(), 0 - a.imag()};
  if (a.imag() == 0 && b.imag() == 0) return foldReal(op, a.real(), b.real());
  // Multiplying keeps j ^ 2 real.
  if (op == Op::Power && b.imag() == 0 && std::abs(b.real()) <= 64 && b.real() == std::floor(b.real())) {
    Complex128 power = 1;
    for (int i = 0; i < std::abs(b.real()); ++i) power *= a;
    return b.real() < 0 ? 1.0 / power : power;
  }
  return foldEither(op, a, b);
}

Complex128 evaluateConstant(std::string_view source) {
  const Formula formula = parse(source);
  std::vector<Complex128> values;
  for (const Term& term : formula.terms) {
    if (term.op == Op::Variable)
      formula.fail(term.column, fmt::format("'{}' is not a number", formula.variables[term.args[0]]),
                   {"hint: a parameter is written with '$' before its name"});
    if (term.op == Op::Position)
      formula.fail(term.column, fmt::format("'{}' has no value outside an expr", kAxisNames[term.args[0]]));
    std::array<Complex128, 3> args{};
    for (int i = 0; i < arity(term.op); ++i) {
      args[i] = values[term.args[i]];
      if (args[i].imag() != 0 && !takesComplex(term.op))
        formula.fail(term.column, fmt::format("'{}' needs real numbers", nameOf(term.op)));
    }
    values.push_back(term.op == Op::Number ? term.number : fold(term.op, args));
  }
  return values.back();
}

}  // namespace mdsdf::expr
