// A period is feasible if every firing can be given a time within it that respects all waits. Relaxing those times
// (Bellman-Ford) either settles, or leaves a cycle among the waits that caused them. That cycle is slower than the
// period, and its own period is tried next (Dinkelbach's method).
#include "analysis/period.hpp"

#include <utility>

namespace mdsdf::analysis {

PeriodSolver::PeriodSolver(const Network& network)
    : network_(network), capacities_(network.least.size(), kUnlimited), firstFiring_{0} {
  for (const Network::Task& star : network.stars) {
    firstFiring_.push_back(firstFiring_.back() + static_cast<int>(star.firings));
    edges_.emplace_back(star.firings * star.waits.size());
  }
  for (int star = 0; star < std::ssize(edges_); ++star)
    for (int wait = 0; wait < std::ssize(network.stars[star].waits); ++wait) setEdges(star, wait);
}

void PeriodSolver::setEdges(int star, int wait) {
  const Network::Task& task = network_.stars[star];
  const Wait& what = task.waits[wait];
  const int64_t capacity = capacities_[what.buffer], firings = network_.stars[what.star].firings;
  const bool binds = !what.forRoom || capacity != kUnlimited;
  const auto awaited = [&](int64_t n) { return binds ? network_.awaited(what, n, capacity, Regime::Steady) : 0; };
  int64_t before = awaited(-1);
  for (int64_t n = 0; n < task.firings; ++n) {
    const int64_t now = awaited(n);
    edges_[star][n * task.waits.size() + wait] =
        now == before
            ? Edge{}
            : Edge{firstFiring_[what.star] + static_cast<int>(floorMod(now, firings)), -floorDiv(now, firings)};
    before = now;
  }
}

void PeriodSolver::setCapacities(const Capacities& capacities) {
  const Capacities old = std::exchange(capacities_, capacities);
  for (int star = 0; star < std::ssize(edges_); ++star) {
    const std::vector<Wait>& waits = network_.stars[star].waits;
    for (int wait = 0; wait < std::ssize(waits); ++wait)
      if (waits[wait].forRoom && old[waits[wait].buffer] != capacities[waits[wait].buffer]) setEdges(star, wait);
  }
}

/// In the order in which the first regular iteration fired, one pass follows every wait within an iteration.
void PeriodSolver::setOrder(const std::vector<Burst>& order) {
  std::vector<int64_t> next;
  next.reserve(network_.stars.size());
  for (const Network::Task& star : network_.stars) next.push_back(-network_.irregularIterations * star.firings);
  order_.clear();
  for (const auto& [star, count] : order) {
    const int64_t from = std::max<int64_t>(next[star], 0);
    const int64_t to = std::min(next[star] += count, network_.stars[star].firings);
    if (from < to) order_.push_back({star, static_cast<int>(from), static_cast<int>(to)});
  }
}

/// One pass of relaxation; tells whether it delayed any firing. Of waits that tie, the first is the cause, so a cycle
/// blames no buffer that it need not.
bool PeriodSolver::delayFirings(const Period& period) {
  bool delayed = false;
  for (const Span& span : order_) {
    const Network::Task& star = network_.stars[span.star];
    const int waits = static_cast<int>(star.waits.size()), first = firstFiring_[span.star];
    const Wide duration = Wide{star.ticks} * period.iterations, overlap = star.serial ? 0 : duration;
    const Edge* edge = edges_[span.star].data() + ptrdiff_t{span.from} * waits;
    for (int firing = first + span.from; firing < first + span.to; ++firing) {
      Cause cause{firing > first ? firing - 1 : firstFiring_[span.star + 1] - 1};
      Wide start = ends_[cause.firing] - overlap - (firing > first ? 0 : period.ticks);
      for (int wait = 0; wait < waits; ++wait, ++edge) {
        if (edge->firing == kNone) continue;
        const Wide ready = ends_[edge->firing] - Wide{edge->distance} * period.ticks;
        if (ready > start) {
          start = ready;
          cause = {edge->firing, wait};
        }
      }
      if (start + duration > ends_[firing]) {
        ends_[firing] = start + duration;
        causes_[firing] = cause;
        delayed = true;
      }
    }
  }
  return delayed;
}

int PeriodSolver::starOf(int firing) const {
  return static_cast<int>(std::ranges::upper_bound(firstFiring_, firing) - firstFiring_.begin()) - 1;
}

Cycle PeriodSolver::cycleThrough(int firing) const {
  // No star is slower alone than the period tried, so the cycle leaves by some wait.
  while (causes_[firing].wait == kNone) firing = causes_[firing].firing;
  const int start = causes_[firing].firing;
  Cycle cycle{{0, 0}};
  int star = starOf(firing = start);
  do {
    const Network::Task& task = network_.stars[star];
    int64_t run = 0;
    for (; causes_[firing].wait == kNone; firing = causes_[firing].firing, ++run)
      if (firing == firstFiring_[star]) ++cycle.period.iterations;
    const int wait = causes_[firing].wait, n = firing - firstFiring_[star];
    cycle.period.ticks += task.ticks * (task.serial ? run + 1 : 1);
    cycle.period.iterations += edges_[star][n * task.waits.size() + wait].distance;
    cycle.visits.push_back({star, run, n, task.waits[wait]});
    firing = causes_[firing].firing;
    star = task.waits[wait].star;
  } while (firing != start);
  return cycle;
}

std::vector<Cycle> PeriodSolver::causeCycles() {
  std::vector<Cycle> cycles;
  marks_.assign(causes_.size(), kNone);
  for (int start = static_cast<int>(causes_.size()) - 1; start >= 0; --start) {
    int firing = start;
    for (; firing != kNone && marks_[firing] == kNone; firing = causes_[firing].firing) marks_[firing] = start;
    if (firing != kNone && marks_[firing] == start) cycles.push_back(cycleThrough(firing));
  }
  std::ranges::stable_sort(cycles, std::greater<>(), &Cycle::period);
  return cycles;
}

std::vector<Cycle> PeriodSolver::slowestCycles(const Capacities& capacities, const Cycle& known,
                                               const PeriodTest& tooSlow) {
  // An order that is possible in less room still is.
  if (order_.empty() || !std::ranges::equal(capacities, orderedIn_, std::greater_equal<>())) {
    Execution execution = execute(network_, capacities);
    if (execution.deadlock) return {std::move(*execution.deadlock)};
    setOrder(execution.order);
    orderedIn_ = capacities;
  }
  setCapacities(capacities);
  std::vector<Cycle> slowest{known};
  while (!tooSlow(slowest.front().period)) {
    ends_.assign(network_.firings, 0);
    causes_.assign(network_.firings, {});
    const Period period = slowest.front().period;
    // The first pass only lays an iteration out.
    delayFirings(period);
    std::vector<Cycle> slower;
    while (slower.empty() && delayFirings(period)) slower = causeCycles();
    if (slower.empty()) break;
    slowest = std::move(slower);
  }
  return slowest;
}

Cycle PeriodSolver::criticalCycle(const Capacities& capacities) {
  Cycle busiest;
  for (int star = 0; star < std::ssize(network_.stars); ++star) {
    const Network::Task& task = network_.stars[star];
    if (task.serial && task.firings * task.ticks > busiest.period.ticks)
      busiest = {{task.firings * task.ticks, 1}, {{star}}};
  }
  return slowestCycles(capacities, busiest, [](const Period&) { return false; }).front();
}

}  // namespace mdsdf::analysis
