// Cycles of waits among firings. One of them sets the period, or is the deadlock.
#pragma once

#include <cmath>
#include <compare>
#include <functional>

#include "analysis/network.hpp"

namespace mdsdf::analysis {

__extension__ using Wide = __int128;

/// Ticks per iteration, as an exact fraction. That of a deadlock is 1 / 0.
struct Period {
  int64_t ticks = 0, iterations = 1;

  double value() const {
    return iterations == 0 ? HUGE_VAL : static_cast<double>(ticks) / static_cast<double>(iterations);
  }
  std::string text() const {
    return ticks % iterations == 0 ? std::to_string(ticks / iterations) : fmt::format("{:.10g}", value());
  }
  friend std::strong_ordering operator<=>(const Period& a, const Period& b) {
    return Wide{a.ticks} * b.iterations <=> Wide{b.ticks} * a.iterations;
  }
  friend bool operator==(const Period& a, const Period& b) { return std::is_eq(a <=> b); }
};
inline constexpr Period kDeadlock{1, 0};

using PeriodTest = std::function<bool(const Period&)>;

struct Cycle {
  /// The cycle comes to a star, goes back through `run` of its firings to `firing`, and leaves by a wait.
  struct Visit {
    int star = 0;
    int64_t run = 0, firing = 0;
    Wait wait;
  };

  Period period;
  /// Each waits for the next, and the last for the first. A star that waits only for its own firing before has one
  /// visit, whose `wait` means nothing.
  std::vector<Visit> visits;

  /// In file order.
  std::vector<int> stars() const;
};

/// A buffer with at least so many tokens.
struct Size {
  int buffer = 0;
  int64_t tokens = 0;
};

/// Takes the largest total of steps for which `grow(step)` succeeds: doubling ones first, then halving ones.
template <typename Grow>
void growWhile(Grow grow) {
  int64_t step = 1;
  while (grow(step)) step *= 2;
  for (step /= 2; step > 0; step /= 2) grow(step);
}

/// Each buffer whose room `cycle` waits for, with one token more than its capacity.
std::vector<Size> waitedFor(const Cycle& cycle, const Capacities& capacities);

/// `cycle` is too slow under `capacities`. Returns sizes of which any capacities that are fast enough reach at least
/// one, each as large as can be told from the cycle alone.
std::vector<Size> remedies(const Network& network, const Cycle& cycle, Capacities capacities,
                           const PeriodTest& tooSlow);

}  // namespace mdsdf::analysis
