// Each cycle that is too slow demands that one of its buffers grow. The search tries the least total that meets all
// demands so far, which either is fast enough, and so the least that is, or shows more cycles.
#include "analysis/sizing.hpp"

#include "analysis/cover.hpp"

namespace mdsdf::analysis {
namespace {

Sizing sizing(const Network& network, const Capacities& capacities, const Period& period) {
  Sizing made{capacities, period};
  for (size_t i = 0; i < capacities.size(); ++i) {
    made.tokens += capacities[i];
    made.bytes = cappedSum(made.bytes, cappedProduct(capacities[i], network.model.channels[i].tokenBytes));
  }
  return made;
}

class Sizer {
 public:
  Sizer(const Network& network, const Cycle& unlimited, Patience& patience)
      : network_(network),
        unlimited_(unlimited),
        patience_(patience),
        solver_(network),
        cover_(network.least, patience),
        tried_(sizing(network, network.least, kDeadlock)) {}

  /// The least total that meets `goal`, or none if patience runs out. What was too slow before must still be.
  std::optional<Sizing> next(const Goal& goal) {
    while (true) {
      for (const Cycle& cycle : cycles_)
        if (goal.tooSlow(cycle.period)) demandRemedy(cycle, goal);
      std::optional<Capacities> capacities = cover_.cheapest();
      if (!capacities) return std::nullopt;
      cycles_ = solver_.slowestCycles(*capacities, unlimited_, goal.tooSlow);
      tried_ = sizing(network_, *capacities, cycles_.front().period);
      if (!goal.tooSlow(tried_.period)) return tried_;
      if (patience_.progressIsDue()) logProgress(fmt::format("trying buffers of {} tokens in all", tried_.tokens));
    }
  }

  int64_t tokensTried() const { return tried_.tokens; }

 private:
  void demandRemedy(const Cycle& cycle, const Goal& goal) {
    constexpr size_t kFewDemands = 8;
    std::vector<Size> sizes = remedies(network_, cycle, tried_.capacities, goal.tooSlow);
    if (sizes.size() > 1 && cover_.openDemands() > kFewDemands) sharpen(sizes, goal);
    if (std::ranges::any_of(sizes, [](const Size& size) { return size.tokens > kMaxBufferTokens; }))
      throw Error(network_.model.graph->where, "so short a period takes buffers beyond the limit of 2^40 tokens");
    cover_.demand(sizes);
  }

  /// Raises a demand for as long as any cycle stays too slow, not only its own. Each step solves for a period, which
  /// pays once demands pile up.
  void sharpen(std::vector<Size>& sizes, const Goal& goal) {
    // From just below the goal, one round of the solver tells whether it is met.
    constexpr int64_t kFine = 1024;
    Cycle known = unlimited_;
    if (goal.period < static_cast<double>(kMaxBufferTokens))
      known.period = std::max(known.period, Period{static_cast<int64_t>(goal.period * kFine) - 1, kFine});

    for (const Size& first : std::vector(sizes)) {
      growWhile([&](int64_t step) {
        Capacities capacities(network_.least.size(), kUnlimited);
        for (const Size& size : sizes) capacities[size.buffer] = size.tokens - 1;
        int64_t& capacity = capacities[first.buffer];
        if (capacity > kMaxBufferTokens - step || patience_.exhausted()) return false;
        capacity += step;
        const Cycle cycle = std::move(solver_.slowestCycles(capacities, known, goal.tooSlow).front());
        if (!goal.tooSlow(cycle.period)) return false;
        sizes = waitedFor(cycle, capacities);
        return true;
      });
    }
  }

  const Network& network_;
  const Cycle& unlimited_;
  Patience& patience_;
  PeriodSolver solver_;
  Cover cover_;
  Sizing tried_;
  std::vector<Cycle> cycles_;  ///< Under `tried_`.
};

void logPoint(const Sizing& point) {
  logProgress(fmt::format("found: {} tokens give a period of {}", point.tokens, point.period.text()));
}

}  // namespace

Sizings tradeoff(const Network& network, const Cycle& unlimited, Patience& patience) {
  Sizer sizer(network, unlimited, patience);
  Sizings front;
  for (Period best = kDeadlock; best > unlimited.period; best = front.points.back().period) {
    std::optional<Sizing> point = sizer.next({[&](const Period& period) { return period >= best; }, best.value()});
    if (!point) {
      front.stoppedAt = sizer.tokensTried();
      break;
    }
    if (!front.points.empty()) {
      if (front.points.back().tokens == point->tokens)
        front.points.pop_back();
      else
        logPoint(front.points.back());
    }
    front.points.push_back(std::move(*point));
  }
  if (!front.points.empty()) logPoint(front.points.back());
  return front;
}

Sizings leastBuffers(const Network& network, const Cycle& unlimited, const Goal& goal, Patience& patience) {
  Sizer sizer(network, unlimited, patience);
  if (std::optional<Sizing> point = sizer.next(goal)) return {{std::move(*point)}};
  return {{}, sizer.tokensTried()};
}

}  // namespace mdsdf::analysis
