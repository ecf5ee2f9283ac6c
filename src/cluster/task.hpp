// Runs of this program that scripts/cluster.py carries to other machines, and what it brings back.
#pragma once

#include <functional>

#include "graph/graph.hpp"

namespace mdsdf::cluster {

/// A worker copies `files` to their own paths under a folder of its own, and runs `mdsdf ARGUMENTS --out=DIR` in
/// its copy of `folder`.
struct Task {
  struct File {
    std::filesystem::path path;  ///< Absolute.
    int64_t offset = 0;
    std::optional<int64_t> bytes;  ///< Where the copy holds only so many, from `offset`.
  };

  std::string name;
  std::vector<std::string> arguments;
  std::filesystem::path folder;
  std::vector<File> files;
  std::optional<double> timeout;
  bool isEssential = false;  ///< If it fails, the other tasks are in vain.
};

using GraphLoader = std::function<Graph(const std::filesystem::path&, const std::vector<std::string>& overrides)>;

/// The task `mdsdf COMMAND --set=OVERRIDE... GRAPH` in the current folder, with all the files that `load` reads.
/// Throws an Error if the graph does not load, or if copies of its files would not be found.
Task taskOn(const std::string& command, std::filesystem::path graph, std::vector<std::string> overrides,
            const GraphLoader& load);

/// A path to the absolute `path` that holds among a task's copies too.
std::filesystem::path fromCurrentFolder(const std::filesystem::path& path);

std::string tasksJson(const std::vector<Task>& tasks);

/// How a run of this program ended, here or on a worker.
struct Outcome {
  bool timedOut = false;
  int signal = 0;  ///< That ended it, if one did.
  int status = 0;
  std::string out, err;
};

/// What came back from a task.
struct Finished {
  Outcome outcome;
  double seconds = 0;
  std::filesystem::path folder;
  std::vector<std::filesystem::path> outputs;  ///< From `folder`.
};

/// Looks among the results in `folder`; none if no task had this name.
std::optional<Finished> findFinished(const std::filesystem::path& folder, const std::string& name);

}  // namespace mdsdf::cluster
