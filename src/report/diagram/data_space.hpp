// An arc's tokens, cut into its writer's blocks and into its reader's, as in Chen and Lee's figure 4.
#pragma once

#include "model/model.hpp"

namespace mdsdf {

/// Up to `most` arcs, no two of which would look alike: first those whose rates differ, or that have delays or windows.
std::vector<int> arcsWorthDrawing(const Graph& graph, size_t most);

std::string dataSpaceSvg(const Model& model, int arc);

}  // namespace mdsdf
