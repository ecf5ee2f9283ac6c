// Cache-sized tiles, inside pieces that threads share.
#pragma once

#include "schedule/arranger.hpp"

namespace mdsdf {

class FastArranger final : public Arranger {
 public:
  std::vector<Step> arrange(const Group& group) const override;

  /// How many of a part's iterations make one period: enough to give many threads a piece each.
  static int64_t iterationsPerPeriod(const Group& part, int64_t iterations);

 private:
  int64_t cycleStep(int64_t, int64_t longest) const override { return longest; }
  std::vector<Step> shareOut(const Group& stage) const;
  std::vector<Step> tile(const Group& stage) const;
};

}  // namespace mdsdf
