#include "cluster/division.hpp"

#include "model/balance.hpp"
#include "model/types.hpp"
#include "star/positional.hpp"

namespace mdsdf::cluster {
namespace {

int findSource(const Graph& graph, const std::string& name) {
  std::vector<std::string> names;
  int found = -1;
  for (int index = 0; index < std::ssize(graph.stars); ++index) {
    if (!graph.stars[index].star->file) continue;
    names.push_back(graph.stars[index].name);
    if (name.empty() || names.back() == name) found = index;
  }
  if (names.empty()) throw Error(graph.where, "the graph reads no file, so it has no input to split");
  if (found < 0) throw Error({}, fmt::format("'{}' is no file source", name), suggestName(name, names));
  if (name.empty() && names.size() > 1) {
    throw Error(graph.where, "the graph reads several files",
                {fmt::format("hint: choose the one to split, as with --input {}", names[0])});
  }
  return found;
}

class Divider {
 public:
  Divider(std::shared_ptr<const Graph> graph, const SplitRequest& request)
      : graph_(*graph), topology_(graph_), request_(request), repetitions_(solveBalance(graph_, topology_)) {
    division_ = {std::move(graph), findLengths(graph_, topology_, repetitions_, graph_.iterations),
                 inferTypes(graph_, topology_), findSource(graph_, request.input), request.axis.value_or(graph_.time)};
  }

  Division divide() && {
    chooseSpreadStars();
    checkSource();
    for (const std::vector<int>& component : topology_.components)
      for (const int index : component)
        if (division_.isSpread[index]) checkStar(index);
    for (const Graph::Arc& arc : graph_.arcs)
      if (division_.isSpread[arc.from.star]) addArc(arc);
    if (division_.crossings.empty())
      throw Error(division_.input().where, fmt::format("no result depends on '{}'", division_.input().name));
    cutParts();
    return std::move(division_);
  }

 private:
  const Star& star(int index) const { return *graph_.stars[index].star; }
  Axis axis() const { return division_.axis; }
  int64_t length() const { return star(division_.source).file->extent[axis()]; }

  std::vector<int> namedLocalStars() const {
    std::vector<int> found;
    for (const std::string& name : request_.local) {
      const size_t before = found.size();
      std::vector<std::string> names;
      for (int index = 0; index < std::ssize(graph_.stars); ++index) {
        names.push_back(graph_.stars[index].name);
        if (names.back() == name || names.back().starts_with(name + "/")) found.push_back(index);
      }
      if (found.size() == before) throw Error({}, fmt::format("unknown star '{}'", name), suggestName(name, names));
    }
    return found;
  }

  // All that are connected to the source, except by way of a sink, a local star or what follows one.
  void chooseSpreadStars() {
    std::vector<bool> isLocal(graph_.stars.size());
    for (std::vector<int> pending = namedLocalStars(); !pending.empty();) {
      const int index = pending.back();
      pending.pop_back();
      if (isLocal[index]) continue;
      isLocal[index] = true;
      for (const int arc : topology_.arcsOut[index]) pending.push_back(graph_.arcs[arc].to.star);
    }
    if (isLocal[division_.source])
      throw Error(fmt::format("'{}' cannot be both split and local", division_.input().name));
    division_.isSpread.resize(graph_.stars.size());
    for (std::vector<int> pending{division_.source}; !pending.empty();) {
      const int index = pending.back();
      pending.pop_back();
      if (division_.isSpread[index] || isLocal[index] || star(index).outputs.empty()) continue;
      division_.isSpread[index] = true;
      for (const int arc : topology_.arcsOut[index]) pending.push_back(graph_.arcs[arc].to.star);
      for (const int arc : topology_.arcsIn[index]) pending.push_back(graph_.arcs[arc].from.star);
    }
  }

  void checkSource() const {
    const Graph::Instance& input = division_.input();
    if (length() == 1) {
      throw Error(
          input.where, fmt::format("'{}' has only one {} to split", input.name, kAxisNames[axis()]),
          {fmt::format("hint: its extents are {}; choose an axis with --axis", toText(input.star->file->extent))});
    }
    if (axis() != graph_.time) return;
    if (graph_.iterations) division_.refuse(graph_.where, "'iterations' sets the length of the run");
    if (repeatsFile(*input.star, graph_.time)) division_.refuse(input.where, "it repeats its file");
  }

