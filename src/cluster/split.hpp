// Running a graph on the parts of one input: cutting it, a worker's share, and joining the results.
#pragma once

#include "cluster/division.hpp"
#include "cluster/task.hpp"
#include "schedule/schedule.hpp"

namespace mdsdf::cluster {

inline constexpr int64_t kMostParts = 10'000;

/// What `mdsdf split` is asked.
struct Split {
  std::filesystem::path graph;
  std::vector<std::string> overrides;
  SplitRequest request;
  int threads = 1;
  std::filesystem::path outputFolder;
};

/// Throws an Error if the split would change the result. With `standIn`, which a task gives, the input is not opened.
Division planSplit(const Split& split, const std::string& standIn = {});

/// Writes the input's tokens in `folder`, and returns a task for each part.
std::vector<Task> cutInput(const Split& split, const Division& division, const std::filesystem::path& folder);

/// What a task does.
void runPart(const Split& split, const Division& division, int64_t part, const std::filesystem::path& tokens);

/// Takes the tasks' results from `folder`, runs the remaining stars on them, and returns the files that these wrote.
std::vector<std::filesystem::path> joinParts(const Split& split, const Division& division,
                                             const std::filesystem::path& folder);

}  // namespace mdsdf::cluster
