#include "graph/load.hpp"

#include <algorithm>

#include "graph/limits.hpp"
#include "graph/load_any.hpp"
#include "graph/outline.hpp"
#include "graph/star_maker.hpp"
#include "graph/wiring.hpp"

namespace mdsdf {
namespace {

Axis defaultTime(const Graph& graph) {
  for (const Graph::Instance& instance : graph.stars)
    if (instance.star && instance.star->file && instance.star->file->isPicture) return Frame;
  return Col;
}

std::optional<Graph> build(Outline outline, bool mayBeGalaxy, const StandIn& standIn, Faults& faults) {
  Graph graph{.name = outline.name, .description = outline.description, .where = outline.where};
  graph.platform = std::move(outline.platform);
  graph.inputFiles = outline.files;

  StarMaker maker(outline, graph, faults);
  if (standIn.star) maker.substitute(standIn.name, standIn.star);
  maker.makeAll();
  const bool hasAllStars =
      outline.hasAllStars && std::ranges::all_of(graph.stars, [](const auto& instance) { return !!instance.star; });
  graph.time = defaultTime(graph);
  bool timeIsKnown = hasAllStars && !outline.inputs;
  if (outline.time) timeIsKnown = faults.attempt([&] { graph.time = Setting("time", *outline.time, maker).axis(); });
  if (outline.iterations)
    faults.attempt([&] { graph.iterations = Setting("iterations", *outline.iterations, maker).integer(1); });
  wireArcs(outline, graph, timeIsKnown, maker, faults);

  if (outline.inputs && !mayBeGalaxy) {
    faults.add({*outline.inputs,
                "this file is a galaxy, and nothing feeds its inputs",
                {"hint: use it as a star's type in another graph"}});
  }
  if (outline.inputs || outline.lacksParams) return std::nullopt;
  return graph;
}

std::optional<Graph> load(const std::filesystem::path& file, const std::vector<std::string>& overrides,
                          bool mayBeGalaxy, const StandIn& standIn = {}) {
  Faults faults;
  std::optional<Graph> graph;
  try {
    faults.attempt(
        [&] { graph = build(outlineGraph(file, overrides, mayBeGalaxy, faults), mayBeGalaxy, standIn, faults); });
  } catch (const LimitError& limit) {
    faults.throwIfAny(limit.diagnostics());
  }
  faults.throwIfAny();
  return graph;
}

}  // namespace

Graph loadGraph(const std::filesystem::path& file, const std::vector<std::string>& overrides) {
  return load(file, overrides, false).value();
}

Graph loadGraphWith(const std::filesystem::path& file, const std::vector<std::string>& overrides,
                    const StandIn& standIn) {
  return load(file, overrides, false, standIn).value();
}

std::optional<Graph> loadGraphOrGalaxy(const std::filesystem::path& file, const std::vector<std::string>& overrides) {
  return load(file, overrides, true);
}

}  // namespace mdsdf
