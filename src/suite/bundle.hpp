// What another machine needs to run one case.
#pragma once

#include "suite/suite.hpp"

namespace mdsdf::suite {

struct Bundle {
  /// Whether copies of `files` are sure to be enough. They are not if the graph does not load, or has an absolute path.
  bool isPortable = true;
  std::filesystem::path root;  ///< Absolute. The other paths start from it, and never climb out of it.
  std::filesystem::path suiteFile;
  std::vector<std::filesystem::path> files;  ///< The suite, the graph, all that it reads, and the baselines that exist.
};

/// Loads the case's graph, from the suite's folder as the current one: no other thread may be at work.
Bundle bundleOf(const Suite& suite, const Case& test);

}  // namespace mdsdf::suite
