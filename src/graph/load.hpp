// From a graph file to a Graph.
#pragma once

#include "graph/graph.hpp"

namespace mdsdf {

/// Reads a YAML or SDF3 file. `overrides` are the NAME=VALUE texts of `--set`.
/// Throws an Error that holds all the independent faults that it finds.
Graph loadGraph(const std::filesystem::path& file, const std::vector<std::string>& overrides = {});

/// A star to put in the place of the one named, which is then not made, so that its file need not exist.
struct StandIn {
  std::string name;
  std::shared_ptr<Star> star;
};
Graph loadGraphWith(const std::filesystem::path& file, const std::vector<std::string>& overrides,
                    const StandIn& standIn);

}  // namespace mdsdf
