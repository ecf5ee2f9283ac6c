#include "kernels/convert.hpp"
#include "kernels/windows.hpp"
#include "sources/tiles.hpp"
#include "star/registry.hpp"

namespace mdsdf {
namespace {

class Taper final : public Star {
 public:
  explicit Taper(const Settings& settings)
      : kind_(static_cast<kernels::WindowKind>(settings["window"].choice())),
        periodic_(settings["periodic"].flag()),
        beta_(settings["beta"].number()),
        dtype_(settings["dtype"].type()) {
    outputs = {{"out", settings["out"].shape()}};
    if (!(beta_ >= 0 && beta_ <= kernels::kMaxKaiserBeta))
      settings["beta"].fail(fmt::format("must lie between 0 and {}", kernels::kMaxKaiserBeta));
    if (dtype_.isInteger())
      settings["dtype"].fail("must be floating or fixed point, since a window lies between 0 and 1");
  }

  Signature types(std::span<const Type>) const override { return {{}, {dtype_}}; }

  std::unique_ptr<Kernel> prepare(const Binding&) const override {
    const Shape shape = outputs[0].rate;
    std::array<std::vector<double>, 4> factors;
    for (const Axis axis : kAxes) factors[axis] = windowFunction(kind_, shape[axis], periodic_, beta_);
    const Array exact(kFloat64, shape), block(dtype_, shape);
    forEachIndex({{}, shape}, [&](const Index& at) {
      *exact.view().at<double>(at) =
          factors[Row][at[Row]] * factors[Col][at[Col]] * factors[Plane][at[Plane]] * factors[Frame][at[Frame]];
    });
    kernels::convert(exact.view(), block.view(), kernels::Rounding::Nearest, kernels::Overflow::Saturate);
    return tilingKernel(block, shape);
  }

 private:
  kernels::WindowKind kind_;
  bool periodic_;
  double beta_;
  Type dtype_;
};

const Registration kTaper{{
    .name = "Taper",
    .family = "Sources",
    .summary = "Writes a window function, to multiply blocks by.",
    .ports = "`out` at the rate `out`",
    .settings = {{"out", SettingKind::Shape, kRequired,
                  "The window's shape. On several axes it is the product of one window on each."},
                 {"window",
                  SettingKind::Choice,
                  "hann",
                  "The function.",
                  {kernels::kWindowNames.begin(), kernels::kWindowNames.end()}},
                 {"periodic", SettingKind::Flag, "true",
                  "A periodic window suits spectra; a symmetric one suits filters."},
                 {"beta", SettingKind::Number, "8.6", "The Kaiser window's shape."},
                 {"dtype", SettingKind::Type, "float32", "The tokens' type. Fixed point saturates."}},
    .example = "{type: Taper, window: hamming, out: 1024}",
    .details = "The values are those of `scipy.signal.get_window`.",
    .make = make<Taper>,
}};

}  // namespace
}  // namespace mdsdf
