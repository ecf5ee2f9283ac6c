// The cores and memories that a graph is mapped onto.
#pragma once

#include <filesystem>
#include <limits>

#include "graph/graph.hpp"

namespace mdsdf::analysis {

struct Platform {
  struct Core {
    std::string name, type;
    int64_t scratchpad = 0;  ///< In bytes.
  };

  Location where;
  std::vector<Core> cores;
  int64_t memory = kMaxCount;  ///< Global, in bytes.
  /// In bytes per tick.
  double scratchpadBandwidth = std::numeric_limits<double>::infinity(), globalBandwidth = scratchpadBandwidth;
};

/// The platform in `file`, or if that is empty, the graph's own.
Platform loadPlatform(const Graph& graph, const std::filesystem::path& file);

}  // namespace mdsdf::analysis
