// What Expr and Generate share.
#pragma once

#include "star/positional.hpp"
#include "star/registry.hpp"
#include "star/token_formula.hpp"

namespace mdsdf {

/// Evaluates the setting `expr`, as the type `dtype` if that is given.
class ExpressionStar : public PointwiseStar, public Positional {
 public:
  bool dependsOn(Axis axis) const override;

 protected:
  explicit ExpressionStar(const Settings& settings);

  const expr::Formula& formula() const { return formula_; }
  expr::Token compute(Firing& firing, std::span<const expr::Token> in) const override;

 private:
  expr::Formula formula_;
  std::optional<Type> dtype_;
};

/// Throws if writing a token of type `from` as `to` would drop its imaginary part.
void requireSameKind(Type from, Type to);

}  // namespace mdsdf
