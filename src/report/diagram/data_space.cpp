#include "report/diagram/data_space.hpp"

#include <algorithm>
#include <set>

#include "io/plot/svg.hpp"
#include "model/balance.hpp"
#include "model/topology.hpp"
#include "star/words.hpp"

namespace mdsdf {
namespace {

using plot::Rect;
using plot::Svg;

constexpr double kPanelWidth = 220, kPanelHeight = 160, kLargestToken = 34, kLeft = 16, kTop = 62, kGap = 28;
constexpr std::string_view kWriterTint = "#cfe5f5", kOtherTint = "#f2f8fc", kInitialTint = "#cbd2d9";

class SpaceDrawer {
 public:
  SpaceDrawer(const Model& model, const Graph::Arc& arc)
      : graph_(*model.graph), arc_(arc), writer_(writingPort(graph_, arc)), reader_(readingPort(graph_, arc)) {
    std::array axes = kAxes;
    std::ranges::stable_partition(axes, [&](Axis axis) {
      return writer_.rate[axis] != reader_.rate[axis] || arc.delay[axis] != 0 || margins(axis) > 0;
    });
    std::tie(down_, across_) = std::minmax(axes[0], axes[1]);
    if (down_ == Col) std::swap(down_, across_);
    for (const Axis axis : {down_, across_}) {
      const int64_t whole = model.repetitions[arc.from.star][axis] * writer_.rate[axis];
      span_[axis] = std::min(wantedSpan(axis), axis == model.time ? kMaxCount : whole);
      const double room = axis == down_ ? kPanelHeight : kPanelWidth;
      scale_[axis] = std::min(kLargestToken, room / static_cast<double>(span_[axis]));
    }
    if (const double square = std::min(scale_[down_], scale_[across_]); square >= kLeastSquare) scale_.fill(square);
  }

  std::string draw() {
    const Rect size = place({{}, span_});
    Svg svg(2 * kLeft + 2 * kPanelWidth + kGap, kTop + size.height + 34);
    svg.text(kLeft, 18, fmt::format("{} \u2192 {}", name(arc_.from.star), name(arc_.to.star)), Svg::Anchor::Start,
             plot::kInk, R"(font-size="14" font-weight="bold")");
    std::string note = fmt::format("{} \u00D7 {} tokens; {} runs down, {} across", span_[down_], span_[across_],
                                   kAxisNames[down_], kAxisNames[across_]);
    if (arc_.delay != Index{}) note += "; gray: the delay of " + toText(arc_.delay, 0);
    svg.text(kLeft, kTop + size.height + 18, note, Svg::Anchor::Start, plot::kFaintInk);

    drawPanel(svg, "written in blocks of " + toText(writer_.rate), {}, writer_.rate, plot::seriesColour(0));
    left_ += kPanelWidth + kGap;
    const bool hasWindow = margins(down_) + margins(across_) > 0;
    drawPanel(svg, "read in blocks of " + toText(reader_.rate) + (hasWindow ? ", in a window" : ""), arc_.delay,
              reader_.rate, plot::seriesColour(1));
    if (hasWindow) drawWindow(svg);
    return std::move(svg).finish();
  }

 private:
  static constexpr double kLeastPitch = 4, kLeastSquare = 10;

  std::string name(int star) const { return excerpt(graph_.stars[star].name); }
  int64_t margins(Axis axis) const { return reader_.before[axis] + reader_.after[axis]; }

  // Until the two patterns repeat, if that is soon, and far enough to hold a window or a delay.
  int64_t wantedSpan(Axis axis) const {
    constexpr int64_t kMostBlocks = 6, kLeastTokens = 4, kFar = kMaxCount / 8;
    const int64_t read = reader_.rate[axis], larger = std::max(writer_.rate[axis], read);
    const int64_t period = std::min(cappedLcm(writer_.rate[axis], read), cappedProduct(larger, kMostBlocks));
    const int64_t reach = std::min(margins(axis), kFar) + std::min(std::abs(arc_.delay[axis]), kFar);
    if (period > kFar) return larger;
    return roundUp(std::max(kLeastTokens, reach > 0 ? reach + 2 * read : 0), period);
  }

  Rect place(const Box& box) const {
    return {left_ + box.lo[across_] * scale_[across_], kTop + box.lo[down_] * scale_[down_],
            box.shape()[across_] * scale_[across_], box.shape()[down_] * scale_[down_]};
  }