  [[noreturn]] void refuseStar(int index, std::string_view fault) const {
    const std::string& name = graph_.stars[index].name;
    std::vector<std::string> notes;
    if (index != division_.source)
      notes.push_back(fmt::format("hint: choose another axis, or let it wait for the joined parts with --local {}",
                                  name.substr(0, name.find('/'))));
    division_.refuse(graph_.stars[index].where, fmt::format("'{}' {}", name, fault), notes);
  }

  void checkStar(int index) const {
    const Star& checked = star(index);
    for (const Port& input : checked.inputs)
      if (input.before[axis()] > 0 || input.after[axis()] > 0) refuseStar(index, "has a window along that axis");
    if (checked.traits.carriesState[axis()]) refuseStar(index, "carries state along that axis");
    if (const auto* positional = dynamic_cast<const Positional*>(&checked); positional && positional->dependsOn(axis()))
      refuseStar(index, "depends on its position along that axis");
    if (checked.file && index != division_.source &&
        !(axis() == graph_.time && repeatsFile(checked, axis()) && checked.file->extent[axis()] == 1))
      refuseStar(index, "reads another file along that axis");
  }

  void addArc(const Graph::Arc& arc) {
    const std::string ends = fmt::format("{} -> {}", graph_.stars[arc.from.star].name, graph_.stars[arc.to.star].name);
    if (arc.delay[axis()] != 0) division_.refuse(arc.where, fmt::format("{} has a delay along that axis", ends));
    if (!arc.initial.empty() && arc.initial.shape()[axis()] > 1)
      division_.refuse(arc.where, fmt::format("the initial values of {} vary along that axis", ends));
    if (!division_.isSpread[arc.to.star] && !std::ranges::contains(division_.crossings, arc.from))
      division_.crossings.push_back(arc.from);
  }

  // The fewest tokens of the source after which every spread star has just ended a block.
  int64_t grain() const {
    int64_t common = 0;
    for (size_t index = 0; index < graph_.stars.size(); ++index)
      if (division_.isSpread[index]) common = std::gcd(common, repetitions_[index][axis()]);
    return repetitions_[division_.source][axis()] / common * star(division_.source).outputs[0].rate[axis()];
  }

  [[noreturn]] void refuseSingleGrain() const {
    const auto firesOnce = [&](int index) { return division_.lengths.firings[index][axis()] == 1; };
    if (firesOnce(division_.source)) refuseStar(division_.source, "writes that whole axis in one block");
    for (const std::vector<int>& component : topology_.components)
      for (const int index : component)
        if (division_.isSpread[index] && firesOnce(index)) refuseStar(index, "takes that whole axis in one block");
    division_.refuse(division_.input().where, "there is no place in it where all the stars' blocks end together");
  }

  void cutParts() {
    const int64_t step = grain(), grains = ceilDiv(length(), step), count = std::min(request_.parts, grains);
    if (grains == 1) refuseSingleGrain();
    for (int64_t part = 0, start = 0; part < count; ++part) {
      const int64_t end = std::min(start + step * (grains / count + (part < grains % count ? 1 : 0)), length());
      division_.parts.push_back({start, end});
      start = end;
    }
  }

  const Graph& graph_;
  Topology topology_;
  const SplitRequest& request_;
  std::vector<Shape> repetitions_;
  Division division_;
};

}  // namespace

std::string Division::partText(const Range& part) const {
  return part.hi - part.lo == 1 ? fmt::format("{} {}", kAxisNames[axis], part.lo)
                                : fmt::format("{}s {} to {}", kAxisNames[axis], part.lo, part.hi - 1);
}

void Division::refuse(const Location& where, std::string_view cause, std::vector<std::string> notes) const {
  throw Error(where,
              fmt::format("splitting '{}' along {} would change the result: {}", input().name, kAxisNames[axis], cause),
              std::move(notes));
}

Division divide(std::shared_ptr<const Graph> graph, const SplitRequest& request) {
  return Divider(std::move(graph), request).divide();
}

Lengths lengthsOf(const Graph& graph) {
  const Topology topology(graph);
  return findLengths(graph, topology, solveBalance(graph, topology), graph.iterations);
}

}  // namespace mdsdf::cluster
