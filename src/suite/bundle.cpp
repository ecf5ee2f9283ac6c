#include "suite/bundle.hpp"

#include "graph/load.hpp"
#include "io/paths.hpp"
#include "suite/baselines.hpp"

namespace mdsdf::suite {
namespace fs = std::filesystem;
namespace {

// Paths in overrides start from the current folder.
std::optional<std::vector<fs::path>> graphFiles(const Suite& suite, const Case& test) {
  const fs::path before = fs::current_path();
  fs::current_path(suite.folder);
  std::optional<std::vector<fs::path>> files;
  ErrorList().attempt([&] { files = loadGraph(test.graph, test.overrides).inputFiles; });
  fs::current_path(before);
  return files;
}

}  // namespace

Bundle bundleOf(const Suite& suite, const Case& test) {
  const std::optional<std::vector<fs::path>> inputs = graphFiles(suite, test);
  std::vector<fs::path> needed = inputs.value_or(std::vector{test.graph});
  needed.push_back(suite.file.filename());
  for (const ExpectedOutput& output : test.expect->outputs) needed.push_back(baselineOf(suite, test, output));
  if (test.expect->allOutputs)
    for (const fs::path& name : recordedBaselines(suite, test)) needed.push_back(baselineOf(suite, test, {name}));

  Bundle bundle{.isPortable = inputs.has_value(), .root = suite.folder};
  std::set<fs::path> files;
  for (const fs::path& path : needed) {
    std::error_code ignored;
    if (!fs::exists(suite.folder / path, ignored)) continue;
    // After a symbolic link, ".." leads elsewhere than it would among copies.
    const fs::path plain = (suite.folder / path).lexically_normal();
    if (path.is_absolute() || !fs::equivalent(plain, suite.folder / path, ignored)) {
      bundle.isPortable = false;
      continue;
    }
    files.insert(plain);
    const fs::path normal = path.lexically_normal();
    fs::path top = suite.folder;
    for (auto part = normal.begin(); *part == ".."; ++part) top = top.parent_path();
    if (io::liesWithin(bundle.root, top)) bundle.root = top;
  }
  bundle.suiteFile = suite.file.lexically_relative(bundle.root);
  for (const fs::path& file : files) bundle.files.push_back(file.lexically_relative(bundle.root));
  return bundle;
}

}  // namespace mdsdf::suite
