// A scratch folder for tests that need files.
#pragma once

#include <filesystem>
#include <functional>
#include <string>

namespace mdsdf::test {

class Workspace {
 public:
  Workspace();
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace();

  const std::filesystem::path& folder() const { return folder_; }
  /// Saves `text` under `name`, and returns its path.
  std::filesystem::path write(const std::string& name, const std::string& text) const;

 private:
  std::filesystem::path folder_;
};

/// The text of the Error that `step` throws, or "no error".
std::string errorOf(const std::function<void()>& step);

}  // namespace mdsdf::test
