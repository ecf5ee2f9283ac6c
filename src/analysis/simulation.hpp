// How a design executes: firings take turns at cores, and transfers at memories.
#pragma once

#include "analysis/design_space.hpp"
#include "analysis/execution.hpp"
#include "analysis/patience.hpp"

namespace mdsdf::analysis {

/// An iteration starts only when the one so many before it is complete.
inline constexpr int64_t kIterationsInFlight = 32;
/// If no state has recurred by the last of these, the period is the mean of the second half of them.
inline constexpr int64_t kMaxSimulatedIterations = 200;

struct Simulated {
  std::optional<Period> period;  ///< None if it deadlocks or is given up.
  bool deadlocks = false;
  int64_t work = 0;  ///< In proportion to the time that this took, but the same on every run.
};

/// Gives up when patience runs out, or when the first iterations are clearly slower than `ofInterest`.
Simulated simulate(const DesignSpace& space, const Design& design, const Patience& patience,
                   const Period& ofInterest = kDeadlock);

/// The firings of the first iterations of a design that does not deadlock, by start.
std::vector<TimedFiring> listFirings(const DesignSpace& space, const Design& design, int64_t iterations);

}  // namespace mdsdf::analysis
