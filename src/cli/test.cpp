#include <algorithm>

#include "cli/file_option.hpp"
#include "core/parallel.hpp"
#include "core/terminal.hpp"
#include "io/outputs.hpp"
#include "io/paths.hpp"
#include "report/pages/suite_page.hpp"

namespace mdsdf::cli {
namespace {

constexpr std::int64_t kMostJobs = 256;

class Test final : public Command {
 public:
  std::vector<Option> options() override {
    return {{"SUITE", &file_, "A suite: YAML that lists graphs and what to expect", "FILE"},
            {"--update", &update_, "Record each baseline that is missing or differs"},
            {"--filter", &patterns_, "Take only the cases whose names contain this; it may hold * and ?", "TEXT"},
            {"--case", &names_, "Take only the case of exactly this name", "NAME"},
            {"--list", &list_, "Name the cases and run none"},
            {"-j,--jobs", &jobs_, "Run this many cases at once (default: one per core)", "N", {}, 1},
            {"--timeout", &timeout_, "The time limit of every case, instead of the suite's", "SECONDS"},
            {"--out", &folder_, "Where outputs and results.csv go (default: results)", "DIR"},
            {"--baselines", &baselines_, "Where baselines lie (default: baselines/NAME beside NAME.yaml)", "DIR"},
            junit_.option(),
            report_.option(),
            {"--json", &json_, "Print the results as JSON"},
            {"--tasks", &listsTasks_, "For scripts/cluster.py: print the runs that workers can do"},
            {"--finished", &finished_, "For scripts/cluster.py: take the results of those runs from here", "DIR"}};
  }

  int run() override {
    suite::Suite suite = suite::loadSuite(file_);
    selectCases(suite, patterns_, names_);
    if (!baselines_.empty()) suite.baselines = io::realPath(baselines_);
    if (list_) {
      fmt::print("{}", listsTasks_ ? cluster::tasksJson({}) : (json_ ? listJson : listText)(suite));
      return 0;
    }
    // The default folder was not chosen on the command line, so it may not be a link to elsewhere.
    const std::filesystem::path folder = folder_.empty() ? "results" : folder_;
    io::Outputs outputs(folder_.empty() ? "." : folder_, {file_});
    const io::StagedFile table{outputs.stage({folder_.empty() ? folder / "results.csv" : "results.csv"}),
                               folder / "results.csv"};
    const io::StagedFile junit = junit_ ? junit_.stage(outputs, folder_) : io::StagedFile{};
    const io::StagedFile report = report_ ? report_.stage(outputs, folder_) : io::StagedFile{};

    const int jobs = static_cast<int>(std::min(jobs_.value_or(availableThreads()), kMostJobs));
    const suite::RunOptions options{folder, update_, timeout_, jobs, finished_};
    if (listsTasks_) {
      fmt::print("{}", cluster::tasksJson(tasksOf(suite, options)));
      return 0;
    }
    const CaseResults results = runSuite(suite, options, [&](const suite::CaseResult& result) {
      if (!json_) fmt::print("{}", terminal::colourHeadings(caseText(result)));
      std::fflush(stdout);
    });
    io::writeText(table, resultsCsv(results));
    if (junit_) io::writeText(junit, resultsJunit(suite, results));
    if (report_) io::writeText(report, pages::suitePage(suite, folder, results));
    outputs.commit();
    fmt::print("{}", (json_ ? resultsJson : summaryText)(results));
    return std::ranges::all_of(results, std::mem_fn(&suite::CaseResult::passed)) ? 0 : 1;
  }

 private:
  std::string file_, folder_, baselines_, finished_;
  std::vector<std::string> patterns_, names_;
  std::optional<std::int64_t> jobs_;
  std::optional<double> timeout_;
  bool update_ = false, list_ = false, listsTasks_ = false, json_ = false;
  FileOption junit_{"--junit", "Write the results as JUnit XML", {".xml"}};
  FileOption report_{"--report", "Write a web page with the results, and pictures of the differences"};
};

const Registration<Test> kTest("test", "Run a regression suite");

}  // namespace
}  // namespace mdsdf::cli
