#include "support/workspace.hpp"

#include <cstdlib>
#include <fstream>

#include "core/diagnostic.hpp"

namespace mdsdf::test {

Workspace::Workspace() {
  std::string pattern = std::filesystem::temp_directory_path() / "mdsdf-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make " + pattern);
  folder_ = pattern;
}

Workspace::~Workspace() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::filesystem::path Workspace::write(const std::string& name, const std::string& text) const {
  std::filesystem::path path = folder_ / name;
  std::filesystem::create_directories(path.parent_path());
  std::ofstream(path, std::ios::binary) << text;
  return path;
}

std::string errorOf(const std::function<void()>& step) {
  try {
    step();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace mdsdf::test
