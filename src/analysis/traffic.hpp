// What crosses a link, firing by firing. Numbering each star's firings in their order reduces four axes to one.
#pragma once

#include "analysis/staircase.hpp"
#include "model/model.hpp"

namespace mdsdf::analysis {

struct Traffic {
  Staircase needed;     ///< By the reader's firing: how many of the writer's must have ended before it starts.
  Staircase claimed;    ///< By the writer's firing: the tokens that have entered the reader's backlog once it starts.
  Staircase freed;      ///< By the number of the reader's firings that have ended: the tokens that have left it.
  int64_t initial = 0;  ///< Tokens delayed along time.

  /// False where a delay pushes every token past an edge.
  bool flows() const { return freed.rise > 0; }
};

/// How many iterations at the start of a run the border makes irregular.
int64_t irregularIterations(const Model& model, const Link& link);

Traffic traffic(const Model& model, const Link& link);

/// The position of a star's `n`th firing: time is slowest, then C order of (frame, row, col, plane).
Index firingPosition(const Shape& repetitions, Axis time, int64_t n);

}  // namespace mdsdf::analysis
