// Directed graphs on the vertices 0..n-1.
#pragma once

#include <vector>

namespace mdsdf {

/// The successors of each vertex.
using Digraph = std::vector<std::vector<int>>;

/// The strongly connected components in topological order, each with its vertices ascending. Where the edges leave a
/// choice, a component comes just before the first one that needs it, and those that nothing needs keep their order.
std::vector<std::vector<int>> strongComponents(const Digraph& successors);

}  // namespace mdsdf
