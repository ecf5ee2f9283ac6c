// The instruction sets to test kernels on.
#pragma once

#include <hwy/targets.h>

#include <algorithm>
#include <vector>

namespace mdsdf::test {

/// Highway's own list lacks the baseline if another compiler built the library.
inline std::vector<int64_t> vectorTargets() {
  std::vector<int64_t> targets = hwy::SupportedAndGeneratedTargets();
  if (!std::ranges::contains(targets, HWY_STATIC_TARGET)) targets.push_back(HWY_STATIC_TARGET);
  return targets;
}

}  // namespace mdsdf::test
