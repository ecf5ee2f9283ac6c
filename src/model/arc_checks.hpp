// What can be checked of an arc only once its extent is known.
#pragma once

#include "model/lengths.hpp"
#include "model/model.hpp"

namespace mdsdf {

/// Throws for initial values that do not fit, delays and windows beyond their limit, and a `wrap` with no end to reach.
void checkArcs(const Graph& graph, const Topology& topology, const Lengths& lengths);

/// Warns of each delay that pushes all of an arc's tokens past the edge, and of each window along an axis of one token.
void warnOfMisplacedAxes(const Model& model);

}  // namespace mdsdf
