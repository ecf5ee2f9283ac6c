// Self-timed execution from the start of a run, firing by firing.
#pragma once

#include "analysis/cycle.hpp"

namespace mdsdf::analysis {

/// The most firings that `analyze` takes in an iteration.
inline constexpr int64_t kMaxFirings = 10'000'000;

/// Firings of a star that follow each other.
struct Burst {
  int star = 0, count = 0;
};

struct Execution {
  std::vector<Burst> order;  ///< Each firing comes after all that it waits for.
  std::optional<Cycle> deadlock;
};

/// Fires at least `iterations` iterations, and enough of them to meet any deadlock. No capacity may be below
/// `network.least`.
Execution execute(const Network& network, const Capacities& capacities, int64_t iterations = 1);

/// By star and firing, the tick at which it starts.
std::vector<std::vector<int64_t>> startTimes(const Network& network, const Capacities& capacities,
                                             const std::vector<Burst>& order);

/// A firing, for charts.
struct TimedFiring {
  std::string star;
  Index position{};
  int64_t iteration = 0, start = 0, end = 0;
  std::string core;  ///< Empty where cores are unlimited.
};
TimedFiring timedFiring(const Node& star, Axis time, int64_t n, int64_t start, int64_t end);

/// Throws an Error if `iterations` of so many firings each are too many to list.
void checkListing(int64_t firings, int64_t iterations);

/// Throws an Error if the graph cannot fire in order even with unlimited room.
void checkOrder(const Network& network);

/// The deadlock that `capacities` cause in a graph that passes `checkOrder`, if any.
std::optional<Diagnostic> capacityFault(const Network& network, const Capacities& capacities);

}  // namespace mdsdf::analysis
