#include <cmath>

#include "blocks/types.hpp"
#include "kernels/bits.hpp"
#include "kernels/convert.hpp"
#include "neural/trained.hpp"

namespace mdsdf::neural {
namespace {

class Binarize final : public Star {
 public:
  explicit Binarize(const Settings& settings)
      : levels_(settings, "levels", {1, settings["channels"].integer(1, kMaxChannels), 1, 1}) {
    inputs = {{"in", levels_.values().shape()}};
    outputs = {{"out", {1, kernels::wordsFor(levels_.values().size()), 1, 1}}};
  }

  Signature types(std::span<const Type> offered) const override {
    requireReal(offered[0]);
    const bool areIntegers = offered[0].isInteger() && leastTypeFor(levels_.values().view()).isInteger();
    return {{areIntegers ? kInt32 : kFloat64}, {kInt32}};
  }

  std::unique_ptr<Kernel> prepare(const Binding& binding) const override {
    return makeKernel([levels = kernels::converted(levels_.use().view(), binding.types.inputs[0])](const Call& call) {
      forEachRow(call.out[0].shape, [&](const Index& at) {
        kernels::packSigns(call.in[0].address(at), call.firings.shape()[Col], levels, call.out[0].at<uint32_t>(at));
      });
    });
  }

 private:
  Trained levels_;
};

const Registration kBinarize{{
    .name = "Binarize",
    .family = kFamily,
    .summary = "Compares each channel of a pixel with its own threshold, and packs the results as bits.",
    .ports = "`in` at [1, `channels`]; `out` at [1, ceil(`channels` / 32)], as int32",
    .settings = {{"channels", SettingKind::Integer, kRequired, "The tokens of a pixel, side by side in its row."},
                 {"levels", SettingKind::Matrix, kRequired, "One row, with a threshold for each channel."},
                 modelSetting()},
    .example = "{type: Binarize, channels: 3, levels: [0, 10, -5]}",
    .details = "Bit c % 32 of token c / 32 is set, for +1, where channel c exceeds its level. Spare bits are zero.",
    .make = make<Binarize>,
}};

}  // namespace
}  // namespace mdsdf::neural
