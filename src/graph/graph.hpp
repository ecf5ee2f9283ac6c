// A graph as users wrote it, with galaxies flattened. Every part knows where it was written.
#pragma once

#include <filesystem>

#include "core/array.hpp"
#include "core/value.hpp"
#include "star/star.hpp"

namespace mdsdf {

struct Endpoint {
  int star = 0, port = 0;
  friend bool operator==(const Endpoint&, const Endpoint&) = default;
};

struct Graph {
  struct Instance {
    std::string name;  ///< "outer/inner" inside a galaxy.
    std::string type;
    Location where;
    std::shared_ptr<Star> star;
  };
  struct Arc {
    Endpoint from, to;
    Index delay{};  ///< Never negative along time.
    Array initial;  ///< Empty for zeros.
    std::optional<int64_t> capacity;
    Location where;
  };

  std::string name, description;
  Location where;
  Axis time = Col;  ///< As given, or as the sources imply.
  std::optional<int64_t> iterations;
  std::vector<Instance> stars;  ///< In file order.
  std::vector<Arc> arcs;        ///< In file order. Each input has exactly one.
  std::optional<Value> platform;
  std::vector<std::filesystem::path> inputFiles;  ///< Every file that the graph is made from or reads.
  double ioSeconds = 0;                           ///< Spent opening its sources.
};

}  // namespace mdsdf
