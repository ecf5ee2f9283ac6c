// Nested loops in which each node appears once, grouped for the least buffer memory.
#pragma once

#include "schedule/arranger.hpp"

namespace mdsdf {

/// The most runs that `compact` spends on saving memory.
inline constexpr int64_t kMostCompactRuns = 1 << 20;

class NestedArranger final : public Arranger {
 public:
  /// With `weaveFiniteAxes`, a change of rate along a finite axis is ordered firing by firing instead.
  explicit NestedArranger(bool weaveFiniteAxes = false) : weaveFiniteAxes_(weaveFiniteAxes) {}

  std::vector<Step> arrange(const Group& group) const override;

 private:
  std::optional<Step> loopOverAll(const Group& group) const;

  bool weaveFiniteAxes_;
};

}  // namespace mdsdf
