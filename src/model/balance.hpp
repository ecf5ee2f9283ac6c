// The balance equations.
#pragma once

#include <numeric>

#include "model/topology.hpp"

namespace mdsdf {

/// The least common multiple, or kMaxCount + 1 if it is larger than kMaxCount.
inline int64_t cappedLcm(int64_t a, int64_t b) { return cappedProduct(a / std::gcd(a, b), b); }

/// Each star's firings in one iteration: the least that balance every arc and cover each file on the finite axes.
std::vector<Shape> solveBalance(const Graph& graph, const Topology& topology);

}  // namespace mdsdf
