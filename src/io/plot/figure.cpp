#include "io/plot/figure.hpp"

#include <algorithm>

#include "core/diagnostic.hpp"

namespace mdsdf::plot {
namespace {

constexpr int64_t kFewLines = 8, kMostLines = 64;

Scale::Kind kindOf(const std::optional<Interval>& positions) {
  return positions ? Scale::Kind::Linear : Scale::Kind::Whole;
}

}  // namespace

Figure::Figure(const std::vector<Shape>& extents, bool isComplex, FigureStyle style) : style_(std::move(style)) {
  Shape extent = kUnit;
  for (const Shape& own : extents)
    for (const Axis axis : kAxes) extent[axis] = std::max(extent[axis], own[axis]);
  chooseAxes(extent, std::ssize(extents));
  if (isComplex) addNote("magnitudes");

  shown_ = {{}, extent};
  for (const Axis axis : {Plane, Frame}) {
    if (axis == across_ || axis == down_ || extent[axis] == 1) continue;
    const int64_t at = axis == Frame ? style_.frame.value_or(extent[axis] - 1) : 0;
    shown_ = shown_.along(axis, at, at + 1);
    addNote(fmt::format("{} {} of 0..{}", kAxisNames[axis], at, extent[axis] - 1));
  }
  block_[across_] = ceilDiv(extent[across_], (isHeatMap_ ? 1 : 2) * style_.mostCells);
  if (isHeatMap_) block_[down_] = ceilDiv(extent[down_], style_.mostCells);
  if (isHeatMap_ && block_ != kUnit)
    addNote(fmt::format("means of {} \u00D7 {} tokens", block_[down_], block_[across_]));
  for (const Shape& own : extents) {
    const Box space = shown_.clipped({{}, own});
    digests_.emplace_back(space.empty() ? Box{} : space, block_);
  }

  if (style_.labels.x.empty() && !style_.x) style_.labels.x = kAxisNames[across_];
  if (style_.labels.y.empty() && !style_.y && isHeatMap_) style_.labels.y = kAxisNames[down_];
}

void Figure::chooseAxes(const Shape& extent, int64_t signals) {
  std::array axes{Col, Row, Plane, Frame};
  std::ranges::stable_partition(axes, [&](Axis axis) { return extent[axis] > 1; });
  std::tie(across_, down_) = std::pair(axes[0], axes[1]);
  const auto [fewer, more] = std::minmax(extent[across_], extent[down_]);
  const bool suitsLines = signals > 1 || fewer == 1 || (fewer <= kFewLines && more > 4 * fewer);
  isHeatMap_ = style_.kind == FigureStyle::Kind::HeatMap || (style_.kind == FigureStyle::Kind::Auto && !suitsLines);
  if (isHeatMap_ && signals > 1) throw Error(fmt::format("a heat map shows one input, not {}", signals));
  if (isHeatMap_ ? across_ == Row && down_ == Col : extent[across_] <= kFewLines && extent[down_] > extent[across_])
    std::swap(across_, down_);
  if (!isHeatMap_ && extent[down_] > kMostLines / signals) {
    throw Error({},
                fmt::format("{} inputs of the shape {} make more lines than the limit of {}", signals, toText(extent),
                            kMostLines),
                {"hint: plot one input as a heat map, or Crop them first"});
  }
}

void Figure::addNote(const std::string& note) { style_.labels.note += (style_.labels.note.empty() ? "" : ", ") + note; }

double Figure::position(Axis axis, double index) const {
  const std::optional<Interval>& ends = axis == across_ ? style_.x : style_.y;
  return ends ? std::lerp(ends->low, ends->high, index / std::max<double>(shown_.hi[axis] - 1, 1)) : index;
}

// It passes through the least and the greatest token of each block, so no peak is lost.
Series Figure::line(const Digest& digest, int64_t index) const {
  Series series;
  for (int64_t cell = 0; cell < digest.cells()[across_]; ++cell) {
    const int64_t first = cell * block_[across_], last = std::min(first + block_[across_], shown_.hi[across_]) - 1;
    auto [from, to] = digest[with(with({}, down_, index), across_, cell)].range;
    if (cell > 0 && std::abs(series.points.back().y - to) < std::abs(series.points.back().y - from))
      std::swap(from, to);
    series.points.push_back({position(across_, first), from});
    if (last > first) series.points.push_back({position(across_, last), to});
  }
  return series;
}

LineChart Figure::lines() const {
  LineChart chart{style_.labels, {}, style_.range, kindOf(style_.x)};
  if (style_.isLog) chart.yKind = Scale::Kind::Log;
  chart.width = style_.width;
  chart.height = style_.height;
  for (size_t signal = 0; signal < digests_.size(); ++signal) {
    for (int64_t index = 0; index < digests_[signal].cells()[down_]; ++index) {
      std::string name = digests_.size() > 1 ? fmt::format("input {}", signal + 1) : "";
      if (shown_.hi[down_] > 1) name += fmt::format("{}{} {}", name.empty() ? "" : ", ", kAxisNames[down_], index);
      if (chart.series.size() < style_.names.size()) name = style_.names[chart.series.size()];
      chart.series.push_back(line(digests_[signal], index));
      chart.series.back().name = name;
    }
  }
  return chart;
}

HeatMap Figure::heatMap() const {
  const Digest& digest = digests_[0];
  const auto edges = [&](Axis axis) {
    return Interval{position(axis, -0.5), position(axis, static_cast<double>(shown_.hi[axis]) - 0.5)};
  };
  HeatMap map{.labels = style_.labels,
              .cells = Array(kFloat64, {digest.cells()[down_], digest.cells()[across_], 1, 1}),
              .x = edges(across_),
              .y = edges(down_),
              .aspect = static_cast<double>(shown_.hi[across_]) / static_cast<double>(shown_.hi[down_]),
              .range = style_.range,
              .xKind = kindOf(style_.x),
              .yKind = kindOf(style_.y),
              .colourKind = style_.isLog ? Scale::Kind::Log : Scale::Kind::Linear,
              .colormap = style_.colormap,
              .width = style_.width};
  forEachIndex({{}, map.cells.shape()}, [&](const Index& at) {
    *map.cells.view().at<double>(at) = digest[with(with({}, down_, at[Row]), across_, at[Col])].mean();
  });
  return map;
}

}  // namespace mdsdf::plot
