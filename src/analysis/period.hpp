// The exact period of self-timed execution: the greatest ratio of ticks to iterations on any cycle of waits.
#pragma once

#include "analysis/execution.hpp"

namespace mdsdf::analysis {

/// It works on one regular iteration's firings, so the cost does not depend on how long a run takes to settle or to
/// repeat. It is made to be asked many times, and renews only the waits for buffers whose capacity has changed.
class PeriodSolver {
 public:
  explicit PeriodSolver(const Network& network);

  /// Cycles under `capacities`, the slowest first. That one is critical, or a deadlock, unless it is `tooSlow`: the
  /// search ends at the first such cycle. `known` is a cycle that exists under any capacities.
  std::vector<Cycle> slowestCycles(const Capacities& capacities, const Cycle& known, const PeriodTest& tooSlow);

  Cycle criticalCycle(const Capacities& capacities);

 private:
  static constexpr int kNone = -1;

  /// A wait of one firing.
  struct Edge {
    int firing = kNone;    ///< None if the firing before has waited for the same.
    int64_t distance = 0;  ///< In iterations back.
  };
  /// The wait that last delayed a firing.
  struct Cause {
    int firing = kNone;
    int wait = kNone;  ///< None for the star's own firing before.
  };
  struct Span {
    int star = 0, from = 0, to = 0;
  };

  void setCapacities(const Capacities& capacities);
  void setEdges(int star, int wait);
  void setOrder(const std::vector<Burst>& order);
  bool delayFirings(const Period& period);
  std::vector<Cycle> causeCycles();
  Cycle cycleThrough(int firing) const;
  int starOf(int firing) const;

  const Network& network_;
  Capacities capacities_;
  std::vector<int> firstFiring_;          ///< By star. The firings of an iteration are numbered across stars.
  std::vector<std::vector<Edge>> edges_;  ///< By star, then by its firing and wait.
  std::vector<Span> order_;
  Capacities orderedIn_;
  std::vector<Wide> ends_;  ///< In units of 1 / `Period::iterations` ticks.
  std::vector<Cause> causes_;
  std::vector<int> marks_;
};

}  // namespace mdsdf::analysis
