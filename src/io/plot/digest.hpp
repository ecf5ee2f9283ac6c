// A space of tokens of any size, boiled down to as many cells as a figure can show.
#pragma once

#include <vector>

#include "core/view.hpp"
#include "io/plot/axes.hpp"

namespace mdsdf::plot {

class Digest {
 public:
  /// Of the finite tokens in one block; a complex token counts as its magnitude.
  struct Cell {
    Interval range;
    double sum = 0;
    int64_t count = 0;

    double mean() const { return count > 0 ? sum / static_cast<double>(count) : NAN; }
  };

  /// Cuts `space` into blocks of the shape `block`.
  Digest(const Box& space, const Shape& block);

  /// Takes float64 or complex128 tokens, the first of which is `at`. It ignores those outside its space.
  void add(const Index& at, const View& tokens);

  const Shape& cells() const { return cells_; }
  const Cell& operator[](const Index& cell) const { return values_[place(cell)]; }

 private:
  int64_t place(const Index& cell) const {
    return ((cell[Frame] * cells_[Plane] + cell[Plane]) * cells_[Row] + cell[Row]) * cells_[Col] + cell[Col];
  }

  Box space_;
  Shape block_, cells_{};
  std::vector<Cell> values_;
};

}  // namespace mdsdf::plot
