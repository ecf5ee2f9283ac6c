#include "analysis/exploration.hpp"

#include "analysis/design_search.hpp"
#include "analysis/simulation.hpp"

namespace mdsdf::analysis {
namespace {

Mapping describe(const DesignSpace& space, const Front::Member& member) {
  const Design& design = member.design;
  Mapping mapping{member.score};
  for (size_t index = 0; index < space.stars.size(); ++index) {
    if (!DesignSpace::has(design, space.stars[index])) continue;
    mapping.stars.emplace_back(space.model.nodes[index].name, space.platform.cores[design.cores[index]].name);
    for (const int written : space.stars[index].writes) {
      const DesignSpace::Buffer& buffer = space.buffers[written];
      if (!DesignSpace::has(design, buffer)) continue;
      const int host = design.hosts[written];
      mapping.buffers.push_back({buffer.name, buffer.tokens, buffer.bytes,
                                 host == kGlobal ? "global" : space.platform.cores[design.cores[host]].name});
    }
  }
  for (const int cast : space.multicasts) mapping.sharedMulticasts += design.shared[cast];
  return mapping;
}

ApproachFront describe(const DesignSpace& space, const DesignSearch& search) {
  ApproachFront front{search.approach(),  {}, search.front().hypervolume(space), search.tried(), search.isExhaustive(),
                      search.isComplete()};
  for (const Front::Member& member : search.front().members()) front.designs.push_back(describe(space, member));
  return front;
}

[[noreturn]] void refuseEmptyFront(const DesignSpace& space, const DesignSearch& search) {
  if (search.metDeadlock()) {
    throw Error(space.model.graph->where,
                fmt::format("deadlock: the graph looks further ahead than the {} iterations that may run at once, or "
                            "the only designs that fit lack capacity",
                            kIterationsInFlight));
  }
  int64_t bytes = 0;
  const DesignSpace::Buffer* largest = nullptr;
  for (const int index : space.largestFirst) {
    const DesignSpace::Buffer& buffer = space.buffers[index];
    if (buffer.shared == (search.approach() == Approach::Fifo)) continue;
    bytes += buffer.bytes;
    if (largest == nullptr) largest = &buffer;
  }
  std::vector<std::string> notes;
  if (largest != nullptr) {
    notes = {fmt::format("they take {} bytes in all; the largest, from {}, takes {}", bytes, largest->name.from,
                         largest->bytes),
             "hint: enlarge `memory` or the scratchpads, or give arcs a smaller `capacity`"};
  }
  throw Error(space.platform.where,
              search.isExhaustive() ? "the buffers do not fit this platform's memories in any design"
                                    : "the search found no design whose buffers fit this platform's memories",
              std::move(notes));
}

}  // namespace

Exploration explore(const std::shared_ptr<const Graph>& graph, const Platform& platform,
                    const ExplorationOptions& options, Patience& patience) {
  if (!(options.effort > 0)) throw Error("--effort must be a positive number");
  const DesignSpace space(graph, platform, options.approach);
  checkListing(space.firings, options.listedIterations);
  const auto searchOf = [&](Approach approach) {
    return DesignSearch(space, approach, options.seed, options.effort, patience);
  };
  Exploration found{.multicasts = static_cast<int>(space.multicasts.size())};
  DesignSearch search = searchOf(options.approach);
  if (options.approach == Approach::Explore) {
    DesignSearch fifo = searchOf(Approach::Fifo), shared = searchOf(Approach::Shared);
    // They take turns, so that both have something to show if they are cut short.
    for (bool busy = true; busy;) {
      busy = shared.advance();
      busy |= fifo.advance();
    }
    for (const DesignSearch* start : {&fifo, &shared}) {
      search.startFrom(start->front());
      found.fronts.push_back(describe(space, *start));
    }
  }
  while (search.advance()) {
  }
  found.fronts.push_back(describe(space, search));

  const std::vector<Front::Member>& members = search.front().members();
  if (members.empty() && search.isComplete()) refuseEmptyFront(space, search);
  if (members.empty()) return found;
  const auto fastest = std::ranges::min_element(members, {}, [](const auto& member) { return member.score.period; });
  found.fastest = fastest - members.begin();
  found.firings = listFirings(space, fastest->design, options.listedIterations);
  return found;
}

}  // namespace mdsdf::analysis
