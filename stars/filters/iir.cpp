#include "kernels/filter/iir.hpp"

#include "filters/taps.hpp"
#include "kernels/copy.hpp"
#include "star/registry.hpp"

namespace mdsdf {
namespace {

using kernels::IirSection;

std::vector<IirSection> readSecondOrderSections(const Setting& setting) {
  const Array sos = readCoefficients(setting);
  if (sos.shape() != Shape{sos.shape()[Row], 6, 1, 1})
    setting.fail(fmt::format("needs rows of b0, b1, b2, a0, a1, a2, but its shape is {}", toText(sos.shape())));
  const auto three = [&](int64_t row, int64_t col) {
    Array part(sos.type(), {1, 3, 1, 1});
    kernels::copy(sos.view().sub({{row, col, 0, 0}, {row + 1, col + 3, 1, 1}}), part.view());
    return part;
  };
  std::vector<IirSection> sections;
  sections.reserve(sos.shape()[Row]);
  for (int64_t row = 0; row < sos.shape()[Row]; ++row) sections.push_back({three(row, 0), three(row, 3)});
  return sections;
}

class Iir final : public Star {
 public:
  explicit Iir(const Settings& settings) {
    inputs = {{.name = "in"}};
    outputs = {{.name = "out"}};
    const bool cascade = settings.has("sos");
    if (cascade && (settings.has("a") || settings.has("b"))) settings["sos"].fail("takes the place of 'b' and 'a'");
    const Setting feedback = settings[cascade ? "sos" : "a"];
    if (cascade)
      sections_ = readSecondOrderSections(feedback);
    else
      sections_.push_back({readCoefficients(settings["b"]), readCoefficients(feedback)});
    for (auto& [b, a] : sections_) {
      if (valueAt(a.view(), {}) == 0.0) feedback.fail("has 0 for a[0], so it does not define the output");
      for (Array* coefficients : {&b, &a}) {
        if (settings.has("axis")) *coefficients = alongAxis(*coefficients, settings["axis"]);
        least_ = promote(least_, leastTypeFor(coefficients->view()));
        for (const Axis axis : kAxes) traits.carriesState[axis] |= coefficients->shape()[axis] > 1;
      }
    }
    const auto& spans = traits.carriesState;
    if (spans[Row] + spans[Plane] + spans[Frame] > 1)
      feedback.fail("and 'b' may span the columns and only one other axis");
    outer_ = spans[Frame] ? Frame : spans[Plane] ? Plane : Row;
  }

  Signature types(std::span<const Type> offered) const override {
    return {{offered[0]}, {promote(offered[0], least_)}};
  }

  std::unique_ptr<Kernel> prepare(const Binding& binding) const override {
    return makeKernel([iir = kernels::planIir(sections_, outer_, binding.types.outputs[0], binding.firings)](
                          const Call& call) { iir->apply(call.firings, call.in[0], call.out[0], call.scratch); });
  }

 private:
  std::vector<IirSection> sections_;
  Axis outer_;
  Type least_ = kFloat32;
};

const Registration kIir{{
    .name = "IIR",
    .family = "Filters",
    .summary = "Filters recursively, from rest: sum_k a[k] y[n - k] = sum_k b[k] x[n - k].",
    .ports = "in [1, 1] -> out [1, 1]",
    .settings = {{"b", SettingKind::Matrix, "1", "The input's coefficients."},
                 {"a", SettingKind::Matrix, kOptional, "The output's coefficients; needed unless `sos` is given."},
                 {"sos", SettingKind::Matrix, kOptional,
                  "Second-order sections in place of `b` and `a`: a row of b0, b1, b2, a0, a1, a2 for each."},
                 {"axis", SettingKind::Axis, kOptional, "Lays one row of coefficients along this axis."}},
    .example = "{type: IIR, b: [0.3], a: [1, -0.7]}",
    .details = "One row is `scipy.signal.lfilter` along each row, and `sos` is `sosfilt`; sections suit narrow filters "
               "of high order better. A matrix is a quarter-plane filter. Coefficients may span the columns and one "
               "other axis. They and the state are `float64`: only the output is rounded. Integer and fixed-point "
               "tokens give `float32`.",
    .make = make<Iir>,
}};

}  // namespace
}  // namespace mdsdf
