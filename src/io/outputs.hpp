// The files that a command writes. They appear under their final names together, and only on success.
#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "core/diagnostic.hpp"

namespace mdsdf::io {

struct StagedFile;

/// An output's path as a user gave it.
struct OutputPath {
  std::filesystem::path path;
  Location where;
  bool mayLeaveFolder = false;  ///< True for a path from the command line.
};

/// Throws an Error that says why `output` cannot be written.
[[noreturn]] void refuseOutput(const OutputPath& output, std::string_view cause, std::vector<std::string> notes = {});

class Outputs {
 public:
  /// Relative paths start from `folder`. None of `inputs` may be overwritten. If `confined`, no path may leave the
  /// folder, wherever it came from.
  explicit Outputs(std::filesystem::path folder, const std::vector<std::filesystem::path>& inputs = {},
                   bool confined = false);
  /// Removes all that was staged and not committed.
  ~Outputs();

  /// Claims `output`, and returns an empty temporary file to write in its stead. Throws an Error if the path leaves
  /// the folder, is claimed already, is an input, or cannot be written.
  std::filesystem::path stage(const OutputPath& output);

  /// The files so far, in the order in which they were staged.
  std::vector<StagedFile> staged() const;

  /// Gives each staged file its final name, and returns these names.
  std::vector<std::filesystem::path> commit();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace mdsdf::io
