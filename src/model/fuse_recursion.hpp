// The star that runs a fused loop's cells, and keeps its delayed tokens.
#pragma once

#include "kernels/lanes/recursion.hpp"
#include "model/fuse.hpp"
#include "model/fuse_cell.hpp"

namespace mdsdf {

/// An order of cells in which each comes after those that it reads: line after line, and cell after cell on each.
struct Scan {
  Axis along = Col, across = Row;
  Index direction = kUnit;  ///< 1 or -1.
  std::vector<kernels::lanes::Feedback> feedbacks;
};

class RecursionStar final : public FusedStar {
 public:
  /// A token of each cell in one of the star's ports.
  struct Stream {
    int codePort, port;
    bool isOutput;
    Index at;
  };
  struct MemberFiring {
    int instance;
    Index firing;
    Shape perCell;
  };

  RecursionStar(Scan scan, const Shape& cells, Axis time, CellCode general, CellCode inner);

  const Shape& cellsPerFiring() const { return cellsPerFiring_; }
  std::unique_ptr<Kernel> prepare(const Binding& binding) const override;
  void unfold(const Box& firings, const Visit& visit) const override;

  std::vector<Stream> streams;
  std::vector<MemberFiring> order;

 private:
  class Runner;

  /// Visits a sheet without streams for each place on the other two axes.
  void forEachSheet(const Box& firings, const std::function<void(kernels::lanes::Sheet&)>& visit) const;

  Scan scan_;
  Shape cells_, cellsPerFiring_ = kUnit;
  CellCode general_, inner_;
};

}  // namespace mdsdf
