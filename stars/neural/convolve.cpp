// Banks of filters over pictures with many channels. A pixel's channels lie side by side in its row.
#include <cmath>
#include <utility>

#include "blocks/blocks.hpp"
#include "kernels/bits.hpp"
#include "kernels/convert.hpp"
#include "kernels/copy.hpp"
#include "kernels/matmul.hpp"
#include "neural/trained.hpp"

namespace mdsdf::neural {
namespace {

class FilterBank : public Star {
 public:
  void deriveRates() override {
    const Shape& in = inputs[0].rate;
    if (in[Col] % pixelTokens_ != 0 || in[Row] < shape_[Row] || in[Col] / pixelTokens_ < shape_[Col] || in[Plane] > 1 ||
        in[Frame] > 1)
      throw Error({},
                  fmt::format("a block of {} is not a picture of at least {} x {} pixels, each of {} tokens in a row",
                              toText(in), shape_[Row], shape_[Col], pixelTokens_),
                  {"hint: a Reshape with in: [1, 1, all] and out: [1, all] lays a pixel's planes side by side"});
    positions_ = {(in[Row] - shape_[Row]) / stride_[Row] + 1, (in[Col] / pixelTokens_ - shape_[Col]) / stride_[Col] + 1,
                  1, 1};
    outputs[0].rate = with(positions_, Col, cappedProduct(positions_[Col], shape_[Frame]));
  }

 protected:
  FilterBank(const Settings& settings, bool isPacked)
      : shape_(weightsShape(settings)),
        stride_(flatShape(settings["stride"])),
        pixelTokens_(isPacked ? kernels::wordsFor(shape_[Plane]) : shape_[Plane]),
        weights_(settings, "weights", shape_) {
    inputs = {settings.input("in")};
    outputs = {{"out"}};
  }

  /// The windows of a picture, as blocks.
  Blocks windowsOf(const View& picture) const { return {picture, with(stride_, Col, stride_[Col] * pixelTokens_)}; }

  Shape shape_;  ///< A window's rows and columns, the channels and the filters.
  Shape stride_, positions_{};
  int64_t pixelTokens_;
  Trained weights_;

 private:
  static Shape flatShape(const Setting& setting) {
    const Shape shape = setting.shape();
    if (shape[Plane] > 1 || shape[Frame] > 1 || std::max(shape[Row], shape[Col]) > kMaxChannels)
      setting.fail(fmt::format("must be [rows, cols], each at most {}", kMaxChannels));
    return shape;
  }

  static Shape weightsShape(const Settings& settings) {
    const Shape size = flatShape(settings["size"]);
    return {size[Row], size[Col], settings["channels"].integer(1, kMaxChannels),
            settings["filters"].integer(1, kMaxChannels)};
  }
};

/// Lays a band of windows out as the rows of a matrix, and multiplies it by the weights.
class Convolve final : public FilterBank {
 public:
  explicit Convolve(const Settings& settings) : FilterBank(settings, false) {
    const Array values = kernels::converted(weights_.values().view(), kFloat64);
    const int64_t taps = values.size() / shape_[Frame];
    for (int64_t filter = 0; filter < shape_[Frame]; ++filter) {
      double gain = 0;
      for (const double weight : std::span(values.data<double>() + filter * taps, taps)) {
        gain += std::abs(weight);
        isWhole_ = isWhole_ && weight == std::floor(weight);
      }
      gain_ = std::max(gain_, gain);
    }
  }

  Signature types(std::span<const Type> offered) const override {
    const Type type = offered[0];
    if (type.isFixed())
      throw Error({}, "fixed-point tokens are not supported", {"hint: Cast them to an integer or a floating type"});
    if (!type.isInteger() || !isWhole_) return {{floatingOf(type)}, {floatingOf(type)}};
    // Whole numbers are multiplied in the narrowest floating type that cannot round them.
    const double bound = std::ldexp(gain_, 8 * static_cast<int>(type.bytes()));
    if (bound > 0x1p53)
      throw Error({}, "the weights are too large for exact sums", {"hint: Cast the tokens to a floating type"});
    return {{bound <= 0x1p24 ? kFloat32 : kFloat64}, {kInt32}};
  }

  std::unique_ptr<Kernel> prepare(const Binding& binding) const override {
    const Type type = binding.types.inputs[0];
    const Array values = kernels::converted(weights_.use().view(), type);
    const Array matrix(type, {values.size() / shape_[Frame], shape_[Frame], 1, 1});
    const Index stride = with(stridesInCOrder(shape_, matrix.view().stride[Row]), Frame, type.bytes());
    copyBlocks(type, kUnit, shape_, {values.view(), kUnit}, {matrix.view().data, {}, stride});
    return makeKernel([this, matrix](const Call& call) {
      forEachIndex({{}, call.firings.shape()}, [&](const Index& firing) {
        filter(blockOf(call.in[0], inputs[0].rate, firing), matrix.view(),
               blockOf(call.out[0], outputs[0].rate, firing), call.scratch);
      });
    });
  }

