#include "pointwise/expression.hpp"

namespace mdsdf {
namespace {

class Expr final : public ExpressionStar {
 public:
  explicit Expr(const Settings& settings) : ExpressionStar(settings) {
    for (const std::string& variable : formula().variables) inputs.push_back({variable});
    outputs = {{"out"}};
  }
};

const Registration kExpr{{
    .name = "Expr",
    .family = "Pointwise",
    .summary = "Evaluates an expression on one token from each input.",
    .ports = "an input for each variable of `expr`, and `out`, all at [1, 1]",
    .settings = {{"expr", SettingKind::Expression, kRequired,
                  "Its variables are the inputs. It may use the token's `row`, `col`, `plane` and `frame`."},
                 {"dtype", SettingKind::Type, kOptional, "The output's type; by default, that of the expression."}},
    .example = "{type: Expr, expr: \"hypot(x, y) > 0.2\"}",
    .details = "An integer or fixed-point `dtype` rounds to nearest, and a result that does not fit it fails the run; "
               "use `Cast` to "
               "saturate or wrap. Nothing fails on the side of a `where` that is not taken.",
    .make = make<Expr>,
}};

}  // namespace
}  // namespace mdsdf
