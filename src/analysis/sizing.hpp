// How little room the buffers need for a period.
#pragma once

#include "analysis/patience.hpp"
#include "analysis/period.hpp"

namespace mdsdf::analysis {

struct Sizing {
  Capacities capacities;
  Period period;
  int64_t tokens = 0, bytes = 0;  ///< In all.
};

struct Sizings {
  std::vector<Sizing> points;  ///< By rising total and falling period.
  /// Set if the search was cut short: every smaller total has been dealt with.
  std::optional<int64_t> stoppedAt;
};

/// Each total that achieves a shorter period than any smaller one. `unlimited` is the critical cycle with unlimited
/// room; its period must be positive.
Sizings tradeoff(const Network& network, const Cycle& unlimited, Patience& patience);

struct Goal {
  PeriodTest tooSlow;
  double period = 0;  ///< About where that starts to hold.
};

/// One point: the least total that meets `goal`. Some capacities must do so.
Sizings leastBuffers(const Network& network, const Cycle& unlimited, const Goal& goal, Patience& patience);

}  // namespace mdsdf::analysis
