#include "blocks/blocks.hpp"
#include "blocks/types.hpp"
#include "kernels/reduce.hpp"
#include "neural/trained.hpp"

namespace mdsdf::neural {
namespace {

class MaxPool final : public Star {
 public:
  explicit MaxPool(const Settings& settings) : size_(settings["size"].shape()) {
    const int64_t channels = settings["channels"].integer(1, kMaxChannels);
    inputs = {{"in", with(size_, Col, cappedProduct(size_[Col], channels))}};
    outputs = {{"out", {1, channels, 1, 1}}};
  }

  Signature types(std::span<const Type> offered) const override {
    requireReal(offered[0]);
    return Star::types(offered);
  }

  std::unique_ptr<Kernel> prepare(const Binding&) const override {
    return makeKernel([size = size_, rate = inputs[0].rate, pixel = outputs[0].rate](const Call& call) {
      const View& in = call.in[0];
      const auto** starts = call.scratch.take<const std::byte*>(volume(size));
      // Pooling at every pixel of a row, and keeping those where a window starts, fills vectors for any channels.
      const int64_t count = in.shape[Col] - rate[Col] + pixel[Col];
      const View pooled =
          denseView(call.scratch.take<std::byte>(count * in.type.bytes() + kCacheLine), in.type, {1, count, 1, 1});
      forEachRow(call.firings.shape(), [&](const Index& firing) {
        size_t taken = 0;
        forEachIndex({{}, size}, [&](const Index& at) { starts[taken++] = in.address(firing * rate + at * pixel); });
        kernels::extremeAcross({in.type, {starts, taken}, count}, kernels::Extreme::Greatest, pooled.data);
        copyBlocks(in.type, with(kUnit, Col, call.firings.shape()[Col]), pixel, {pooled, rate},
                   Blocks(call.out[0], pixel).from(firing));
      });
    });
  }

 private:
  Shape size_;
};

const Registration kMaxPool{{
    .name = "MaxPool",
    .family = kFamily,
    .summary = "Keeps each channel's greatest token in a block of pixels.",
    .ports = "`in` holds `size` pixels; `out` at [1, `channels`]",
    .settings = {{"size", SettingKind::Shape, "[2, 2]", "The block, in pixels."},
                 {"channels", SettingKind::Integer, kRequired, "The tokens of a pixel, side by side in its row."}},
    .example = "{type: MaxPool, size: [2, 2], channels: 64}",
    .details = "Put it before a Binarize: the greatest token exceeds a level just when any of them does.",
    .make = make<MaxPool>,
}};

}  // namespace
}  // namespace mdsdf::neural
