#include "io/plot/axes.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace mdsdf::plot {
namespace {

constexpr double kTickLength = 4;

// The least of 1, 2 or 5 times a power of ten that is at least `least`.
double roundStep(double least) {
  const double decade = std::pow(10, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5})
    if (factor * decade >= least) return factor * decade;
  return 10 * decade;
}

std::vector<Scale::Tick> linearTicks(double low, double high, double step) {
  const double largest = std::max(std::abs(low), std::abs(high));
  const int digits = std::clamp(static_cast<int>(std::log10(largest / step)) + 2, 6, 16);
  // All ticks have the same power of ten, or none.
  const int power = largest >= 1e6 || largest < 1e-3 ? static_cast<int>(std::floor(std::log10(largest))) : 0;
  std::vector<Scale::Tick> ticks;
  const double first = std::ceil(low / step - 1e-9);
  for (int i = 0; first + i <= high / step + 1e-9; ++i) {
    const double value = (first + i) * step + 0.0;  // The sum is never -0.
    ticks.push_back({value, fmt::format("{:.{}g}{}", value / std::pow(10, power), digits,
                                        power == 0 || value == 0 ? "" : fmt::format("e{}", power))});
  }
  return ticks;
}

}  // namespace

Scale::Scale(Interval values, double from, double to, Kind kind) : from_(from), to_(to), kind_(kind) {
  // Differences of such values neither overflow nor vanish.
  constexpr double kLargest = 1e307, kLeastSpan = 1e-300, kLeastRelativeSpan = 1e-12;
  if (kind == Kind::Log) values = {std::log10(values.low), std::log10(values.high)};
  if (!std::isfinite(values.low) || !std::isfinite(values.high)) values = {0, 1};
  low_ = std::clamp(values.low, -kLargest, kLargest);
  high_ = std::clamp(values.high, -kLargest, kLargest);
  if (std::abs(high_ - low_) > std::max(kLeastSpan, kLeastRelativeSpan * std::abs(low_))) return;
  const double room =
      kind == Kind::Linear && std::abs(low_) > kLeastSpan ? 0.1 * std::abs(low_) : std::max(1.0, 1e-6 * std::abs(low_));
  low_ -= room;
  high_ += room;
}

double Scale::operator()(double value) const {
  constexpr double kFarOutside = 100;
  if (kind_ == Kind::Log) value = std::log10(value);
  if (!std::isfinite(value)) return NAN;
  return std::lerp(from_, to_, std::clamp((value - low_) / (high_ - low_), -kFarOutside, kFarOutside));
}

std::vector<Scale::Tick> Scale::ticks(double spacing) const {
  const auto [low, high] = std::minmax(low_, high_);
  const double count = std::max(std::abs(to_ - from_) / spacing, 1.0), step = roundStep((high - low) / count);
  if (kind_ != Kind::Log) return linearTicks(low, high, kind_ == Kind::Whole ? std::max(step, 1.0) : step);
  if (high - low < 1) {
    const double least = std::pow(10, low), most = std::min(std::pow(10, high), 1e308);
    return most > least ? linearTicks(least, most, roundStep((most - least) / count)) : std::vector<Tick>{};
  }
  std::vector<Tick> ticks;
  for (const Tick& decade : linearTicks(std::floor(low), high, std::max(step, 1.0))) {
    for (const double factor : {1, 2, 5}) {
      const double value = factor * std::pow(10, decade.value), at = std::log10(value);
      if ((factor == 1 || high - low < 2.5) && at >= low && at <= high)
        ticks.push_back({value, fmt::format("{:g}", value)});
    }
  }
  return ticks;
}

Scale Scale::padded() const {
  Scale wider = *this;
  const double room = 0.04 * (high_ - low_);
  wider.low_ -= room;
  wider.high_ += room;
  return wider;
}

double topMargin(const Labels& labels) { return 16 + (labels.title.empty() ? 0 : 22) + (labels.note.empty() ? 0 : 16); }

void drawLabels(Svg& svg, const Rect& area, const Labels& labels) {
  using enum Svg::Anchor;
  svg.text(area.x, 18, labels.title, Start, kInk, R"(font-size="15" font-weight="bold")");
  svg.text(area.x, topMargin(labels) - 14, labels.note, Start, kFaintInk);
  svg.text(area.x + area.width / 2, area.bottom() + 35, labels.x, Middle);
  svg.text(-area.y - area.height / 2, 14, labels.y, Middle, kInk, "transform=\"rotate(-90)\"");
  svg.outline(area, kFaintInk);
}

void drawXAxis(Svg& svg, const Rect& area, const Scale& x, bool grid) {
  for (const Scale::Tick& tick : x.ticks(64)) {
    const double at = x(tick.value);
    if (grid) svg.line(at, area.y, at, area.bottom(), kRule);
    svg.line(at, area.bottom(), at, area.bottom() + kTickLength, kFaintInk);
    svg.text(at, area.bottom() + 14, tick.text, Svg::Anchor::Middle, kFaintInk);
  }
}

void drawYAxis(Svg& svg, const Rect& area, const Scale& y, bool grid) {
  for (const Scale::Tick& tick : y.ticks(32)) {
    const double at = y(tick.value);
    if (grid) svg.line(area.x, at, area.right(), at, kRule);
    svg.line(area.x - kTickLength, at, area.x, at, kFaintInk);
    svg.text(area.x - 7, at, tick.text, Svg::Anchor::End, kFaintInk);
  }
}

}  // namespace mdsdf::plot
