// Tokens as lines or as a heat map. Its memory and its file do not grow with their number.
#pragma once

#include "io/plot/charts.hpp"
#include "io/plot/digest.hpp"

namespace mdsdf::plot {

struct FigureStyle {
  enum class Kind { Auto, Lines, HeatMap };

  Kind kind = Kind::Auto;
  Labels labels;                   ///< An axis without a label is named after the tokens' axis.
  std::vector<std::string> names;  ///< Of the lines.
  std::optional<Interval> x, y;    ///< Where the first and the last token lie; by default, at their indices.
  std::optional<Interval> range;
  bool isLog = false;
  std::string colormap = "viridis";
  int64_t mostCells = 600;  ///< On each side of a heat map. A line has twice as many.
  double width = kUsualWidth;
  double height = 300;           ///< Of lines.
  std::optional<int64_t> frame;  ///< To show, where frames are not an axis of the figure; by default the last.
};

class Figure {
 public:
  /// One extent for each signal. Throws an Error if the style cannot show them.
  Figure(const std::vector<Shape>& extents, bool isComplex, FigureStyle style);

  /// Two axes at most: of any others, it shows the first plane of one frame.
  const Box& shown() const { return shown_; }
  /// As `Digest::add`.
  void add(size_t signal, const Index& at, const View& tokens) { digests_[signal].add(at, tokens); }
  std::string svg() const { return isHeatMap_ ? svgOf(heatMap()) : svgOf(lines()); }

 private:
  void chooseAxes(const Shape& extent, int64_t signals);
  void addNote(const std::string& note);
  double position(Axis axis, double index) const;
  Series line(const Digest& digest, int64_t index) const;
  LineChart lines() const;
  HeatMap heatMap() const;

  FigureStyle style_;
  Axis across_ = Col, down_ = Row;  // Lines follow each other along `down_`.
  bool isHeatMap_ = false;
  Box shown_;
  Shape block_ = kUnit;
  std::vector<Digest> digests_;
};

}  // namespace mdsdf::plot
