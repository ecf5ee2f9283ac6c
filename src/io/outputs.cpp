#include "io/outputs.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>
#include <optional>
#include <set>

#include "io/file.hpp"
#include "io/interrupt.hpp"
#include "io/paths.hpp"

namespace mdsdf::io {
namespace fs = std::filesystem;

struct Staged {
  fs::path name, target, temporary;
  bool swapped = false;  ///< The temporary name now holds the earlier output.
};

namespace {

bool swapNames(const Staged& file) {
  return renameat2(AT_FDCWD, file.temporary.c_str(), AT_FDCWD, file.target.c_str(), RENAME_EXCHANGE) == 0;
}

// Swapping keeps the earlier output until all are in place. Where a file system cannot swap, it is replaced at once.
bool publish(Staged& file) {
  std::error_code ignored;
  file.swapped = fs::is_regular_file(file.target, ignored) && swapNames(file);
  return file.swapped || std::rename(file.temporary.c_str(), file.target.c_str()) == 0;
}

void withdraw(const Staged& file) {
  if (file.swapped)
    swapNames(file);
  else
    std::rename(file.target.c_str(), file.temporary.c_str());
}

}  // namespace

struct Outputs::State {
  fs::path folder;
  bool confined = false;
  std::set<std::pair<dev_t, ino_t>> inputs;
  std::set<fs::path> claimed;
  std::vector<Staged> staged;
  std::vector<fs::path> madeFolders;
  InterruptGuard guard{[this] { discard(); }};

  void discard() {
    for (const Staged& file : staged) unlink(file.temporary.c_str());
    for (auto made = madeFolders.rbegin(); made != madeFolders.rend(); ++made) rmdir(made->c_str());
    staged.clear();
    madeFolders.clear();
  }

  // Returns the permissions of the file that `target` would replace, if there is one.
  std::optional<mode_t> checkTarget(const OutputPath& output, const fs::path& target) const {
    if (claimed.contains(target)) refuseOutput(output, "two outputs have this same path");
    struct stat status{};
    if (stat(target.c_str(), &status) != 0) {
      if (errno != ENOENT) refuseOutput(output, std::strerror(errno));
      return std::nullopt;
    }
    if (!S_ISREG(status.st_mode))
      refuseOutput(output, S_ISDIR(status.st_mode) ? "it is a folder" : "it is not a regular file");
    if (inputs.contains({status.st_dev, status.st_ino}))
      refuseOutput(output, "it is also an input", {"hint: give the output another name, or another folder with --out"});
    if (access(target.c_str(), W_OK) != 0) refuseOutput(output, std::strerror(errno));
    return status.st_mode & ACCESSPERMS;
  }

  void makeFolder(const OutputPath& output, const fs::path& path) {
    if (access(path.c_str(), F_OK) == 0 || !path.has_relative_path()) return;
    if (claimed.contains(path)) refuseOutput(output, "its folder is the path of another output");
    makeFolder(output, path.parent_path());
    if (mkdir(path.c_str(), ACCESSPERMS) == 0)
      madeFolders.push_back(path);
    else if (errno != EEXIST)
      refuseOutput(output, fmt::format("the folder '{}' cannot be made: {}", path.string(), std::strerror(errno)));
  }

  static fs::path makeTemporary(const OutputPath& output, const fs::path& parent, std::optional<mode_t> permissions) {
    static int serial = 0;
    while (true) {
      fs::path path = parent / fmt::format(".mdsdf-{}-{}.part", getpid(), serial++);
      const int descriptor = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE);
      if (descriptor < 0 && errno == EEXIST) continue;
      if (descriptor < 0) refuseOutput(output, std::strerror(errno));
      if (permissions) fchmod(descriptor, *permissions);
      close(descriptor);
      return path;
    }
  }
};

void refuseOutput(const OutputPath& output, std::string_view cause, std::vector<std::string> notes) {
  throw Error(output.where, fmt::format("cannot write '{}': {}", output.path.string(), cause), std::move(notes));
}

Outputs::Outputs(fs::path folder, const std::vector<fs::path>& inputs, bool confined)
    : state_(std::make_unique<State>()) {
  state_->folder = std::move(folder);
  state_->confined = confined;
  for (const fs::path& input : inputs) {
    struct stat status{};
    if (stat(input.c_str(), &status) == 0) state_->inputs.emplace(status.st_dev, status.st_ino);
  }
}

Outputs::~Outputs() {
  const auto lock = InterruptGuard::postpone();
  state_->discard();
}

fs::path Outputs::stage(const OutputPath& output) {
  const fs::path name = state_->folder / output.path, target = realPath(name);
  if (!output.path.has_filename() || !target.has_filename()) refuseOutput(output, "the path names no file");
  if ((state_->confined || !output.mayLeaveFolder) && !liesWithin(target, realPath(state_->folder))) {
    refuseOutput(output, "it lies outside the output folder",
                 {state_->confined ? "hint: give a path within it"
                                   : "hint: choose the folder with --out, or give this path with --set"});
  }
  const auto lock = InterruptGuard::postpone();
  state_->makeFolder(output, target.parent_path());
  const std::optional<mode_t> permissions = state_->checkTarget(output, target);
  fs::path temporary = State::makeTemporary(output, target.parent_path(), permissions);
  state_->staged.push_back({name.lexically_normal(), target, temporary});
  state_->claimed.insert(target);
  return temporary;
}

std::vector<StagedFile> Outputs::staged() const {
  const auto lock = InterruptGuard::postpone();
  std::vector<StagedFile> files;
  for (const Staged& file : state_->staged) files.push_back({file.temporary, file.name});
  return files;
}

std::vector<fs::path> Outputs::commit() {
  const auto lock = InterruptGuard::postpone();
  std::vector<Staged>& staged = state_->staged;
  std::vector<fs::path> names;
  for (Staged& file : staged) {
    if (!publish(file)) {
      const int cause = errno;
      for (size_t i = 0; i < names.size(); ++i) withdraw(staged[i]);
      failToWrite(file.name, std::strerror(cause));
    }
    names.push_back(file.name);
  }
  for (const Staged& file : staged)
    if (file.swapped) unlink(file.temporary.c_str());
  staged.clear();
  state_->madeFolders.clear();
  return names;
}

}  // namespace mdsdf::io
