// From a graph file to a Graph.
#pragma once

#include "graph/graph.hpp"

namespace mdsdf {

/// Reads a YAML or SDF3 file. `overrides` are the NAME=VALUE texts of `--set`.
/// Throws an Error that holds all the independent faults that it finds.
Graph loadGraph(const std::filesystem::path& file, const std::vector<std::string>& overrides = {});

}  // namespace mdsdf
