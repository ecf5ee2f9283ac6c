// Dependence: which tokens a box of firings reads.
#pragma once

#include "model/model.hpp"

namespace mdsdf {

/// The positions from `lo` up to, but not including, `hi`.
struct Range {
  int64_t lo = 0, hi = 0;
  bool empty() const { return lo >= hi; }
};

/// Where a window's positions fall in [0, extent) once the border is applied.
std::vector<Range> foldWindow(Border border, Range window, int64_t extent);

/// The tokens of `link`'s channel that its reader's `firings` read along `axis`, through window, border and delays, in
/// a run without end. Firings read the product of their ranges on the four axes. Only `wrap` gives two ranges.
std::vector<Range> needs(const Model& model, const Link& link, Axis axis, Range firings);

/// A bound on `needs` that is the same for every firing: firing f reads within tokens
/// [f * consumed - back, (f + 1) * consumed + ahead), where a firing of the writer covers `produced` of them.
struct Reach {
  int64_t produced, consumed, back, ahead;
};
Reach reach(const Model& model, const Link& link, Axis axis);

/// Whether the link's window wraps round a finite axis, with no delay along it. It would then see the same if its
/// writer went on past each end with the tokens from the other.
bool unrolls(const Model& model, const Link& link, Axis axis);
/// The reach with such a writer.
Reach unrolledReach(const Model& model, const Link& link, Axis axis);

}  // namespace mdsdf
