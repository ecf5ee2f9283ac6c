// Charts, as SVG that stands alone or within a page.
#pragma once

#include <optional>

#include "core/array.hpp"
#include "io/plot/axes.hpp"

namespace mdsdf::plot {

inline constexpr double kUsualWidth = 680;

struct Series {
  struct Point {
    double x, y;  ///< A `y` that is not finite leaves a gap.

    bool operator==(const Point&) const = default;
  };

  std::string name;
  std::vector<Point> points;
  bool isStaircase = false;  ///< Each value holds until the next.
};

struct LineChart {
  Labels labels;
  std::vector<Series> series;
  std::optional<Interval> range;  ///< Of y; by default that of the points.
  Scale::Kind xKind = Scale::Kind::Linear, yKind = Scale::Kind::Linear;
  double width = kUsualWidth, height = 300;  ///< Of the area within the axes.
};
std::string svgOf(const LineChart& chart);

struct HeatMap {
  Labels labels;
  Array cells;                    ///< One plane of float64. Those that are not finite are left blank.
  Interval x, y;                  ///< At the outer edges of the cells, from the top left.
  double aspect = 1;              ///< Width over height, if the cells were square.
  std::optional<Interval> range;  ///< Of the colours; by default that of the cells.
  Scale::Kind xKind = Scale::Kind::Whole, yKind = Scale::Kind::Whole, colourKind = Scale::Kind::Linear;
  std::string colormap = "viridis";
  double width = kUsualWidth;  ///< The most for the cells and the colour bar.
};
std::string svgOf(const HeatMap& map);

struct GanttChart {
  struct Bar {
    double start, end;
    size_t colour;  ///< For `seriesColour`.
    std::string text, tip;
  };
  struct Lane {
    std::string name;
    std::vector<Bar> bars;  ///< By start.
  };

  Labels labels;
  std::vector<Lane> lanes;
};
std::string svgOf(const GanttChart& chart);

}  // namespace mdsdf::plot
