// Executes a schedule, in the buffers that it states.
#pragma once

#include <filesystem>

#include "engine/recording.hpp"

namespace mdsdf {

struct RunResult {
  int64_t iterations = 0;  ///< Of the part that lasts longest.
  std::vector<std::filesystem::path> outputs;
  int64_t bufferBytes = 0;
  double ioSeconds = 0, computeSeconds = 0;
};

Binding bindingOf(const Model& model, const Node& node, io::Outputs& outputs);

/// Leaves the files staged in `outputs`. `recording` may be null.
RunResult execute(const Schedule& schedule, io::Outputs& outputs, Recording* recording);

/// Gives the files their names, all or none.
void commit(io::Outputs& outputs, RunResult& result);

}  // namespace mdsdf
