#include "files/file_stars.hpp"
#include "io/colormap.hpp"
#include "io/file.hpp"
#include "io/plot/figure.hpp"

namespace mdsdf {
namespace {

class PlotKernel final : public Kernel {
 public:
  PlotKernel(plot::Figure figure, io::StagedFile file) : figure_(std::move(figure)), file_(std::move(file)) {}

  void fire(const Call& call) override {
    for (size_t input = 0; input < call.in.size(); ++input) figure_.add(input, call.firings.lo, call.in[input]);
  }
  void finish() override { io::writeText(file_, figure_.svg()); }

 private:
  plot::Figure figure_;
  io::StagedFile file_;
};

std::optional<plot::Interval> intervalOf(const Setting& setting) {
  if (setting.is("auto")) return std::nullopt;
  const auto [first, last] = endsOf(setting, "[first, last]");
  return plot::Interval{first, last};
}

class Plot final : public FileSinkStar {
 public:
  explicit Plot(const Settings& settings) : FileSinkStar(settings) {
    if (io::extensionOf(path_.path) != ".svg") refuse("a plot's name must end in .svg");
    inputs.clear();
    traits.takesAnyInputs = true;
    traits.carriesState.fill(true);  // A mean depends on the order of its sum.

    const auto text = [&](const char* name) { return settings.has(name) ? settings[name].text() : ""; };
    style_.labels = {.title = text("title"), .x = text("xlabel"), .y = text("ylabel")};
    if (settings.has("legend")) {
      for (const Setting& name : settings["legend"].asList()) style_.names.push_back(name.text());
    }
    style_.kind = static_cast<plot::FigureStyle::Kind>(settings["kind"].choice());
    style_.x = intervalOf(settings["xrange"]);
    style_.y = intervalOf(settings["yrange"]);
    style_.range = intervalOf(settings["range"]);
    style_.isLog = settings["log"].flag();
    if (style_.isLog && style_.range && std::min(style_.range->low, style_.range->high) <= 0)
      settings["range"].fail("must be positive on a logarithmic scale");
    style_.colormap = io::colormapNames()[settings["colormap"].choice()];
  }

  Signature types(std::span<const Type> offered) const override {
    Signature signature;
    for (const Type type : offered) signature.inputs.push_back(type.isComplex() ? kComplex128 : kFloat64);
    return signature;
  }

  std::unique_ptr<Kernel> prepare(const Binding& binding) const override {
    const bool isComplex = std::ranges::any_of(binding.types.inputs, &Type::isComplex);
    return std::make_unique<PlotKernel>(plot::Figure(binding.inputExtents, isComplex, style_),
                                        stage(binding, path_.path));
  }

 private:
  plot::FigureStyle style_;
};

const Registration kPlot{{
    .name = "Plot",
    .family = "Files",
    .summary = "Draws signals as lines, or a matrix as a heat map with a colour bar, in an SVG file.",
    .ports = "any number of unnamed inputs: [1, 1]",
    .settings =
        {{"path", SettingKind::OutputPath, kRequired, "The file: .svg.", {".svg"}},
         {"kind", SettingKind::Choice, "auto", "What to draw.", {"auto", "lines", "heatmap"}},
         {"title", SettingKind::Text, kOptional, "The words above the plot."},
         {"xlabel", SettingKind::Text, kOptional, "The words below it; by default the name of the tokens' axis."},
         {"ylabel", SettingKind::Text, kOptional, "The words to its left."},
         {"legend", SettingKind::Other, kOptional, "A list of names for the lines, in the order of the arcs."},
         {"xrange", SettingKind::Other, "auto", "[first, last]: where the first and the last token lie across."},
         {"yrange", SettingKind::Other, "auto", "The same for the top and the bottom row of a heat map."},
         {"range", SettingKind::Other, "auto", "The values at the two ends of the upright axis or the colour bar."},
         {"log", SettingKind::Flag, "false", "Whether values are on a logarithmic scale."},
         {"colormap", SettingKind::Choice, "viridis", "The colours of a heat map.", io::colormapNames()}},
    .example = "{type: Plot, path: spectrum.svg, title: Spectrum, xlabel: Hz, xrange: [0, 24000], ylabel: dB}",
    .details =
        "It shows the whole run. `auto` draws lines for several inputs, and for up to 8 long rows; anything else "
        "is a heat map. Of more than two axes it shows the first plane of the last frame, and says so. Complex "
        "tokens show as magnitudes, and NaN or infinity as a gap. A long line keeps every peak, and a heat map "
        "of more than 600 tokens on a side shows the means of blocks, so the file stays small.",
    .make = make<Plot>,
}};

}  // namespace
}  // namespace mdsdf
