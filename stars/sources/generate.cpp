#include "expr/period.hpp"
#include "pointwise/expression.hpp"
#include "sources/tiles.hpp"

namespace mdsdf {
namespace {

class Generate final : public ExpressionStar {
 public:
  explicit Generate(const Settings& settings) : ExpressionStar(settings) {
    outputs = {{"out", settings["out"].shape()}};
    if (!formula().variables.empty()) {
      const std::string& name = formula().variables[0];
      settings["expr"].fail(fmt::format("uses '{}', but Generate has no inputs", name),
                            {"hint: the positions are row, col, plane and frame, and a parameter starts with '$'"});
    }
    // In single precision a tone's or taper's periods differ by far less than its tokens can show.
    const Type type = types({}).outputs[0];
    if (type.isFloating() && !type.isDouble()) period_ = periodAlongRow(formula(), kLongestPeriod);
  }

  bool hasFormula() const override { return !period_; }

  std::unique_ptr<Kernel> prepare(const Binding& binding) const override {
    std::unique_ptr<Kernel> kernel = ExpressionStar::prepare(binding);
    if (!period_) return kernel;
    const Array period(binding.types.outputs[0], {1, *period_, 1, 1});
    Scratch scratch;
    kernel->fire({{{}, kUnit}, {}, {&period.view(), 1}, scratch});
    return tilingKernel(period, outputs[0].rate);
  }

 private:
  static constexpr int64_t kLongestPeriod = 1 << 16;

  std::optional<int64_t> period_;
};

const Registration kGenerate{{
    .name = "Generate",
    .family = "Sources",
    .summary = "Evaluates an expression at each token's absolute position.",
    .ports = "`out` at the rate `out`",
    .settings = {{"expr", SettingKind::Expression, kRequired, "It may use `row`, `col`, `plane` and `frame`."},
                 {"out", SettingKind::Shape, "[1, 1]", "The block that a firing writes."},
                 {"dtype", SettingKind::Type, kOptional,
                  "The tokens' type: `float32` by default, or `complex64` if `expr` is complex."}},
    .example = "{type: Generate, out: 480, expr: \"sin(2 * pi * 1000 * col / 48000)\"}",
    .details = "It computes in `float64` and rounds once. A value that does not fit an integer or fixed-point `dtype` "
               "fails the run.",
    .make = make<Generate>,
}};

}  // namespace
}  // namespace mdsdf
