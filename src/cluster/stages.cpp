#include "cluster/stages.hpp"

#include <map>

namespace mdsdf::cluster {
namespace fs = std::filesystem;
namespace {

// Some of a graph's stars, in their order, with the arcs among them. Stand-ins follow.
class Extract {
 public:
  Extract(const Graph& whole, const std::vector<bool>& marks, bool wanted) : graph(whole), whole_(whole) {
    graph.stars.clear();
    graph.arcs.clear();
    for (size_t index = 0; index < marks.size(); ++index) {
      places_.push_back(marks[index] == wanted ? static_cast<int>(graph.stars.size()) : -1);
      if (marks[index] == wanted) graph.stars.push_back(whole.stars[index]);
    }
    for (const Graph::Arc& arc : whole.arcs)
      if (has(arc.from.star) && has(arc.to.star)) copyArc(arc, moved(arc.from));
  }

  bool has(int star) const { return places_[star] >= 0; }
  Endpoint moved(Endpoint end) const { return {places_[end.star], end.port}; }

  /// `star` takes over the output `end` of the whole graph, or reads it.
  Endpoint add(Endpoint end, std::shared_ptr<Star> star) {
    graph.stars.push_back(whole_.stars[end.star]);
    graph.stars.back().star = std::move(star);
    return {static_cast<int>(graph.stars.size()) - 1, 0};
  }
  void addSink(Endpoint from, const std::string& file, Axis axis) {
    graph.arcs.push_back({.from = moved(from), .to = add(from, tokenSink(file, axis))});
  }
  void copyArc(Graph::Arc arc, Endpoint from) {
    arc.from = from;
    arc.to = moved(arc.to);
    graph.arcs.push_back(std::move(arc));
  }

  Graph graph;

 private:
  const Graph& whole_;
  std::vector<int> places_;
};

// The source of what an output writes in the whole run.
SourceForm crossingForm(const Division& division, Endpoint from) {
  SourceForm form{{.extent = division.lengths.extents[from.star][from.port], .repeat = false},
                  division.graph->stars[from.star].star->outputs[from.port],
                  division.types[from.star].outputs[from.port]};
  if (const std::optional<double>& speed = division.lengths.speeds[from.star])
    form.file.sampleRate = *speed * static_cast<double>(form.output.rate[Col]);
  return form;
}

}  // namespace

std::string crossingFile(size_t crossing) { return fmt::format("{}.tokens", crossing); }

SourceForm inputForm(const Division& division) {
  const Star& source = *division.input().star;
  return {source.file.value_or(FileSource{}), source.outputs[0], division.types[division.source].outputs[0]};
}

Graph cutGraph(const Division& division) {
  // The source, as a stream that gives its file once.
  struct Once final : Star {
    Signature types(std::span<const Type> offered) const override { return source->types(offered); }
    std::unique_ptr<Kernel> prepare(const Binding& binding) const override { return source->prepare(binding); }
    std::shared_ptr<const Star> source;
  };
  const auto once = std::make_shared<Once>();
  once->source = division.input().star;
  static_cast<Star&>(*once) = *once->source;
  once->file = FileSource{.extent = inputForm(division).file.extent, .repeat = false};

  std::vector<bool> isSource(division.isSpread.size());
  isSource[division.source] = true;
  Extract cut(*division.graph, isSource, true);
  cut.graph.stars[0].star = once;
  cut.graph.iterations.reset();
  cut.addSink({division.source, 0}, kInputTokens, division.axis);
  return std::move(cut.graph);
}

Graph partGraph(const Division& division, const Range& part, const fs::path& input) {
  Extract spread(*division.graph, division.isSpread, true);
  SourceForm form = inputForm(division);
  form.file.extent[division.axis] = part.hi - part.lo;
  spread.graph.stars[spread.moved({division.source}).star].star = tokenSource(form, input, division.axis);
  for (size_t i = 0; i < division.crossings.size(); ++i)
    spread.addSink(division.crossings[i], crossingFile(i), division.axis);
  return std::move(spread.graph);
}

Graph joinGraph(const Division& division, const fs::path& folder) {
  Extract rest(*division.graph, division.isSpread, false);
  for (size_t i = 0; i < division.crossings.size(); ++i) {
    const Endpoint from = division.crossings[i];
    const Endpoint joined =
        rest.add(from, tokenSource(crossingForm(division, from), folder / crossingFile(i), division.axis));
    for (const Graph::Arc& arc : division.graph->arcs)
      if (arc.from == from && rest.has(arc.to.star)) rest.copyArc(arc, joined);
  }
  rest.graph.iterations.reset();  // The joined files are as long as the run.
  return std::move(rest.graph);
}

void checkStages(const Division& division) {
  std::map<int64_t, int64_t> partsOfLength;
  for (const Range& part : division.parts) ++partsOfLength[part.hi - part.lo];
  std::vector<std::pair<Lengths, int64_t>> parts;
  parts.reserve(partsOfLength.size());
  for (const auto& [length, count] : partsOfLength)
    parts.emplace_back(lengthsOf(partGraph(division, {0, length}, {})), count);
  const Lengths joined = lengthsOf(joinGraph(division, {}));

  for (size_t index = 0, spread = 0, local = 0; index < division.isSpread.size(); ++index) {
    Shape firings =
        division.isSpread[index] ? with(parts[0].first.firings[spread], division.axis, 0) : joined.firings[local++];
    if (division.isSpread[index]) {
      for (const auto& [lengths, count] : parts)
        firings[division.axis] += count * lengths.firings[spread][division.axis];
      ++spread;
    }
    const Graph::Instance& instance = division.graph->stars[index];
    if (const Shape& whole = division.lengths.firings[index]; firings != whole)
      division.refuse(instance.where,
                      fmt::format("'{}' would fire {} times, not {}", instance.name, toText(firings), toText(whole)));
  }
}

}  // namespace mdsdf::cluster
