// Checking outputs against a suite's baselines, and recording them.
#pragma once

#include <mutex>
#include <set>

#include "io/outputs.hpp"
#include "suite/runner.hpp"

namespace mdsdf::suite {

void stageCopy(io::Outputs& outputs, const std::filesystem::path& file, const std::filesystem::path& name);

/// From the suite's folder.
std::filesystem::path baselineOf(const Suite& suite, const Case& test, const ExpectedOutput& output);

class Baselines {
 public:
  Baselines(const Suite& suite, bool update) : suite_(suite), update_(update) {}

  /// `written` are the files that the run made, from `folder`. Threads may call this at once.
  void check(const std::filesystem::path& folder, const std::vector<std::filesystem::path>& written,
             CaseResult& result);

 private:
  std::vector<ExpectedOutput> expectedOutputs(const Case& test,
                                              const std::vector<std::filesystem::path>& written) const;
  OutputResult checkOutput(const Case& test, const std::filesystem::path& file, const ExpectedOutput& output);
  void record(const std::filesystem::path& file, const std::filesystem::path& baseline) const;

  const Suite& suite_;
  bool update_;
  std::mutex updating_;
  /// Of cases that share a baseline, the first settles it, and the others are held to it.
  std::set<std::filesystem::path> settled_;
};

}  // namespace mdsdf::suite
