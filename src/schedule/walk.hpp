// Turns a schedule's tree into boxes of firings, in order. Running and listing both walk it this way.
#pragma once

#include <functional>

#include "model/needs.hpp"
#include "schedule/schedule.hpp"

namespace mdsdf {

class Walker {
 public:
  /// With `endless`, nodes go on past the end of the run.
  Walker(const Model& model, bool endless);
  virtual ~Walker() = default;

  void walk(const Step& step);
  /// The periods of a loop in which its members have firings. A Sweep's steps start at multiples of its length.
  Range periodsOf(const Step& loop) const;
  /// Some of a Sweep's steps.
  void walkSteps(const Step& sweep, Range periods);

 protected:
  /// In an unrolled Split the box may go past an end of the node's firings: see `forEachLap`.
  virtual void fire(int node, const Box& firings) = 0;
  /// Must have `walkPiece` called for each piece, on this walker or on others.
  virtual void share(const Step& split, Range periods);
  virtual void walkPrologue(const Step& weave) { play(weave, weave.prologue, 0); }

  /// Walks one piece of a Split that `parent` has come to.
  void walkPiece(const Walker& parent, const Step& split, Range periods, int64_t piece);

 private:
  Range rangeOf(const Step& loop, int node) const;
  void setRange(const Step& loop, int node, Range range);
  void play(const Step& weave, const std::vector<Step::Run>& runs, int64_t period);

  std::vector<Shape> extents_;
  std::vector<Box> boxes_;    // What the enclosing steps leave of each node.
  std::vector<Range> saved_;  // The ranges that enclosing loops have narrowed.
};

/// Cuts `box` where it goes past the ends of `extent`, and calls `visit(firings, lap)` for each piece with the firings
/// that it stands for. `lap` is -1 before the start, 0 inside and 1 past the end.
template <typename Visit>
void forEachLap(const Box& box, const Shape& extent, Visit&& visit) {
  for (const Axis axis : kAxes) {
    if (box.lo[axis] >= 0 && box.hi[axis] <= extent[axis]) continue;
    for (const int64_t lap : {-1, 0, 1}) {
      const Box piece = box.shifted(with({}, axis, -lap * extent[axis])).clipped({{}, extent});
      if (!piece.empty()) visit(piece, lap);
    }
    return;
  }
  visit(box, 0);
}

/// The firings of the prologues and of the first period after them, in order. `visit` gets the star's index in the
/// graph, a box of its firings, and whether that is in the prologue.
void listFirings(const Schedule& schedule, const std::function<void(int, const Box&, bool)>& visit);

}  // namespace mdsdf
