#include "pointwise/expression.hpp"

namespace mdsdf {

ExpressionStar::ExpressionStar(const Settings& settings) {
  const Setting source = settings["expr"];
  const std::string text = source.expression();
  try {
    formula_ = expr::parse(text);
  } catch (const Error& error) {
    const Diagnostic& fault = error.diagnostics().front();
    source.fail("is faulty: " + fault.message, fault.notes);
  }
  if (settings.has("dtype")) dtype_ = settings["dtype"].type();
}

bool ExpressionStar::dependsOn(Axis axis) const {
  return std::ranges::any_of(
      formula_.terms, [&](const expr::Term& term) { return term.op == expr::Op::Position && term.args[0] == axis; });
}

expr::Token ExpressionStar::compute(Firing& firing, std::span<const expr::Token> in) const {
  if (dtype_) firing.widenTo(*dtype_);
  std::array<expr::lanes::Value, 4> positions{};
  for (const Axis axis : kAxes) positions[axis] = firing.position(axis);
  const expr::Token result = evaluate(firing, formula_, in, positions);
  // With no input for types to flow from, tokens have the default type.
  const Type type = dtype_.value_or(in.empty() ? floatingOf(result.type) : result.type);
  requireSameKind(result.type, type);
  return firing.settle(result, type);
}

void requireSameKind(Type from, Type to) {
  if (from.isComplex() && !to.isComplex())
    throw Error({}, fmt::format("complex tokens cannot become {}", toText(to)),
                {"hint: take real(), imag() or abs() in an Expr"});
}

}  // namespace mdsdf
