// Running a suite's cases and judging them.
#pragma once

#include <functional>

#include "cluster/task.hpp"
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
  std::filesystem::path finished;  ///< Where tasks' results lie, if anywhere. A case that has none there is run here.
};

/// The runs that workers could do. It loads graphs from the suite's folder as the current one: no other thread may be
/// at work.
std::vector<cluster::Task> tasksOf(const Suite& suite, const RunOptions& options);

/// Calls `onDone` for one case at a time, in the suite's order.
std::vector<CaseResult> runSuite(const Suite& suite, const RunOptions& options,
                                 const std::function<void(const CaseResult&)>& onDone);

}  // namespace mdsdf::suite
