#include "schedule/deadlock.hpp"

#include <algorithm>
#include <map>

#include "model/topology.hpp"
#include "schedule/arranger.hpp"
#include "schedule/leads.hpp"

namespace mdsdf {
namespace {

constexpr int64_t kMostOrderedFirings = int64_t{1} << 25;

bool sweepsOrder(const Group& loop) {
  const Axis time = loop.model->time;
  std::optional<Group> led = withLeads(loop, time, 1);
  if (!led) return false;
  try {
    Arranger().sweep(std::move(*led), time, loop.periods(time));
    return true;
  } catch (const NoSweep&) {
    return false;
  }
}

// Most deadlocks involve no delay off the time axis, and show without taking any axis apart.
void checkUndelayedLinks(Group loop) {
  const Model& model = *loop.model;
  std::erase_if(loop.edges, [&](const Group::Edge& edge) {
    const std::vector<Hop>& hops = model.links[edge.link].hops;
    return std::ranges::any_of(hops, [&](const Hop& hop) { return with(hop.delay, model.time, 0) != Index{}; });
  });
  const auto woven = weave(loop, {.axis = model.time, .mostRuns = kMostOrderedFirings});
  if (const auto* deadlock = std::get_if<Deadlock>(&woven)) failDeadlock(loop, *deadlock);
}

Step weaveLoop(const Group& loop) {
  const WeaveOptions options{.axis = loop.model->time, .singly = delayedAxes(loop), .mostRuns = kMostOrderedFirings};
  if (options.singly != std::array<bool, 4>{}) checkUndelayedLinks(loop);
  auto woven = weave(loop, options);
  if (const auto* deadlock = std::get_if<Deadlock>(&woven)) failDeadlock(loop, *deadlock);
  if (auto* step = std::get_if<Step>(&woven)) return std::move(*step);
  throw Error(loop.node(0).where,
              fmt::format("the feedback loop through '{}' must be ordered firing by firing, and it has more than {}",
                          loop.node(0).name, kMostOrderedFirings),
              {"hint: a longer delay, or delays that all point one way along some axis, would let it run in blocks"});
}

// A deadlock may pass a node many times, as when it spirals across a picture. This names each link once.
std::vector<int> distinctLinks(const Deadlock& deadlock) {
  std::vector<int> links;
  std::map<int, bool> seen;
  for (const Deadlock::Wait& wait : deadlock.waits)
    if (!std::exchange(seen[wait.link], true)) links.push_back(wait.link);
  return links;
}

// The least further delay along time, on the first of `links`, that frees these links of deadlock.
std::optional<int64_t> findCure(Group loop, const std::vector<int>& links) {
  const Model& model = *loop.model;
  loop.edges.clear();
  for (const int link : links)
    loop.edges.push_back({link, loop.find(model.writer(model.links[link])), loop.find(model.links[link].to.star)});
  const auto cures = [&](int64_t more) {
    Link changed = model.links[links[0]];
    changed.hops.back().delay[model.time] += more;
    const WeaveOptions options{.axis = model.time, .mostRuns = 1 << 18, .changedLink = &changed};
    return std::holds_alternative<Step>(weave(loop, options));
  };
  int64_t enough = 1;
  for (; !cures(enough); enough *= 2)
    if (enough > int64_t{1} << 40) return std::nullopt;
  for (int64_t tooFew = enough / 2; enough - tooFew > 1;) {
    const int64_t middle = (tooFew + enough) / 2;
    (cures(middle) ? enough : tooFew) = middle;
  }
  return enough;
}

std::vector<int> arcsAlong(const Model& model, const Deadlock::Wait& wait) {
  std::vector<int> arcs;
  for (const Hop& hop : model.links[wait.link].hops) arcs.insert(wait.forRoom ? arcs.begin() : arcs.end(), hop.arc);
  return arcs;
}

std::string describeLoop(const Model& model, const Deadlock& deadlock) {
  std::vector<int> arcs;
  for (const Deadlock::Wait& wait : deadlock.waits)
    for (const int arc : arcsAlong(model, wait)) arcs.push_back(arc);
  const Graph::Arc& first = model.graph->arcs[arcs[0]];
  return describeWalk(*model.graph, deadlock.waits[0].forRoom ? first.to.star : first.from.star, arcs);
}

std::string arcName(const Model& model, const Link& link) {
  const Graph::Arc& arc = model.graph->arcs[link.hops.back().arc];
  return model.graph->stars[arc.from.star].name + " -> " + model.graph->stars[arc.to.star].name;
}

std::vector<std::string> explain(const Group& group, const std::vector<int>& links) {
  const Model& model = *group.model;
  std::vector<std::string> notes;
  for (const int index : links) {
    const Port& port = model.input(model.links[index]);
    if (port.after != Index{} && notes.size() < 5)
      notes.push_back(fmt::format("the window of '{}' looks {} ahead", model.nodes[model.links[index].to.star].name,
                                  toText(port.after, 0)));
  }
  const Link& link = model.links[links[0]];
  const Index& delay = link.hops.back().delay;
  if (const std::optional<int64_t> more = findCure(group, links)) {
    const Index cure = with(delay, model.time, delay[model.time] + *more);
    notes.push_back(
        fmt::format("hint: give the arc {} delay: {}", arcName(model, link),
                    with(cure, model.time, 0) == Index{} ? std::to_string(cure[model.time]) : toText(cure, 0)));
  } else {
    notes.push_back(fmt::format("hint: give the arc {} a longer delay", arcName(model, link)));
  }
  return notes;
}

}  // namespace

void failDeadlock(const Group& group, const Deadlock& deadlock) {
  const Model& model = *group.model;
  std::vector<int> links = distinctLinks(deadlock), arcs;
  for (const int link : links)
    for (const Hop& hop : model.links[link].hops) arcs.push_back(hop.arc);
  const auto full = std::ranges::find_if(deadlock.waits, [](const auto& w) { return w.forRoom; });
  if (full != deadlock.waits.end()) {
    const Link& link = model.links[full->link];
    throw LoopError(arcs, link.where,
                    fmt::format("deadlock: the capacity of {} tokens on {} is too small",
                                *model.channels[link.channel].capacity, arcName(model, link)),
                    {fmt::format("these stars wait for tokens or for room: {}", describeLoop(model, deadlock)),
                     "hint: `mdsdf analyze --tradeoff` finds the least capacities"});
  }
  // The cure goes where a delay is already, or else on the arc that closes the loop in the file.
  const auto rank = [&](int link) { return std::pair(model.links[link].delay() != Index{}, link); };
  std::iter_swap(links.begin(), std::ranges::max_element(links, [&](int a, int b) { return rank(a) < rank(b); }));
  throw LoopError(arcs, model.links[links[0]].where,
                  fmt::format("deadlock: the loop {} waits for its own tokens", describeLoop(model, deadlock)),
                  explain(group, links));
}

void weaveHardLoops(Group& part) {
  const std::vector<std::vector<int>> components = part.components();
  for (size_t index = 0; const Group& loop : part.partition(components)) {
    const std::vector<int>& members = components[index++];
    if (loop.edges.empty() || sweepsOrder(loop)) continue;
    const auto woven = std::make_shared<const Step>(weaveLoop(loop));
    for (const int member : members) part.members[member].weave = woven;
  }
}

}  // namespace mdsdf
