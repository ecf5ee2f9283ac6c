// A regression suite, with its globs and sweeps expanded into single cases.
#pragma once

#include <filesystem>
#include <optional>

#include "io/compare.hpp"

namespace mdsdf::suite {

inline constexpr int64_t kMostCases = 100'000;

struct ExpectedOutput {
  std::filesystem::path name;  ///< Within the case's output folder.
  io::Tolerance tolerance;
  std::filesystem::path baseline;  ///< Within the suite's baselines; empty for the usual place.
  std::filesystem::path
      reference;  ///< From the suite's folder: a file that stands for the baseline, and is never recorded.
};

struct Expectation {
  /// Every file that the run writes has a baseline, and every baseline is written.
  bool allOutputs = false;
  io::Tolerance tolerance;
  std::vector<ExpectedOutput> outputs;
  std::vector<std::pair<std::string, Shape>> repetitions;
  std::optional<int64_t> memoryBytes;
  std::optional<std::string> error;  ///< Part of the message that the graph must fail with.
  bool runs = true;                  ///< Otherwise the graph is only scheduled.
};

struct Case {
  std::string name;                    ///< Also its folder among the outputs and among the baselines.
  std::string group;                   ///< The name without the swept values.
  std::filesystem::path graph;         ///< From the suite's folder.
  std::vector<std::string> overrides;  ///< NAME=VALUE, for `--set`.
  std::vector<std::string> options;    ///< The others for `run` and `schedule`.
  std::vector<std::pair<std::string, std::string>> swept;  ///< The values that tell it from the rest of its group.
  double timeout = 0;
  std::shared_ptr<const Expectation> expect;
};

struct Suite {
  std::filesystem::path file, folder;  ///< Absolute.
  std::filesystem::path baselines;     ///< From `folder`, or absolute. No baseline is recorded elsewhere.
  std::vector<Case> cases;
};

/// Throws an Error that holds all the independent faults that it finds.
Suite loadSuite(const std::filesystem::path& file);

/// Keeps the cases whose names contain one of `patterns`, which may hold `*` and `?`, or are one of `names`. Without
/// either, it keeps all. Throws an Error for one that matches no case.
void selectCases(Suite& suite, const std::vector<std::string>& patterns, const std::vector<std::string>& names);

}  // namespace mdsdf::suite
