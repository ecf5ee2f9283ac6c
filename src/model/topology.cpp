#include "model/topology.hpp"

#include <algorithm>

namespace mdsdf {

Topology::Topology(const Graph& graph)
    : arcsIn(graph.stars.size()),
      arcsOut(graph.stars.size()),
      componentOf(graph.stars.size()),
      onLoop(graph.stars.size()),
      partOf(graph.stars.size(), -1) {
  Digraph successors(graph.stars.size()), neighbours(graph.stars.size());
  for (size_t star = 0; star < graph.stars.size(); ++star) arcsIn[star].resize(graph.stars[star].star->inputs.size());
  for (int index = 0; const Graph::Arc& arc : graph.arcs) {
    arcsIn[arc.to.star][arc.to.port] = index;
    arcsOut[arc.from.star].push_back(index++);
    successors[arc.from.star].push_back(arc.to.star);
    neighbours[arc.from.star].push_back(arc.to.star);
    neighbours[arc.to.star].push_back(arc.from.star);
  }

  components = strongComponents(successors);
  for (size_t component = 0; component < components.size(); ++component)
    for (const int star : components[component]) componentOf[star] = static_cast<int>(component);
  for (const Graph::Arc& arc : graph.arcs)
    if (componentOf[arc.from.star] == componentOf[arc.to.star]) onLoop[arc.to.star] = true;

  std::vector<std::vector<int>> connected = strongComponents(neighbours);
  std::ranges::sort(connected);
  for (const std::vector<int>& part : connected) {
    for (const int star : part) partOf[star] = parts;
    ++parts;
  }
}

std::string describeWalk(const Graph& graph, int start, const std::vector<int>& arcs) {
  constexpr size_t kShownAtEachEnd = 12;
  std::string text = graph.stars[start].name;
  int star = start;
  for (size_t i = 0; i < arcs.size(); ++i) {
    const Graph::Arc& arc = graph.arcs[arcs[i]];
    const bool forward = arc.from.star == star;
    star = forward ? arc.to.star : arc.from.star;
    if (i < kShownAtEachEnd || i + kShownAtEachEnd >= arcs.size())
      text += (forward ? " -> " : " <- ") + graph.stars[star].name;
    else if (i == kShownAtEachEnd)
      text += " ...";
  }
  return text;
}

}  // namespace mdsdf
