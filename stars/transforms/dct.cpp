#include "kernels/fft/dct.hpp"

#include "star/registry.hpp"

namespace mdsdf {
namespace {

class Dct final : public Star {
 public:
  explicit Dct(const Settings& settings) : inverse_(settings["inverse"].flag()) {
    inputs = {settings.input("in")};
    outputs = {{.name = "out"}};
  }

  void deriveRates() override { outputs[0].rate = inputs[0].rate; }

  Signature types(std::span<const Type> offered) const override {
    return {{floatingOf(offered[0])}, {floatingOf(offered[0])}};
  }

  std::unique_ptr<Kernel> prepare(const Binding& binding) const override {
    return makeKernel([dct = std::make_unique<kernels::BlockDct>(binding.types.inputs[0], inputs[0].rate, inverse_)](
                          const Call& call) { dct->apply(call.in[0], call.out[0], call.scratch); });
  }

 private:
  bool inverse_;
};

const Registration kDct{{
    .name = "DCT",
    .family = "Transforms",
    .summary = "Takes the orthonormal DCT-II of the block, on all its axes.",
    .ports = "in -> out, both at rate `in`",
    .settings = {{"in", SettingKind::Rate, kOptional, "The block; `all` by default when time is `frame`."},
                 {"inverse", SettingKind::Flag, "false", "Takes the inverse transform, the orthonormal DCT-III."}},
    .example = "{type: DCT, in: [8, 8]}",
    .details = "As `scipy.fft.dctn` with `norm=\"ortho\"`. Integer and fixed-point tokens give `float32`.",
    .make = make<Dct>,
}};

}  // namespace
}  // namespace mdsdf
