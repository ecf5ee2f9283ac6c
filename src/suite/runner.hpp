// Running a suite's cases and judging them.
#pragma once

#include <functional>

#include "suite/suite.hpp"

namespace mdsdf::suite {

struct OutputResult {
  std::filesystem::path name;
  std::optional<io::Comparison> comparison;  ///< With its baseline; none if that was missing or has been recorded.
  bool recorded = false;
};

struct CaseResult {
  const Case* test = nullptr;
  std::vector<std::string> faults;  ///< All but outputs that differ.
  std::vector<OutputResult> outputs;
  std::optional<int64_t> memoryBytes;
  double seconds = 0;

  bool passed() const;
};

struct RunOptions {
  std::filesystem::path folder;   ///< Each case writes in a folder of its own under this.
  bool update = false;            ///< Record each baseline that is missing or differs.
  std::optional<double> timeout;  ///< Instead of each case's own.
  int jobs = 1;
};

/// Calls `onDone` for one case at a time, in the suite's order.
std::vector<CaseResult> runSuite(const Suite& suite, const RunOptions& options,
                                 const std::function<void(const CaseResult&)>& onDone);

}  // namespace mdsdf::suite
