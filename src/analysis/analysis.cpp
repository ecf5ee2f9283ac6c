#include "analysis/analysis.hpp"

#include <cmath>

namespace mdsdf::analysis {
namespace {

Capacities statedCapacities(const Model& model) {
  Capacities capacities;
  for (const Channel& channel : model.channels) {
    if (channel.capacity > kMaxBufferTokens)
      throw Error(model.links[channel.links.front()].where, "this capacity is beyond the limit of 2^40 tokens",
                  {"hint: without a capacity, room is unlimited"});
    capacities.push_back(channel.capacity.value_or(kUnlimited));
  }
  return capacities;
}

Pace pace(const Network& network, const Capacities& capacities, int64_t listedIterations) {
  checkListing(network.firings, listedIterations);
  const Cycle critical = PeriodSolver(network).criticalCycle(capacities);
  Pace found{critical.period};
  for (const int star : critical.stars()) found.criticalCycle.push_back(network.model.nodes[star].name);
  const auto starts = startTimes(network, capacities, execute(network, capacities, listedIterations).order);
  for (int star = 0; star < std::ssize(starts); ++star) {
    const Network::Task& task = network.stars[star];
    found.latency = std::max(found.latency, starts[star][task.firings - 1] + task.ticks);
    for (int64_t n = 0; n < listedIterations * task.firings; ++n)
      found.firings.push_back(
          timedFiring(network.model.nodes[star], network.model.time, n, starts[star][n], starts[star][n] + task.ticks));
  }
  std::ranges::stable_sort(found.firings, {}, &TimedFiring::start);
  return found;
}

/// Tells the periods that miss `target`. It allows for a fraction that was copied from a table, to ten digits.
PeriodTest missing(double target) {
  const double most = target + std::min(target * 1e-9, (std::ceil(target) - target) / 2);
  return [most](const Period& period) { return period.value() > most; };
}

void checkTarget(const Network& network, const Cycle& unlimited, double target) {
  if (!(target > 0) || std::isinf(target)) throw Error("--period must be a positive number");
  if (!missing(target)(unlimited.period)) return;
  const Node& star = network.model.nodes[unlimited.stars().front()];
  throw Error(
      star.where,
      fmt::format("no buffers reach a period of {}: with unlimited room it is {}", target, unlimited.period.text()),
      {fmt::format("'{}' is on the cycle of waits that sets it", star.name)});
}

}  // namespace

Analysis analyze(const std::shared_ptr<const Graph>& graph, const AnalysisOptions& options, Patience& patience) {
  const Network network = buildNetwork(timedModel(graph, options.buffering), kMaxFirings);
  checkOrder(network);
  const Capacities stated = statedCapacities(network.model);
  std::optional<Diagnostic> fault = capacityFault(network, stated);
  if (!options.tradeoff && !options.period) {
    if (!fault) return {pace(network, stated, options.listedIterations)};
    fault->notes.emplace_back("hint: `mdsdf analyze --tradeoff` finds the least buffers");
    throw Error(std::vector{*fault});
  }

  const Cycle limit = PeriodSolver(network).criticalCycle(Capacities(stated.size(), kUnlimited));
  if (options.period) checkTarget(network, limit, *options.period);
  if (options.tradeoff && limit.period.ticks == 0) {
    throw Error(graph->where,
                "the trade-off has no end: with unlimited room nothing limits the rate, so the period is 0",
                {"hint: let a star that takes time not be reentrant, or ask for one point with --period"});
  }
  Analysis analysis;
  if (fault)
    warn(*fault);
  else
    analysis.pace = pace(network, stated, options.listedIterations);
  for (int buffer = 0; buffer < std::ssize(stated); ++buffer)
    analysis.buffers.push_back(bufferName(network.model, buffer));
  if (options.period)
    analysis.leastBuffers = leastBuffers(network, limit, {missing(*options.period), *options.period}, patience);
  if (options.tradeoff) analysis.tradeoff = tradeoff(network, limit, patience);
  return analysis;
}

}  // namespace mdsdf::analysis