 private:
  void filter(const View& in, const View& matrix, const View& out, Scratch& scratch) const {
    constexpr int64_t kBandPixels = 60;
    const Scratch::Scope scope(scratch);
    const int64_t taps = matrix.shape[Row], cols = positions_[Col], band = ceilDiv(kBandPixels, cols),
                  bytes = in.type.bytes();
    const Shape window{shape_[Row], shape_[Col] * pixelTokens_, 1, 1};
    std::byte* laidOut = scratch.take<std::byte>(band * cols * taps * bytes);
    std::byte* sums = scratch.take<std::byte>(band * out.shape[Col] * bytes);
    for (int64_t top = 0; top < positions_[Row]; top += band) {
      const int64_t rows = std::min(band, positions_[Row] - top);
      copyBlocks(in.type, with(positions_, Row, rows), window, windowsOf(in).from({top * stride_[Row]}),
                 {laidOut, {cols * taps * bytes, taps * bytes}, {window[Col] * bytes, bytes}});
      kernels::multiplyMatrices(denseView(laidOut, in.type, {rows * cols, taps, 1, 1}), matrix,
                                denseView(sums, in.type, {rows * cols, shape_[Frame], 1, 1}), scratch);
      const View target = out.sub(Box{{}, out.shape}.along(Row, top, top + rows));
      const View found = denseView(sums, in.type, target.shape);
      if (in.type == kFloat32 && out.type == kInt32)
        forEachRow(target.shape, [&](const Index& at) {
          kernels::storeWholeNumbers(found.at<float>(at), target.shape[Col], target.at<int32_t>(at));
        });
      else
        kernels::convert(found, target);
    }
  }

  double gain_ = 0;  ///< The greatest sum of a filter's magnitudes.
  bool isWhole_ = true;
};

class BinaryConvolve final : public FilterBank {
 public:
  explicit BinaryConvolve(const Settings& settings) : FilterBank(settings, true) {
    const Array& values = weights_.values();
    const bool areSigns = visitType(values.type(), [&]<typename T>(T) {
      int64_t signs = 0;
      for (const T weight : std::span(values.data<T>(), values.size()))
        signs += int{weight == T{1}} | int{-weight == T{1}};
      return signs == values.size();
    });
    if (!areSigns) settings["weights"].fail("must all be +1 or -1");
    if (values.size() / shape_[Frame] > INT32_MAX) settings["size"].fail("is too large for int32 sums");
  }

  Signature types(std::span<const Type> offered) const override {
    if (!offered[0].isInteger())
      throw Error({}, fmt::format("it takes packed signs, not {} tokens", toText(offered[0])),
                  {"hint: put a Binarize before it"});
    return {{kInt32}, {kInt32}};
  }

  std::unique_ptr<Kernel> prepare(const Binding&) const override {
    const kernels::SignFilters filters(kernels::converted(weights_.use().view(), kInt8).view());
    return makeKernel([this, filters](const Call& call) {
      // Windows of several firings share a batch, since a dense layer has only one in each.
      std::array<kernels::SignFilters::Job, 128> jobs;
      size_t count = 0;
      const View in = withoutSpareBits(call.in[0], call.scratch);
      forEachIndex({{}, call.firings.shape()}, [&](const Index& firing) {
        const Blocks windows = windowsOf(blockOf(in, inputs[0].rate, firing));
        for (int64_t row = 0; row < positions_[Row]; ++row) {
          auto* sums = call.out[0].at<int32_t>(firing * outputs[0].rate + Index{row});
          for (int64_t col = 0; col < positions_[Col]; ++col) {
            jobs[count++] = {windows.data + row * windows.step[Row] + col * windows.step[Col],
                             sums + col * shape_[Frame]};
            if (count == jobs.size()) filters.apply({jobs.data(), std::exchange(count, 0)}, in.stride[Row]);
          }
        }
      });
      filters.apply({jobs.data(), count}, in.stride[Row]);
    });
  }

 private:
  View withoutSpareBits(const View& in, Scratch& scratch) const {
    const int64_t used = shape_[Plane] % kernels::kWordBits, size = volume(in.shape);
    if (used == 0) return in;
    auto* words = scratch.take<uint32_t>(size);
    const View cleared = denseView(words, in.type, in.shape);
    kernels::copy(in, cleared);
    for (int64_t i = pixelTokens_ - 1; i < size; i += pixelTokens_) words[i] &= (1U << used) - 1;
    return cleared;
  }
};

std::vector<SettingSpec> bankSettings() {
  return {
      {"in", SettingKind::Rate, "all", "One picture."},
      {"size", SettingKind::Shape, "[1, 1]", "The window, in pixels. One that covers the picture makes a dense layer."},
      {"stride", SettingKind::Shape, "[1, 1]", "The pixels from one window to the next."},
      {"channels", SettingKind::Integer, kRequired, "The input's channels."},
      {"filters", SettingKind::Integer, kRequired, "The output's channels."},
      {"weights", SettingKind::Matrix, kRequired, "An array file of (filters, rows, cols, channels)."},
      modelSetting()};
}

const Registration kConvolve{{
    .name = "Convolve",
    .family = kFamily,
    .summary = "Correlates a picture of many channels with a bank of filters, wherever the window lies inside it.",
    .ports = "`in` is [rows, cols * `channels`]; `out` has `filters` tokens in a row for each place of the window",
    .settings = bankSettings(),
    .example = "{type: Convolve, size: [3, 3], channels: 3, filters: 16, weights: first.npy, model: random}",
    .details = "As in neural networks, the weights are not reversed. Whole weights on integer tokens give exact int32. "
               "To keep the picture's size, Pad it first.",
    .make = make<Convolve>,
}};

const Registration kBinaryConvolve{{
    .name = "BinaryConvolve",
    .family = kFamily,
    .summary = "Convolve for signs that Binarize has packed, and weights of +1 and -1.",
    .ports = "`in` is [rows, cols * ceil(`channels` / 32)]; `out` is as Convolve's, in int32",
    .settings = bankSettings(),
    .example = "{type: BinaryConvolve, size: [3, 3], channels: 64, filters: 64, weights: second.npy, model: random}",
    .details = "It counts the bits that differ, 512 at a time where the processor can.",
    .make = make<BinaryConvolve>,
}};

}  // namespace
}  // namespace mdsdf::neural
