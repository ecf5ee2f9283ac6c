// An option that names a file for the command to write, such as --report.
#pragma once

#include <fmt/format.h>

#include <algorithm>

#include "cli/command.hpp"
#include "io/file.hpp"
#include "io/outputs.hpp"

namespace mdsdf::cli {

/// Its path starts from the current folder.
class FileOption {
 public:
  using Paths = std::vector<std::filesystem::path>;

  /// The name must end in one of `extensions`, so that a slip cannot replace a graph or a picture.
  FileOption(std::string name, std::string help, std::vector<std::string> extensions = {".html", ".htm"})
      : name_(std::move(name)), help_(std::move(help)), extensions_(std::move(extensions)) {}

  Option option() { return {name_, &path_, help_, "FILE"}; }
  const std::string& path() const { return path_; }
  explicit operator bool() const { return !path_.empty(); }

  /// Claims the file among others, whose folder is `folder`.
  io::StagedFile stage(io::Outputs& outputs, const std::filesystem::path& folder = ".") const {
    if (!std::ranges::contains(extensions_, io::extensionOf(path_)))
      io::refuseOutput({path_}, fmt::format("the name must end in {}", fmt::join(extensions_, " or ")));
    return {outputs.stage({folder == "." ? std::filesystem::path(path_) : std::filesystem::absolute(path_), {}, true}),
            path_};
  }

  /// For a command's only file. `check` fails before the work if `write` would fail after it.
  void check(const Paths& inputs) const {
    io::Outputs outputs(".", inputs);
    stage(outputs);
  }
  void write(const Paths& inputs, std::string_view text) const {
    io::Outputs outputs(".", inputs);
    io::writeText(stage(outputs), text);
    outputs.commit();
  }

 private:
  std::string name_, help_, path_;
  std::vector<std::string> extensions_;
};

}  // namespace mdsdf::cli
