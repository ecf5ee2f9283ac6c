// What all charts have: scales, ticks, a title and labels.
#pragma once

#include <cmath>
#include <vector>

#include "io/plot/svg.hpp"

namespace mdsdf::plot {

struct Interval {
  double low = HUGE_VAL, high = -HUGE_VAL;

  /// Grows to hold `value`, if that is finite.
  void include(double value) {
    if (!std::isfinite(value)) return;
    low = std::min(low, value);
    high = std::max(high, value);
  }
};

struct Labels {
  std::string title, note, x, y;
};

/// Maps values to pixels.
class Scale {
 public:
  struct Tick {
    double value;
    std::string text;
  };
  enum class Kind { Linear, Whole, Log };  ///< Whole has ticks at whole numbers only.

  /// `values.low` goes to `from`. It may be the greater of the two; if they are equal or missing, they are widened.
  Scale(Interval values, double from, double to, Kind kind = Kind::Linear);

  /// Not finite for a value that this scale cannot show.
  double operator()(double value) const;
  /// Round values, at least `spacing` pixels apart.
  std::vector<Tick> ticks(double spacing) const;
  /// With a little room beyond both ends.
  Scale padded() const;

 private:
  double low_, high_;  // Logarithms on a Log scale.
  double from_, to_;
  Kind kind_;
};

/// The room that a chart leaves around its area.
inline constexpr double kLeftMargin = 76, kBottomMargin = 48, kRightMargin = 28;
double topMargin(const Labels& labels);

void drawLabels(Svg& svg, const Rect& area, const Labels& labels);
/// Ticks and their values below the area and to its left, with lines across it if `grid`.
void drawXAxis(Svg& svg, const Rect& area, const Scale& x, bool grid);
void drawYAxis(Svg& svg, const Rect& area, const Scale& y, bool grid);

}  // namespace mdsdf::plot
