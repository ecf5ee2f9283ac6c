// Paths that stand for several files, and paths that must stay in a folder.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace mdsdf::io {

/// The absolute path with no `..` or symbolic link in it. The file need not exist.
std::filesystem::path realPath(const std::filesystem::path& path);

/// Whether one real path is the other or lies under it.
bool liesWithin(const std::filesystem::path& path, const std::filesystem::path& folder);

/// Whether `pattern` holds `*`, `?` or `[`, and is not simply the name of a file in `folder`.
bool isGlob(const std::filesystem::path& folder, const std::string& pattern);

/// The files that match, with f2 before f10. `folder` is taken literally.
std::vector<std::filesystem::path> expandGlob(const std::filesystem::path& folder, const std::string& pattern);

/// A path in which `%d` or `%04d` stands for a number, and `%%` for a percent sign.
class NumberedPath {
 public:
  explicit NumberedPath(std::string_view pattern);

  bool hasNumber() const { return !widths_.empty(); }
  std::filesystem::path with(std::int64_t number) const;

 private:
  std::vector<std::string> texts_{""};  ///< Around the numbers.
  std::vector<int> widths_;
};

}  // namespace mdsdf::io
