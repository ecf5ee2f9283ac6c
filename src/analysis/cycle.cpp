#include "analysis/cycle.hpp"

#include <algorithm>
#include <set>

namespace mdsdf::analysis {
namespace {

/// Follows a cycle's waits again after buffers have grown. Each wait then ends at an earlier firing, which shortens
/// the run that follows it or, past that, puts the rest of the walk behind. What results is still a cycle.
class Retracing {
 public:
  Retracing(const Network& network, const Cycle& cycle, const Capacities& capacities)
      : network_(network),
        visits_(cycle.visits),
        iterations_(cycle.period.iterations),
        regime_(iterations_ == 0 ? Regime::Actual : Regime::Steady) {
    // To close behind its start costs a whole iteration, so it starts where it can fall back furthest.
    const auto slack = [&](const Cycle::Visit& visit) {
      return static_cast<double>(visit.run + 1) / static_cast<double>(network.stars[visit.star].firings);
    };
    std::ranges::rotate(visits_, std::ranges::max_element(visits_, {}, slack));
    for (const Cycle::Visit& visit : visits_)
      awaited_.push_back(network.awaited(visit.wait, visit.firing, capacities[visit.wait.buffer], regime_));
  }

  /// A lower bound on the period under `capacities`.
  Period period(const Capacities& capacities) const {
    constexpr int64_t kMaxIterationsBehind = int64_t{1} << 24;  // Beyond it, counts of tokens could overflow.
    Period found{0, iterations_};
    int64_t behind = 0;
    for (size_t i = 0; i < visits_.size(); ++i) {
      const Cycle::Visit& visit = visits_[i];
      const bool closes = i + 1 == visits_.size();
      const Cycle::Visit& next = visits_[closes ? 0 : i + 1];
      const Network::Task& star = network_.stars[next.star];
      const int64_t awaited =
          network_.awaited(visit.wait, visit.firing - behind, capacities[visit.wait.buffer], regime_);
      int64_t run = next.run - (awaited_[i] - awaited);
      behind = std::max<int64_t>(-run, 0);
      if (behind > (iterations_ == 0 ? (closes ? 0 : next.firing) : kMaxIterationsBehind * star.firings)) return {};
      if (closes) found.iterations += ceilDiv(behind, star.firings);
      run += closes ? roundUp(behind, star.firings) : behind;
      found.ticks += star.ticks * (star.serial && iterations_ > 0 ? run + 1 : 1);
    }
    return iterations_ == 0 ? kDeadlock : found;
  }

 private:
  const Network& network_;
  std::vector<Cycle::Visit> visits_;
  std::vector<int64_t> awaited_;
  int64_t iterations_;
  Regime regime_;
};

}  // namespace

std::vector<int> Cycle::stars() const {
  std::set<int> visited;
  for (const Visit& visit : visits) visited.insert(visit.star);
  return {visited.begin(), visited.end()};
}

std::vector<Size> waitedFor(const Cycle& cycle, const Capacities& capacities) {
  std::vector<char> waited(capacities.size());
  for (const Cycle::Visit& visit : cycle.visits)
    if (visit.wait.forRoom) waited[visit.wait.buffer] = 1;
  std::vector<Size> sizes;
  for (int buffer = 0; buffer < std::ssize(capacities); ++buffer)
    if (waited[buffer] != 0) sizes.push_back({buffer, capacities[buffer] + 1});
  return sizes;
}

std::vector<Size> remedies(const Network& network, const Cycle& cycle, Capacities capacities,
                           const PeriodTest& tooSlow) {
  const Retracing retracing(network, cycle, capacities);
  for (const Size& size : waitedFor(cycle, capacities)) {
    growWhile([&, &capacity = capacities[size.buffer]](int64_t step) {
      capacity += step;
      if (capacity <= kMaxBufferTokens && tooSlow(retracing.period(capacities))) return true;
      capacity -= step;
      return false;
    });
  }
  return waitedFor(cycle, capacities);
}

}  // namespace mdsdf::analysis
