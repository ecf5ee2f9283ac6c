#include "suite/baselines.hpp"

#include <algorithm>
#include <cmath>

#include "io/outputs.hpp"
#include "io/paths.hpp"

namespace mdsdf::suite {
namespace fs = std::filesystem;

namespace {

// The files in a case's usual folder of baselines, from that folder.
std::vector<fs::path> recordedBaselines(const Suite& suite, const Case& test) {
  const fs::path folder = suite.folder / suite.baselines / test.name;
  std::vector<fs::path> names;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error))
    if (entry->is_regular_file(error) && !entry->path().filename().string().starts_with('.'))
      names.push_back(entry->path().lexically_relative(folder));
  std::ranges::sort(names);
  return names;
}

// A plot holds no tokens to measure.
io::Comparison compareOutput(const fs::path& found, const fs::path& wanted, const io::Tolerance& tolerance) {
  if (io::extensionOf(found) != ".svg") return io::compareFiles(found, wanted, tolerance);
  const io::File a(found), b(wanted);
  return {.mismatch = a.head(a.size()) == b.head(b.size()) ? "" : "the drawing has changed", .psnr = HUGE_VAL};
}

}  // namespace

void stageCopy(io::Outputs& outputs, const fs::path& file, const fs::path& name) {
  std::error_code error;
  fs::copy_file(file, outputs.stage({name}), fs::copy_options::overwrite_existing, error);
  if (error) io::failToWrite(name, error.message());
}

fs::path baselineOf(const Suite& suite, const Case& test, const ExpectedOutput& output) {
  if (!output.reference.empty()) return output.reference;
  return suite.baselines / (output.baseline.empty() ? test.name / output.name : output.baseline);
}

std::vector<ExpectedOutput> Baselines::expectedOutputs(const Case& test, const std::vector<fs::path>& written) const {
  if (!test.expect->allOutputs) return test.expect->outputs;
  const std::vector<fs::path> recorded = recordedBaselines(suite_, test);
  std::set<fs::path> names(written.begin(), written.end());
  names.insert(recorded.begin(), recorded.end());
  std::vector<ExpectedOutput> outputs;
  outputs.reserve(names.size());
  for (const fs::path& name : names) outputs.push_back({name, test.expect->tolerance});
  return outputs;
}

void Baselines::check(const fs::path& folder, const std::vector<fs::path>& written, CaseResult& result) {
  const Case& test = *result.test;
  const std::set<fs::path> isWritten(written.begin(), written.end());
  for (const ExpectedOutput& output : expectedOutputs(test, written)) {
    try {
      if (!isWritten.contains(output.name)) {
        throw Error(fmt::format("the run did not write '{}'{}", output.name.string(),
                                test.expect->allOutputs ? "; if it should not, delete its baseline" : ""));
      }
      result.outputs.push_back(checkOutput(test, folder / output.name, output));
    } catch (const Error& error) {
      result.faults.push_back(error.diagnostics()[0].message);
    }
  }
}

OutputResult Baselines::checkOutput(const Case& test, const fs::path& file, const ExpectedOutput& output) {
  const fs::path name = baselineOf(suite_, test, output), baseline = io::realPath(suite_.folder / name);
  if (baseline == io::realPath(file)) throw Error(fmt::format("'{}' is its own baseline", output.name.string()));
  std::unique_lock lock(updating_, std::defer_lock);
  if (update_) lock.lock();
  const bool mayRecord = update_ && output.reference.empty() && settled_.insert(baseline).second;
  try {
    if (std::error_code ignored; output.reference.empty() && !fs::exists(baseline, ignored))
      throw Error(fmt::format("the baseline '{}' is missing; --update records it", name.string()));
    io::Comparison comparison = compareOutput(file, baseline, output.tolerance);
    if (comparison.equal() || !mayRecord) return {output.name, std::move(comparison)};
  } catch (const Error&) {
    if (!mayRecord) throw;
  }
  record(file, name);
  return {output.name, std::nullopt, true};
}

void Baselines::record(const fs::path& file, const fs::path& baseline) const {
  const fs::path target = suite_.folder / baseline;
  if (io::realPath(target) != target) io::failToWrite(baseline, "a baseline is never recorded through a symbolic link");
  // So that no suite can make its output pass for a script or a graph.
  if (io::extensionOf(target) != io::extensionOf(file))
    io::failToWrite(baseline, "a baseline is recorded only under its output's extension");
  io::Outputs outputs(suite_.folder / suite_.baselines);
  stageCopy(outputs, file, target);
  outputs.commit();
}

}  // namespace mdsdf::suite
