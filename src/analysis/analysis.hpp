// Timing analysis of a graph under self-timed execution: all that `mdsdf analyze` tells.
#pragma once

#include "analysis/sizing.hpp"

namespace mdsdf::analysis {

struct AnalysisOptions {
  Buffering buffering = Buffering::Shared;
  bool tradeoff = false;
  std::optional<double> period;  ///< To find the least buffers for.
  int64_t listedIterations = 0;  ///< Those whose firings `Pace::firings` lists.
};

/// How the graph runs in the capacities that it states.
struct Pace {
  Period period;
  std::vector<std::string> criticalCycle;
  int64_t latency = 0;               ///< The tick at which the first iteration is complete.
  std::vector<TimedFiring> firings;  ///< By start.
};

struct Analysis {
  /// Missing only where the stated capacities deadlock and the user has asked for others.
  std::optional<Pace> pace;
  std::vector<BufferName> buffers;  ///< What the capacities below refer to.
  std::optional<Sizings> tradeoff, leastBuffers;
};

/// `graph` comes from `settleRates`.
Analysis analyze(const std::shared_ptr<const Graph>& graph, const AnalysisOptions& options, Patience& patience);

}  // namespace mdsdf::analysis
