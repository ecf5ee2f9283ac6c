#include "io/plot/charts.hpp"

#include <cstring>
#include <utility>

#include "io/colormap.hpp"
#include "io/plot/markup.hpp"

namespace mdsdf::plot {
namespace {

// What a scale of this kind has to hold for `value`.
double shown(double value, Scale::Kind kind) { return kind == Scale::Kind::Log && value <= 0 ? NAN : value; }

void drawSeries(Svg& svg, const Series& series, const Scale& x, const Scale& y, std::string_view colour) {
  constexpr size_t kMostDots = 64, kFewPoints = 600;
  std::string steps;
  bool drawing = false;
  for (const Series::Point& point : series.points) {
    const double across = x(point.x), down = y(point.y);
    const bool joins = std::exchange(drawing, std::isfinite(down));
    if (!drawing) continue;
    // "h0" with round caps shows a point that has gaps on both sides.
    const char* step = !joins ? "M{:.1f} {:.1f}h0" : series.isStaircase ? "H{:.1f}V{:.1f}" : "L{:.1f} {:.1f}";
    steps += fmt::format(fmt::runtime(step), across, down);
    if (series.points.size() <= kMostDots)
      svg.dot(across, down, 3, colour, fmt::format("{:.10g}, {:.10g}", point.x, point.y));
  }
  if (steps.empty()) return;
  // Dense lines would hide each other.
  const std::string pen = series.points.size() <= kFewPoints ? R"(stroke-width="1.6")" : R"(stroke-opacity=".7")";
  svg.path(steps, colour, pen + R"( stroke-linejoin="round" stroke-linecap="round")");
}

struct LegendEntry {
  size_t series;
  double x, y;
};

// In rows below the chart, from its top left.
std::vector<LegendEntry> layOutLegend(const std::vector<Series>& series, double room) {
  std::vector<LegendEntry> entries;
  double x = 0, y = 8;
  for (size_t i = 0; i < series.size(); ++i) {
    if (series[i].name.empty()) continue;
    const double width = 44 + textWidth(series[i].name);
    if (x > 0 && x + width > room) std::tie(x, y) = std::pair(0, y + 18);
    entries.push_back({i, x, y});
    x += width;
  }
  return entries;
}

// `levels` maps values to 0..255.
std::string colouredUrl(const Array& cells, const Scale& levels, const io::Colormap& colours) {
  const auto layout = io::PictureLayout::plain(cells.shape()[Row], cells.shape()[Col], 4, 1);
  std::vector<std::byte> samples(layout.bytes());
  for (int64_t i = 0; i < cells.size(); ++i) {
    const double level = levels(cells.data<double>()[i]);
    if (!std::isfinite(level)) continue;
    std::memcpy(&samples[4 * i], colours[std::lround(std::clamp(level, 0.0, 255.0))].data(), 3);
    samples[4 * i + 3] = std::byte{255};
  }
  return pictureUrl(io::pngFormat(), layout, samples.data());
}

void drawColourBar(Svg& svg, const Rect& bar, const Scale& values, const io::Colormap& colours) {
  const Array ramp(kFloat64, {256, 1, 1, 1});
  for (int level = 0; level < ramp.size(); ++level) ramp.data<double>()[level] = level;
  svg.image(bar, colouredUrl(ramp, Scale({0, 255}, 255, 0), colours));
  svg.outline(bar, kFaintInk);
  for (const Scale::Tick& tick : values.ticks(32)) {
    const double at = values(tick.value);
    svg.line(bar.right(), at, bar.right() + 4, at, kFaintInk);
    svg.text(bar.right() + 7, at, tick.text, Svg::Anchor::Start, kFaintInk);
  }
}

// Bars that are too narrow to tell apart become one, so a chart's size does not grow with their number.
void drawLane(Svg& svg, const std::vector<GanttChart::Bar>& bars, const Scale& x, double top, double height) {
  constexpr double kNarrow = 3;
  for (size_t i = 0; i < bars.size();) {
    const size_t first = i;
    const GanttChart::Bar& bar = bars[i++];
    const double left = x(bar.start);
    double right = x(bar.end);
    for (; i < bars.size() && x(bars[i].start) < left + kNarrow && x(bars[i].end) < right + kNarrow; ++i)
      right = std::max(right, x(bars[i].end));
    const Rect rect{left, top, std::max(right - left, 1.0), height};
    svg.rect(rect, seriesColour(bar.colour), rect.width > 2 * kNarrow ? R"(stroke="white")" : "",
             bar.tip + (i - first > 1 ? fmt::format(", and {} more", i - first - 1) : ""));
    if (rect.width > textWidth(bar.text) + 2)
      svg.text(left + rect.width / 2, top + height / 2, bar.text, Svg::Anchor::Middle, "white",
               R"(font-size="11" pointer-events="none")");
  }
}

}  // namespace

std::string svgOf(const LineChart& chart) {
  Interval xs, ys;
  for (const Series& series : chart.series) {
    for (const Series::Point& point : series.points) {
      xs.include(point.x);
      ys.include(shown(point.y, chart.yKind));
    }
  }
  const Rect area{kLeftMargin, topMargin(chart.labels), chart.width, chart.height};
  const Scale x = Scale(xs, area.x, area.right(), chart.xKind).padded();
  const Scale tight(chart.range.value_or(ys), area.bottom(), area.y, chart.yKind);
  const Scale y = chart.range ? tight : tight.padded();
  const std::vector<LegendEntry> legend = layOutLegend(chart.series, area.width);
  const double below = area.bottom() + kBottomMargin;

  Svg svg(area.right() + kRightMargin, below + (legend.empty() ? 0 : legend.back().y + 14));
  drawXAxis(svg, area, x, true);
  drawYAxis(svg, area, y, true);
  svg.clip(area);
  for (size_t i = 0; i < chart.series.size(); ++i) drawSeries(svg, chart.series[i], x, y, seriesColour(i));
  svg.endClip();
  drawLabels(svg, area, chart.labels);
  for (const LegendEntry& entry : legend) {
    const double left = area.x + entry.x, middle = below + entry.y;
    svg.line(left, middle, left + 20, middle, seriesColour(entry.series), R"(stroke-width="3")");
    svg.text(left + 26, middle, chart.series[entry.series].name);
  }
  return std::move(svg).finish();
}

std::string svgOf(const HeatMap& map) {
  constexpr double kMostHeight = 440, kBarRoom = 80, kMostAspect = 4;
  Interval values;
  for (int64_t i = 0; i < map.cells.size(); ++i) values.include(shown(map.cells.data<double>()[i], map.colourKind));
  values = map.range.value_or(values);
  const bool keepsAspect = map.aspect <= kMostAspect && map.aspect >= 1 / kMostAspect;
  const double aspect = keepsAspect ? map.aspect : 5.0 / 3,
               width = std::min(map.width - kBarRoom, kMostHeight * aspect);
  const Rect area{kLeftMargin, topMargin(map.labels), width, width / aspect};
  const Rect bar{area.right() + 16, area.y, 16, area.height};
  const io::Colormap colours = io::colormapNamed(map.colormap);

  const double words = std::max(1.3 * textWidth(map.labels.title), textWidth(map.labels.note));
  Svg svg(std::max(bar.right() + 76, area.x + words), area.bottom() + kBottomMargin);
  svg.image(area, colouredUrl(map.cells, Scale(values, 0, 255, map.colourKind), colours));
  drawXAxis(svg, area, Scale(map.x, area.x, area.right(), map.xKind), false);
  drawYAxis(svg, area, Scale(map.y, area.y, area.bottom(), map.yKind), false);
  drawLabels(svg, area, map.labels);
  drawColourBar(svg, bar, Scale(values, bar.bottom(), bar.y, map.colourKind), colours);
  return std::move(svg).finish();
}

std::string svgOf(const GanttChart& chart) {
  constexpr double kLaneHeight = 24, kGap = 3, kWidth = 1040;
  Interval times{0, 0};
  double names = 0;
  for (const GanttChart::Lane& lane : chart.lanes) {
    names = std::max(names, textWidth(lane.name));
    for (const GanttChart::Bar& bar : lane.bars) times.include(bar.end);
  }
  const Rect area{names + 24, topMargin(chart.labels), std::max(kWidth - names - 24 - kRightMargin, kWidth / 2),
                  kLaneHeight * chart.lanes.size()};
  const Scale x({0, std::max(times.high, 1.0)}, area.x, area.right(), Scale::Kind::Whole);

  Svg svg(area.right() + kRightMargin, area.bottom() + kBottomMargin);
  drawXAxis(svg, area, x, true);
  double top = area.y;
  for (const GanttChart::Lane& lane : chart.lanes) {
    svg.text(area.x - 8, top + kLaneHeight / 2, lane.name, Svg::Anchor::End);
    drawLane(svg, lane.bars, x, top + kGap, kLaneHeight - 2 * kGap);
    top += kLaneHeight;
  }
  drawLabels(svg, area, chart.labels);
  return std::move(svg).finish();
}

}  // namespace mdsdf::plot
