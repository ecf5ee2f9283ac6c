#include "sources/tiles.hpp"
#include "star/registry.hpp"
#include "star/token_formula.hpp"

namespace mdsdf {
namespace {

class Const final : public PointwiseStar {
 public:
  explicit Const(const Settings& settings) {
    const Setting value = settings["value"];
    const Array given = value.matrix();
    Type type = given.type();
    const bool writtenOut = value.isList() || (given.size() == 1 && type.isDouble());
    if (writtenOut) type = type.isComplex() ? kComplex64 : kFloat32;
    block_ = fitted(given.view(), settings.has("dtype") ? settings["dtype"].type() : type, value);
    outputs = {{"out", block_.shape()}};
  }

  bool hasFormula() const override { return block_.size() == 1; }
  std::unique_ptr<Kernel> prepare(const Binding&) const override { return tilingKernel(block_, block_.shape()); }

 private:
  expr::Token compute(Firing& firing, std::span<const expr::Token>) const override {
    return firing.constant(block_.view(), {});
  }

  Array block_;
};

const Registration kConst{{
    .name = "Const",
    .family = "Sources",
    .summary = "Writes a number or a matrix.",
    .ports = "`out`, at the shape of `value`",
    .settings = {{"value", SettingKind::Matrix, kRequired, "What each firing writes."},
                 {"dtype", SettingKind::Type, kOptional,
                  "The tokens' type: by default `float32`, `complex64`, or that of the file."}},
    .example = "{type: Const, value: [[1, 2], [3, 4]]}",
    .details = "An integer or fixed-point `dtype` rounds to nearest, and a value that does not fit it is an error.",
    .make = make<Const>,
}};

}  // namespace
}  // namespace mdsdf
