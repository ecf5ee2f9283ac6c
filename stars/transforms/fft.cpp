#include "kernels/fft/fft.hpp"

#include "star/registry.hpp"

namespace mdsdf {
namespace {

class Fft final : public Star {
 public:
  explicit Fft(const Settings& settings) : inverse_(settings["inverse"].flag()) {
    inputs = {settings.input("in")};
    outputs = {{.name = "out"}};
    if (!settings.has("out")) return;
    size_ = settings["out"].rate();
    sizeGivenAt_ = settings["out"].where();
  }

  void deriveRates() override {
    const Shape& in = inputs[0].rate;
    Shape& out = outputs[0].rate;
    for (const Axis axis : kAxes) out[axis] = size_[axis] == kAll ? in[axis] : size_[axis];
    for (const Axis axis : kAxes)
      if (out[axis] < in[axis])
        throw Error(sizeGivenAt_,
                    fmt::format("'out' is {}, which is less than 'in', {}, on the {} axis", toText(out), toText(in),
                                kAxisNames[axis]),
                    {"hint: an FFT only pads; to keep part of a block, use Crop"});
  }

  Signature types(std::span<const Type> offered) const override {
    return {{floatingOf(offered[0])}, {complexOf(offered[0])}};
  }

  std::unique_ptr<Kernel> prepare(const Binding& binding) const override {
    return makeKernel([fft = kernels::BlockFft(binding.types.inputs[0], inputs[0].rate, outputs[0].rate, inverse_,
                                               binding.firings[Col] * outputs[0].rate[Col])](const Call& call) {
      fft.apply(call.in[0], call.out[0], call.scratch);
    });
  }

 private:
  bool inverse_;
  Shape size_{kAll, kAll, kAll, kAll};
  Location sizeGivenAt_;
};

const Registration kFft{{
    .name = "FFT",
    .family = "Transforms",
    .summary = "Zero-pads the block to `out` and takes its discrete Fourier transform on all its axes.",
    .ports = "in, at rate `in` -> out, at rate `out`",
    .settings = {{"in", SettingKind::Rate, kOptional,
                  "The block that it reads; `all` by default when time is `frame`."},
                 {"out", SettingKind::Rate, kOptional,
                  "The transform's size: never less than `in`, which the default and `all` stand for."},
                 {"inverse", SettingKind::Flag, "false", "Takes the inverse transform, which divides by the size."}},
    .example = "{type: FFT, in: [1, 16], out: [1, 128]}",
    .details = "As `numpy.fft.fftn`. The output is `complex64`, or `complex128` from double precision. Any size works; "
               "those with no prime factor above 7 are the fastest.",
    .make = make<Fft>,
}};

}  // namespace
}  // namespace mdsdf
