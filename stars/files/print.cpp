#include <algorithm>
#include <iostream>

#include "core/array.hpp"
#include "io/table.hpp"
#include "kernels/copy.hpp"
#include "star/registry.hpp"

namespace mdsdf {
namespace {

constexpr int64_t kMostTokens = 10'000'000;

// The first corner of `extent` with at most `limit` tokens, found by halving the longest axis.
Shape cornerOf(Shape extent, int64_t limit) {
  while (cappedVolume(extent) > limit) {
    int64_t& longest = *std::ranges::max_element(extent);
    longest = std::max(longest / 2, limit / cappedVolume(with(extent, static_cast<Axis>(&longest - extent.data()), 1)));
  }
  return extent;
}

// It prints when the run ends, so that neither threads nor the strategy change the text.
class Printer final : public Kernel {
 public:
  Printer(std::string label, Type type, const Shape& extent, int64_t limit)
      : label_(std::move(label)), extent_(extent), kept_(type, cornerOf(extent, limit)) {}

  void fire(const Call& call) override {
    const Box box = call.firings.clipped({{}, kept_.shape()});
    if (!box.empty()) kernels::copy(call.in[0].sub({{}, box.shape()}), kept_.view().sub(box));
  }

  void finish() override {
    const Shape& shape = kept_.shape();
    std::vector<size_t> widths(shape[Col]);
    forEachIndex({{}, shape}, [&](const Index& at) { widths[at[Col]] = std::max(widths[at[Col]], textAt(at).size()); });
    std::string text = fmt::format("{}: {} {}", label_, toText(kept_.type()), toText(extent_));
    text += shape == extent_ ? "\n" : fmt::format(", of which the first {}\n", toText(shape));
    forEachRow(shape, [&](const Index& row) {
      if (row[Row] == 0) text += heading(row);
      for (int64_t col = 0; col < shape[Col]; ++col)
        text += fmt::format("  {:>{}}", textAt(with(row, Col, col)), widths[col]);
      text += '\n';
    });
    std::cout << text << std::flush;
  }

 private:
  std::string textAt(const Index& at) const {
    std::string text;
    io::appendToken(text, kept_.view(), at);
    return text;
  }

  std::string heading(const Index& at) const {
    std::string text;
    for (const Axis axis : {Frame, Plane})
      if (extent_[axis] > 1) text += fmt::format("{}{} {}", text.empty() ? "" : ", ", kAxisNames[axis], at[axis]);
    return text.empty() ? text : text + ":\n";
  }

  std::string label_;
  Shape extent_;
  Array kept_;
};

class Print final : public Star {
 public:
  explicit Print(const Settings& settings)
      : label_(settings.has("label") ? settings["label"].text() : settings.starName()),
        limit_(settings["limit"].integer(1, kMostTokens)) {
    inputs = {{"in"}};
    traits.hasEffects = true;
  }

  std::unique_ptr<Kernel> prepare(const Binding& binding) const override {
    return std::make_unique<Printer>(label_, binding.types.inputs[0], binding.inputExtents[0], limit_);
  }

 private:
  std::string label_;
  int64_t limit_;
};

const Registration kPrint{{
    .name = "Print",
    .family = "Files",
    .summary = "Shows tokens as matrices on standard output, when the run ends.",
    .ports = "in: [1, 1]",
    .settings = {{"label", SettingKind::Text, kOptional, "The heading; by default the star's name."},
                 {"limit", SettingKind::Integer, "1000",
                  "The most tokens to show. Of more, it shows the first corner."}},
    .example = "{type: Print, label: PSNR}",
    .details = "With `--json` it prints to standard error.",
    .make = make<Print>,
}};

}  // namespace
}  // namespace mdsdf
