#include "core/digraph.hpp"

#include <algorithm>

namespace mdsdf {

// Tarjan's algorithm on the reversed edges, which finishes a component after all that feed it. It keeps its own stack,
// since chains of stars can be very long.
std::vector<std::vector<int>> strongComponents(const Digraph& successors) {
  const int count = static_cast<int>(successors.size());
  Digraph predecessors(count);
  for (int from = 0; from < count; ++from)
    for (const int to : successors[from]) predecessors[to].push_back(from);

  constexpr int kUnseen = -1;
  const int finished = count;
  std::vector<int> number(count, kUnseen), lowest(count), open;
  std::vector<std::pair<int, size_t>> path;
  std::vector<std::vector<int>> components;
  int seen = 0;
  const auto enter = [&](int vertex) {
    number[vertex] = lowest[vertex] = seen++;
    open.push_back(vertex);
    path.emplace_back(vertex, 0);
  };
  const auto search = [&](int root) {
    if (number[root] == kUnseen) enter(root);
    while (!path.empty()) {
      auto& [vertex, edge] = path.back();
      if (edge < predecessors[vertex].size()) {
        const int next = predecessors[vertex][edge++];
        if (number[next] == kUnseen)
          enter(next);
        else
          lowest[vertex] = std::min(lowest[vertex], number[next]);
        continue;
      }
      const int done = vertex;
      path.pop_back();
      if (!path.empty()) lowest[path.back().first] = std::min(lowest[path.back().first], lowest[done]);
      if (lowest[done] != number[done]) continue;
      const auto first = std::ranges::find_last(open, done).begin();
      std::vector<int>& component = components.emplace_back(first, open.end());
      open.erase(first, open.end());
      std::ranges::sort(component);
      for (const int member : component) number[member] = finished;
    }
  };
  for (int vertex = 0; vertex < count; ++vertex)
    if (successors[vertex].empty()) search(vertex);
  for (int vertex = 0; vertex < count; ++vertex) search(vertex);
  return components;
}

}  // namespace mdsdf
