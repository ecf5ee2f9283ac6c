#include "kernels/histogram.hpp"

#include <cmath>

#include "blocks/blocks.hpp"
#include "blocks/types.hpp"

namespace mdsdf {
namespace {

class Histogram final : public Star {
 public:
  explicit Histogram(const Settings& settings) {
    const Setting range = settings["range"];
    if (!range.isList() || range.items().size() != 2) range.fail("must be [low, high]");
    range_ = {range.items()[0].number(), range.items()[1].number(), settings["bins"].integer(1, 1 << 30)};
    if (range_.low >= range_.high || !std::isnormal(range_.step()))
      range.fail("must be finite, and rise from low to high");
    inputs = {settings.input("in")};
    outputs = {{"out", {1, range_.count, 1, 1}}};
  }

  void deriveRates() override {
    if (cappedVolume(inputs[0].rate) > INT32_MAX)
      throw Error(fmt::format("the counts of a block of {} might overflow int32", toText(inputs[0].rate)));
  }

  Signature types(std::span<const Type> offered) const override {
    requireReal(offered[0]);
    return {{offered[0] == kUInt8 || offered[0] == kFloat32 ? offered[0] : kFloat64}, {kInt32}};
  }

  std::unique_ptr<Kernel> prepare(const Binding&) const override {
    return makeKernel([bins = kernels::Bins(range_), in = inputs[0].rate, out = outputs[0].rate](const Call& call) {
      forEachIndex({{}, call.firings.shape()}, [&](const Index& firing) {
        bins.count(blockOf(call.in[0], in, firing), call.out[0].at<int32_t>(firing * out), call.scratch);
      });
    });
  }

 private:
  kernels::Bins::Range range_{};
};

const Registration kHistogram{{
    .name = "Histogram",
    .family = "Statistics",
    .summary = "Counts a block's tokens in bins of equal width.",
    .ports = "`in` as set; `out` at [1, `bins`], as int32",
    .settings = {{"in", SettingKind::Rate, kOptional, kWholeByDefault},
                 {"bins", SettingKind::Integer, "256", "The number of bins."},
                 {"range", SettingKind::Other, "[0, 1]", "The lower edge of the first bin and the upper of the last."}},
    .example = "{type: Histogram, in: [64, 64], bins: 16, range: [0, 256]}",
    .details = "As in `numpy.histogram`, a bin holds its lower edge, and the last its upper edge too. Tokens outside "
               "the range, and NaN, are not counted.",
    .make = make<Histogram>,
}};

}  // namespace
}  // namespace mdsdf
