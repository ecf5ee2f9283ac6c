// A count that never falls as a star's firings go by.
#pragma once

#include <algorithm>
#include <vector>

#include "core/index.hpp"

namespace mdsdf::analysis {

/// Borders make a run's first iterations irregular. `Steady` carries the later, regular ones back over them.
enum class Regime { Actual, Steady };

struct Staircase {
  std::vector<int64_t> values;  ///< The irregular iterations, then one regular one.
  int64_t steps = 1;            ///< Firings in an iteration.
  int64_t rise = 0;             ///< What a regular iteration adds.

  int64_t size() const { return static_cast<int64_t>(values.size()); }

  /// The value at firing `n`, which may be negative only in the steady regime.
  int64_t at(int64_t n, Regime regime = Regime::Actual) const {
    const int64_t regular = size() - steps;
    if (n < size() && n >= (regime == Regime::Actual ? 0 : regular)) return values[n];
    const int64_t iterations = floorDiv(n - regular, steps);
    return values[n - iterations * steps] + iterations * rise;
  }

  /// The first firing whose value is `value` or more. `rise` must be positive.
  int64_t firstReaching(int64_t value, Regime regime) const {
    if (regime == Regime::Actual && value <= values.back())
      return std::ranges::lower_bound(values, value) - values.begin();
    const int64_t iterations = ceilDiv(value - values.back(), rise);
    const auto found = std::lower_bound(values.end() - steps, values.end(), value - iterations * rise);
    return found - values.begin() + iterations * steps;
  }
};

}  // namespace mdsdf::analysis
