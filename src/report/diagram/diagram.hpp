// A graph's block diagram, with as much as is known of it.
#pragma once

#include <set>

#include "schedule/schedule.hpp"

namespace mdsdf {

struct Diagram {
  struct Arc {
    std::string tokens, size;  ///< Of the buffer that starts on this arc, if one does.
    bool isFused = false;
  };

  std::shared_ptr<const Graph> graph;
  std::vector<Shape> repetitions;  ///< By star, or empty.
  std::vector<Arc> arcs;           ///< By arc, or empty.
  std::set<int> redStars, redArcs;
  std::string fault;
};

Diagram diagramOf(const Schedule& schedule);

/// Notes the error's first message, and marks its loop if it has one.
void showFault(Diagram& diagram, const Error& error);

/// In Graphviz's language.
std::string dotText(const Diagram& diagram, bool titled);

}  // namespace mdsdf
