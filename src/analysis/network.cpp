#include "analysis/network.hpp"

#include "core/digraph.hpp"
#include "model/names.hpp"

namespace mdsdf::analysis {
namespace {

constexpr int64_t kMaxIterationTokens = int64_t{1} << 36;
/// How many links a firing may have on average, in a graph with the most firings.
constexpr int64_t kLinksPerFiring = 4;

void checkFirings(const Model& model, int64_t maxFirings) {
  int64_t firings = 0, ticks = 0;
  const Node* busiest = nullptr;
  for (const Node& node : model.nodes) {
    const int64_t own = cappedVolume(node.repetitions);
    firings = cappedSum(firings, own);
    if (busiest == nullptr || own > cappedVolume(busiest->repetitions)) busiest = &node;
  }
  if (firings > maxFirings) {
    throw Error(busiest->where,
                fmt::format("the graph is too large to analyse firing by firing: an iteration has {} firings, and the "
                            "limit is {}",
                            firings, maxFirings),
                {fmt::format("'{}' fires {} times", busiest->name, cappedVolume(busiest->repetitions)),
                 "hint: model it with larger blocks, such as a row or a tile per firing, or with a smaller input"});
  }
  for (const Node& node : model.nodes) {
    ticks = cappedSum(ticks, cappedProduct(volume(node.repetitions), node.star->timing.ticks.front().second));
    if (ticks > kMaxIterationTicks)
      throw Error(node.where,
                  fmt::format("with '{}', an iteration takes more than the limit of 2^53 ticks", node.name));
  }
}

void checkLinks(const Model& model, int64_t maxFirings) {
  int64_t accesses = 0;
  for (const Link& link : model.links) {
    const Port& input = model.input(link);
    const Node& reader = model.nodes[link.to.star];
    const Axis time = model.time;
    if (input.border == Border::Wrap && input.before[time] + input.after[time] > 0) {
      throw Error(link.where, fmt::format("'{}' wraps round along time, which a run without end cannot", reader.name),
                  {"hint: choose another border, or make another axis time"});
    }
    const Shape space = input.rate * reader.repetitions;
    const int64_t offsets = cappedSum(link.delay()[time], cappedSum(input.before[time], input.after[time]));
    if (cappedVolume(space) > kMaxIterationTokens || cappedVolume(with(space, time, offsets)) > kMaxBufferTokens) {
      throw Error(link.where, "this arc is too large to analyse",
                  {"the limits are 2^36 tokens in an iteration, and 2^40 in its delay and margins"});
    }
    accesses = cappedSum(accesses, cappedProduct(irregularIterations(model, link) + 1, volume(reader.repetitions)));
    accesses = cappedSum(accesses, volume(model.nodes[model.writer(link)].repetitions));
  }
  if (accesses > kLinksPerFiring * maxFirings) {
    throw Error(model.graph->where,
                fmt::format("the graph is too large to analyse firing by firing: its firings read or write {} times "
                            "before they repeat, and the limit is {}",
                            accesses, kLinksPerFiring * maxFirings));
  }
}

/// Whether `relation` holds between the number of firings that each firing needs and its own number.
template <typename Relation>
bool always(const Staircase& needed, Relation relation) {
  for (int64_t n = 0; n < needed.size(); ++n)
    if (!relation(needed.values[n], n)) return false;
  return true;
}

int64_t leastCapacity(const Traffic& link, bool isSelfLoop) {
  int64_t least = link.initial;
  if (!link.flows()) return least;
  for (int64_t n = 0; n < link.needed.size(); ++n) {
    const int64_t writer = isSelfLoop ? n : link.needed.values[n] - 1;
    if (writer >= 0) least = std::max(least, link.claimed.at(writer) - link.freed.values[n]);
    least = std::max(least, link.claimed.at(isSelfLoop ? n : link.needed.at(n, Regime::Steady) - 1, Regime::Steady) -
                                link.freed.at(n, Regime::Steady));
  }
  return least;
}

void addWaits(Network& network) {
  const Model& model = network.model;
  for (int i = 0; i < std::ssize(model.links); ++i) {
    const Link& link = model.links[i];
    if (model.writer(link) == link.to.star && network.links[i].flows())
      network.stars[link.to.star].serial |= always(network.links[i].needed, std::equal_to<>());
  }
  for (const bool forRoom : {false, true}) {
    for (int i = 0; i < std::ssize(model.links); ++i) {
      const Link& link = model.links[i];
      const int writer = model.writer(link), reader = link.to.star;
      const bool implied = writer == reader && network.stars[reader].serial &&
                           (forRoom || always(network.links[i].needed, std::less_equal<>()));
      if (network.links[i].flows() && !implied)
        network.stars[forRoom ? writer : reader].waits.push_back({i, link.channel, forRoom ? reader : writer, forRoom});
    }
  }
}

}  // namespace

Model timedModel(const std::shared_ptr<const Graph>& graph, Buffering buffering) {
  return buildModel(graph, {.buffering = buffering, .holdsFrames = false});
}

Network buildNetwork(const Model& model, int64_t maxFirings) {
  Network network{model};
  checkFirings(model, maxFirings);
  checkLinks(model, maxFirings);
  for (const Node& node : model.nodes) {
    const Timing& timing = node.star->timing;
    network.stars.push_back({volume(node.repetitions), timing.ticks.front().second, !timing.reentrant});
    network.firings += volume(node.repetitions);
  }
  for (const Channel& channel : model.channels) network.least.push_back(volume(channel.rate));
  for (const Link& link : model.links) {
    const Traffic& added = network.links.emplace_back(traffic(model, link));
    int64_t& least = network.least[link.channel];
    least = std::max(least, leastCapacity(added, model.writer(link) == link.to.star));
    network.irregularIterations = std::max(network.irregularIterations, irregularIterations(model, link));
  }
  addWaits(network);
  Digraph readers(model.nodes.size());
  for (const Link& link : model.links) readers[model.writer(link)].push_back(link.to.star);
  for (const std::vector<int>& loop : strongComponents(readers))
    network.upstreamFirst.insert(network.upstreamFirst.end(), loop.begin(), loop.end());
  return network;
}

BufferName bufferName(const Model& model, int channel) {
  const Channel& buffer = model.channels[channel];
  return {writerName(model, buffer), readerNames(model, buffer), buffer.tokenBytes};
}

}  // namespace mdsdf::analysis
