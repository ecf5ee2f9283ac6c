// How long a run lasts, and where each star and arc ends in time.
#pragma once

#include "model/topology.hpp"

namespace mdsdf {

struct Lengths {
  std::vector<int64_t> iterations;            ///< For each part.
  std::vector<Shape> firings;                 ///< For each star, over the whole run.
  std::vector<std::vector<Shape>> extents;    ///< For each output of each star.
  std::vector<std::optional<double>> speeds;  ///< For each star downstream of audio, its firings per second.
  int64_t paddedTokens = 0;
};

/// Whether a source starts its file again for ever, rather than being a stream.
bool repeatsFile(const Star& star, Axis time);

Lengths findLengths(const Graph& graph, const Topology& topology, const std::vector<Shape>& repetitions,
                    std::optional<int64_t> iterations);

}  // namespace mdsdf
