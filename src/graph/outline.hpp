// A graph with its params put in and its galaxies flattened, before any star is made.
#pragma once

#include <optional>

#include "graph/faults.hpp"
#include "star/registry.hpp"

namespace mdsdf {

/// One end of an arc.
struct Terminal {
  static constexpr int kUnknown = -1;  ///< A fault there is recorded already, or it lies outside a galaxy on its own.

  int star = kUnknown;
  std::string port;  ///< Empty where it is left out.
  Location where;
};

struct Outline {
  struct StarEntry {
    std::string name;
    Location where;
    const StarType* type = nullptr;
    Value settings;  ///< A map.
  };
  struct ArcEntry {
    Terminal from, to;
    std::shared_ptr<const Value> options;  ///< A map; null for a link of a chain.
    Location where;
  };

  std::string name, description;
  Location where;
  std::optional<Value> time, iterations, platform;
  std::vector<StarEntry> stars;
  std::vector<ArcEntry> arcs;
  std::vector<std::filesystem::path> files;
  bool lacksParams = false;  ///< It is a galaxy on its own, with params that have no values.
  bool hasAllStars = true;
  bool hasAllArcs = true;          ///< If not, an input without an arc is no news.
  std::optional<Location> inputs;  ///< Where the file has inputs, which only a graph that uses it can feed.
};

/// The keys of a graph file, and of an arc.
extern const std::vector<std::string> kGraphKeys, kArcKeys;

/// With `mayBeGalaxy`, a file that has `inputs` or `outputs` may leave its required params without values.
Outline outlineGraph(const std::filesystem::path& file, const std::vector<std::string>& overrides, bool mayBeGalaxy,
                     Faults& faults);

}  // namespace mdsdf
