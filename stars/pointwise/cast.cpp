#include "pointwise/expression.hpp"

namespace mdsdf {
namespace {

class Cast final : public PointwiseStar {
 public:
  explicit Cast(const Settings& settings)
      : dtype_(settings["dtype"].type()),
        rounding_(static_cast<kernels::Rounding>(settings["rounding"].choice())),
        overflow_(static_cast<kernels::Overflow>(settings["overflow"].choice())) {
    inputs = {{"in"}};
    outputs = {{"out"}};
  }

 private:
  expr::Token compute(Firing& firing, std::span<const expr::Token> in) const override {
    requireSameKind(in[0].type, dtype_);
    return firing.settle(in[0], dtype_, rounding_, overflow_);
  }

  Type dtype_;
  kernels::Rounding rounding_;
  kernels::Overflow overflow_;
};

const Registration kCast{{
    .name = "Cast",
    .family = "Pointwise",
    .summary = "Changes the token's type.",
    .ports = "`in` and `out` at [1, 1]",
    .settings = {{"dtype", SettingKind::Type, kRequired, "The output's type."},
                 {"rounding",
                  SettingKind::Choice,
                  "nearest",
                  "To an integer or fixed point; `nearest` takes ties upward.",
                  {"nearest", "floor"}},
                 {"overflow",
                  SettingKind::Choice,
                  "saturate",
                  "What becomes of a value beyond an integer or fixed-point type.",
                  {"saturate", "wrap"}}},
    .example = "{type: Cast, dtype: fixed2.14, rounding: floor}",
    .details = "In an integer or fixed-point type NaN becomes 0, as does an infinity that wraps. Complex tokens must "
               "stay complex.",
    .make = make<Cast>,
}};

}  // namespace
}  // namespace mdsdf
