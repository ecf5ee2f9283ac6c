#include "report/pages/suite_page.hpp"

#include <algorithm>

#include "io/picture.hpp"
#include "report/pages/previews.hpp"
#include "suite/baselines.hpp"

namespace mdsdf::pages {
namespace {

namespace fs = std::filesystem;
using suite::CaseResult;
using suite::OutputResult;

constexpr int64_t kPictureBytes = 6'000'000, kMostPictured = 20;
constexpr size_t kMostPicturedOfCase = 3, kMostReasonBytes = 5000, kMostFailures = 100;

// Of a case that fails in every frame, a few frames leave room for the other cases.
std::vector<const OutputResult*> picturedOutputs(const CaseResult& result) {
  std::vector<const OutputResult*> differing, chosen;
  for (const OutputResult& output : result.outputs)
    if (output.comparison && !output.comparison->equal()) differing.push_back(&output);
  for (const size_t place : evenlySpaced(differing.size(), kMostPicturedOfCase)) chosen.push_back(differing[place]);
  return chosen;
}

fs::path baselineFile(const suite::Suite& suite, const suite::Case& test, const fs::path& name) {
  const auto listed = std::ranges::find(test.expect->outputs, name, &suite::ExpectedOutput::name);
  return suite.folder /
         baselineOf(suite, test, listed == test.expect->outputs.end() ? suite::ExpectedOutput{name} : *listed);
}

Html sideBySide(const fs::path& found, const fs::path& wanted, const OutputResult& output, int64_t budget) {
  const io::Comparison& comparison = *output.comparison;
  const PreviewStyle style{budget / 3, io::formatOfName(found) != nullptr, comparison.worst[Frame]};
  Html figures = preview({found, "found: " + output.name.string()}, style) + preview({wanted, "baseline"}, style);
  if (comparison.mismatch.empty()) figures += differencePreview(found, wanted, comparison, {style.budget, true});
  return grid(figures, style.isSmall);
}

Html failuresPart(const suite::Suite& suite, const fs::path& folder, std::span<const CaseResult*> failed) {
  const std::span listed = failed.first(std::min(failed.size(), kMostFailures));
  int64_t wanted = 0;
  for (const CaseResult* result : listed) wanted += std::ssize(picturedOutputs(*result));
  const int64_t pictured = std::min(wanted, kMostPictured);

  Html part;
  if (listed.size() < failed.size()) part += note(fmt::format("These are the first {}.", listed.size()));
  if (pictured < wanted) part += note(fmt::format("Only the first {} differences are pictured.", pictured));
  for (int64_t left = pictured; const CaseResult* result : listed) {
    const suite::Case& test = *result->test;
    const std::string reasons = reasonsOf(*result);
    part += element("h3 class=failed", text(test.name)) +
            listing(reasons.substr(0, kMostReasonBytes) + (reasons.size() > kMostReasonBytes ? "..." : ""));
    for (const OutputResult* output : picturedOutputs(*result)) {
      if (left-- > 0)
        part += sideBySide(folder / test.name / output->name, baselineFile(suite, test, output->name), *output,
                           kPictureBytes / pictured);
    }
  }
  return part;
}

}  // namespace

std::string suitePage(const suite::Suite& suite, const fs::path& folder, const CaseResults& results) {
  std::vector<const CaseResult*> cases;
  for (const CaseResult& result : results) cases.push_back(&result);
  const auto passed = std::ranges::stable_partition(cases, std::not_fn(&CaseResult::passed)).begin();
  const std::span failed(cases.begin(), passed);

  Rows rows{{"case", "graph", "status", "seconds", "buffers"}};
  for (const CaseResult* result : cases) {
    rows.push_back({result->test->name, result->test->graph.string(), statusOf(*result),
                    fmt::format("{:.2f}", result->seconds),
                    result->memoryBytes ? bytesText(*result->memoryBytes) : ""});
  }
  Page page(
      "mdsdf test", suite.file.filename().string(),
      facts({{"passed", std::to_string(cases.size() - failed.size())}, {"failed", std::to_string(failed.size())}}));
  if (!failed.empty()) page.addSection("Failures", failuresPart(suite, folder, failed));
  page.addSection("All cases", table("lllrr", rows));
  return page.finish();
}

}  // namespace mdsdf::pages
