// How a graph's stars are joined.
#pragma once

#include "core/digraph.hpp"
#include "graph/graph.hpp"

namespace mdsdf {

struct Topology {
  explicit Topology(const Graph& graph);

  std::vector<std::vector<int>> arcsIn;   ///< For each star, the arc into each input.
  std::vector<std::vector<int>> arcsOut;  ///< For each star, the arcs that leave it.
  /// The strongly connected components, in topological order.
  std::vector<std::vector<int>> components;
  std::vector<int> componentOf;
  std::vector<bool> onLoop;
  /// The connected parts, in the order of their first stars.
  std::vector<int> partOf;
  int parts = 0;
};

inline const Port& writingPort(const Graph& graph, const Graph::Arc& arc) {
  return graph.stars[arc.from.star].star->outputs[arc.from.port];
}
inline const Port& readingPort(const Graph& graph, const Graph::Arc& arc) {
  return graph.stars[arc.to.star].star->inputs[arc.to.port];
}

/// Runs `step`, and gives its errors the star's name and place where they have none.
template <typename Step>
decltype(auto) onBehalfOf(const std::string& star, const Location& where, Step&& step) {
  try {
    return step();
  } catch (Error& error) {
    error.locate(where, "'" + star + "': ");
    throw;
  } catch (const std::bad_alloc&) {
    throw Error(where, "'" + star + "': its tables and working space do not fit in memory");
  }
}

/// A fault that lies in a loop of arcs, which a drawing can show.
class LoopError : public Error {
 public:
  LoopError(std::vector<int> arcs, Location where, std::string message, std::vector<std::string> notes)
      : Error(std::move(where), std::move(message), std::move(notes)), arcs(std::move(arcs)) {}

  std::vector<int> arcs;  ///< Indices in `Graph::arcs`.
};

/// "a -> b <- c -> a": the stars met when following `arcs` from `start`, with or against their direction.
std::string describeWalk(const Graph& graph, int start, const std::vector<int>& arcs);

}  // namespace mdsdf