  // Calls `visit(firing, rect)` for each block. Along an axis on which they are too fine to see, they are one.
  template <typename Visit>
  void forEachBlock(Shape rate, const Index& shift, Visit visit) const {
    Box firings{{}, kUnit};
    for (const Axis axis : {down_, across_}) {
      if (isTooFine(rate, axis)) rate[axis] = span_[axis];
      firings.lo[axis] = std::max<int64_t>(floorDiv(-shift[axis], rate[axis]), 0);
      firings.hi[axis] = firings.lo[axis] + ceilDiv(span_[axis], rate[axis]) + (shift[axis] != 0 ? 1 : 0);
    }
    forEachIndex(firings, [&](const Index& firing) {
      Box box{{}, kUnit};
      for (const Axis axis : {down_, across_})
        box = box.along(axis, firing[axis] * rate[axis] + shift[axis], (firing[axis] + 1) * rate[axis] + shift[axis]);
      if (box = box.clipped({{}, span_}); !box.empty()) visit(firing, place(box));
    });
  }

  bool isTooFine(const Shape& rate, Axis axis) const { return rate[axis] * scale_[axis] < kLeastPitch; }

  void drawPanel(Svg& svg, const std::string& heading, const Index& delay, const Shape& rate,
                 std::string_view colour) const {
    svg.text(left_, kTop - 14, heading, Svg::Anchor::Start, colour);
    svg.rect(place({{}, span_}), kInitialTint);
    forEachBlock(writer_.rate, delay, [&](const Index& firing, const Rect& rect) {
      svg.rect(rect, (firing[down_] + firing[across_]) % 2 == 0 ? kWriterTint : kOtherTint);
    });
    forEachBlock(kUnit, {}, [&](const Index&, const Rect& rect) { svg.outline(rect, "white"); });
    const bool showsAll = !isTooFine(rate, down_) && !isTooFine(rate, across_);
    forEachBlock(rate, {}, [&](const Index& firing, const Rect& rect) {
      svg.outline(rect, colour, std::min(rect.width, rect.height) > 12 ? R"(stroke-width="1.5")" : "");
      const std::string text = showsAll ? fmt::format("{},{}", firing[down_], firing[across_]) : "too fine to draw";
      if (rect.width > plot::textWidth(text) + 4 && rect.height > 14)
        svg.text(rect.x + rect.width / 2, rect.y + rect.height / 2, text, Svg::Anchor::Middle, plot::kInk,
                 R"(font-size="11")");
    });
  }

  // That of the first firing whose window starts within the space.
  void drawWindow(Svg& svg) const {
    Box block{{}, kUnit};
    for (const Axis axis : {down_, across_}) {
      const int64_t rate = reader_.rate[axis];
      const int64_t start = std::min(roundUp(reader_.before[axis], rate), (span_[axis] - 1) / rate * rate);
      block = block.along(axis, start, start + rate);
    }
    svg.rect(place(block.clipped({{}, span_})), plot::seriesColour(1), R"(fill-opacity=".35")");
    svg.outline(place(Box{block.lo - reader_.before, block.hi + reader_.after}.clipped({{}, span_})), plot::kInk,
                R"(stroke-width="2.5" stroke-dasharray="6 4")");
  }

  const Graph& graph_;
  const Graph::Arc& arc_;
  const Port &writer_, &reader_;
  Axis down_ = Row, across_ = Col;
  Shape span_ = kUnit;
  std::array<double, 4> scale_{};  // Pixels for a token.
  double left_ = kLeft;
};

}  // namespace

std::vector<int> arcsWorthDrawing(const Graph& graph, size_t most) {
  std::set<std::array<Index, 5>> looks;
  std::vector<std::pair<int, int>> ranked;
  for (int index = 0; index < std::ssize(graph.arcs); ++index) {
    const Graph::Arc& arc = graph.arcs[index];
    const Shape& written = writingPort(graph, arc).rate;
    const Port& reader = readingPort(graph, arc);
    if (!looks.insert({written, reader.rate, reader.before, reader.after, arc.delay}).second) continue;
    const bool differ = written != reader.rate,
               reaches = reader.before + reader.after != Index{} || arc.delay != Index{};
    const int interest =
        (differ ? 1 : 0) + (differ && written != kUnit && reader.rate != kUnit ? 2 : 0) + (reaches ? 2 : 0);
    ranked.emplace_back(-interest, index);
  }
  std::ranges::sort(ranked);
  std::vector<int> arcs;
  for (const auto& [dullness, arc] : ranked)
    if (arcs.size() < most && (dullness < 0 || arcs.empty())) arcs.push_back(arc);
  std::ranges::sort(arcs);
  return arcs;
}

std::string dataSpaceSvg(const Model& model, int arc) { return SpaceDrawer(model, model.graph->arcs[arc]).draw(); }

}  // namespace mdsdf
