// Loading a file that may be a galaxy, to check it on its own.
#pragma once

#include "graph/graph.hpp"

namespace mdsdf {

/// As `loadGraph`, but a sound galaxy, which lacks only what the graph that uses it would give, yields nothing.
std::optional<Graph> loadGraphOrGalaxy(const std::filesystem::path& file, const std::vector<std::string>& overrides);

}  // namespace mdsdf
