// Design-space exploration: all that `mdsdf explore` tells.
#pragma once

#include "analysis/execution.hpp"
#include "analysis/front.hpp"
#include "analysis/patience.hpp"

namespace mdsdf::analysis {

struct ExplorationOptions {
  Approach approach = Approach::Explore;
  uint64_t seed = 0;
  double effort = 1;             ///< Scales the length of a heuristic search.
  int64_t listedIterations = 0;  ///< Those whose firings `Exploration::firings` lists.
};

/// A design, by name.
struct Mapping {
  struct Buffer {
    BufferName name;
    int64_t tokens = 0, bytes = 0;
    std::string memory;  ///< "global", or the core whose scratchpad it is.
  };

  Score score;
  std::vector<std::pair<std::string, std::string>> stars;  ///< Each with its core.
  std::vector<Buffer> buffers;
  int sharedMulticasts = 0;
};

struct ApproachFront {
  Approach approach = Approach::Explore;
  std::vector<Mapping> designs;  ///< By cores, then by bytes.
  double hypervolume = 0;
  int64_t tried = 0;
  bool exhaustive = false;  ///< Every design was to be tried.
  bool complete = false;    ///< The search was not cut short.
};

struct Exploration {
  /// That of the approach asked for comes last, after any that it started from.
  std::vector<ApproachFront> fronts;
  int multicasts = 0;
  size_t fastest = 0;                ///< Among the designs of the last front.
  std::vector<TimedFiring> firings;  ///< Of that design.
};

/// `graph` comes from `settleRates`. It uses the threads that `withThreads` offers.
Exploration explore(const std::shared_ptr<const Graph>& graph, const Platform& platform,
                    const ExplorationOptions& options, Patience& patience);

}  // namespace mdsdf::analysis
