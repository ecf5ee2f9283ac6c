// New designs to try: made afresh, or varied from a good one.
#pragma once

#include "analysis/front.hpp"

namespace mdsdf::analysis {

struct Proposal {
  std::optional<Design> design;  ///< None if its buffers could not be made to fit.
  int64_t work = 0;              ///< As that of a simulation.
};

/// Varies a member of `front`, or if `afresh` or there is none, starts from nothing. `seed` decides the rest.
Proposal propose(const DesignSpace& space, Approach approach, const Front& front, bool afresh, uint64_t seed);

}  // namespace mdsdf::analysis
