// Deciding whether, and where, an input may be split without changing a graph's result.
#pragma once

#include "model/lengths.hpp"
#include "model/needs.hpp"

namespace mdsdf::cluster {

struct SplitRequest {
  std::string input;               ///< A source; empty for the graph's only one.
  std::optional<Axis> axis;        ///< By default, time.
  std::vector<std::string> local;  ///< Stars and galaxies that wait for the joined result, as sinks always do.
  int64_t parts = 1;               ///< The most.
};

/// The stars that run once for each part are *spread*. The others run once, on the joined tokens of the crossings.
struct Division {
  std::shared_ptr<const Graph> graph;
  Lengths lengths;
  std::vector<Signature> types;
  int source = 0;
  Axis axis = Row;
  std::vector<bool> isSpread;
  std::vector<Endpoint> crossings;  ///< Outputs of spread stars that the others read.
  std::vector<Range> parts;         ///< Of the source's file.

  const Graph::Instance& input() const { return graph->stars[source]; }
  /// "rows 8 to 15"
  std::string partText(const Range& part) const;
  /// Throws an Error that gives `cause` as the reason why the split would change the result.
  [[noreturn]] void refuse(const Location& where, std::string_view cause, std::vector<std::string> notes = {}) const;
};

/// `graph` has its rates settled, so that each `all` keeps the whole input's extent. Throws an Error unless each
/// spread firing is sure to see within its part just what it sees in the whole.
Division divide(std::shared_ptr<const Graph> graph, const SplitRequest& request);

/// Those of a run of `graph` as it stands.
Lengths lengthsOf(const Graph& graph);

}  // namespace mdsdf::cluster
