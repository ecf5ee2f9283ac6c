// Storing an inner signal without editing the graph's file.
#pragma once

#include "graph/graph.hpp"

namespace mdsdf {

/// Adds a sink for `probe`, which is STAR[.PORT][=FILE]. It is of the type that declares the file's extension among the
/// choices of its output path. A probe on an input sees the tokens after the arc's delay.
void addProbe(Graph& graph, const std::string& probe);

}  // namespace mdsdf
