// Executes a schedule, in the buffers that it states.
#pragma once

#include <filesystem>

#include "schedule/schedule.hpp"

namespace mdsdf {

struct RunResult {
  int64_t iterations = 0;  ///< Of the part that lasts longest.
  std::vector<std::filesystem::path> outputs;
  int64_t bufferBytes = 0;
  double ioSeconds = 0, computeSeconds = 0;
};

/// Relative outputs go to `folder`, and if `confined`, none may leave it. They get their names only if the whole run
/// succeeds.
RunResult run(const Schedule& schedule, const std::filesystem::path& folder, bool confined = false);

}  // namespace mdsdf
