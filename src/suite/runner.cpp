#include "suite/runner.hpp"

#include <algorithm>
#include <cstring>
#include <nlohmann/json.hpp>

#include "core/parallel.hpp"
#include "core/stopwatch.hpp"
#include "graph/load.hpp"
#include "io/paths.hpp"
#include "star/words.hpp"
#include "suite/baselines.hpp"
#include "suite/child.hpp"

namespace mdsdf::suite {
namespace fs = std::filesystem;
namespace {

using cluster::Outcome;

constexpr size_t kMostShownBytes = 4000;

// The end of what a child said, since its error comes after all else that it printed.
std::string lastWords(const Outcome& child) {
  const std::string_view text = trimmed(child.err);
  return std::string(text.substr(text.size() - std::min(text.size(), kMostShownBytes)));
}

// The messages of a child's errors, without the places, the quoted lines and the hints, which could hold any word.
std::string errorMessages(std::string_view text) {
  constexpr std::string_view kMark = ": error: ";
  std::string messages;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (const size_t mark = line.find(kMark); mark != std::string_view::npos && !line.starts_with(' '))
      messages.append(line.substr(mark + kMark.size())).push_back('\n');
  }
  return messages;
}

std::vector<std::string> optionsOf(const Case& test, const std::string& command) {
  std::vector<std::string> options = test.options;
  options.emplace_back("--json");
  if (command == "run") options.emplace_back("--confine");
  return options;
}

// Its steps throw an Error for a fault that ends the case.
class CaseRun {
 public:
  CaseRun(const Suite& suite, const Case& test, const RunOptions& options)
      : suite_(suite),
        test_(test),
        expect_(*test.expect),
        options_(options),
        limit_(options.timeout.value_or(test.timeout)),
        result_{&test} {}

  CaseResult run(Baselines& baselines) {
    try {
      if (!expect_.runs || !expect_.repetitions.empty()) checkSchedule(jsonOf(start("schedule", {})));
      if (expect_.runs) checkRun(baselines);
      if (expect_.memoryBytes && result_.memoryBytes > expect_.memoryBytes)
        result_.faults.push_back(fmt::format("its buffers take {} bytes, and the budget is {}",
                                             result_.memoryBytes.value_or(0), *expect_.memoryBytes));
    } catch (const Error& error) {
      result_.faults.push_back(error.diagnostics()[0].message);
    }
    result_.seconds += watch_.seconds();
    return std::move(result_);
  }

 private:
  Outcome start(const std::string& command, std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), command);
    std::ranges::copy(optionsOf(test_, command), std::back_inserter(arguments));
    for (const std::string& text : test_.overrides) arguments.push_back("--set=" + text);
    arguments.push_back(test_.graph.string().starts_with('-') ? "." / test_.graph : test_.graph);
    return ended(runChild(std::move(arguments), suite_.folder, limit_ - watch_.seconds()));
  }

  Outcome ended(Outcome child) const {
    if (child.timedOut) throw Error(fmt::format("it did not end within its time limit of {} s", limit_));
    if (child.signal != 0) throw Error(fmt::format("it crashed: {}\n{}", strsignal(child.signal), lastWords(child)));
    return child;
  }

  static nlohmann::json jsonOf(const Outcome& child) {
    nlohmann::json printed = nlohmann::json::parse(child.out, nullptr, false);
    if (child.status != 0 || !printed.is_object())
      throw Error(fmt::format("it failed with status {}:\n{}", child.status, lastWords(child)));
    return printed;
  }

  void checkSchedule(const nlohmann::json& schedule) {
    result_.memoryBytes = schedule.at("total_bytes").get<int64_t>();
    const nlohmann::json& stars = schedule.at("stars");
    for (const auto& [star, wanted] : expect_.repetitions) {
      if (!stars.contains(star))
        result_.faults.push_back(fmt::format("the graph has no star '{}'", star));
      else if (const auto found = stars[star].at("repetitions").get<Shape>(); found != wanted)
        result_.faults.push_back(
            fmt::format("the repetitions of '{}' are {}, not {}", star, toText(found), toText(wanted)));
    }
  }

  fs::path outputFolder() const {
    fs::path folder = io::realPath(options_.folder / test_.name);
    if (!io::liesWithin(folder, io::realPath(options_.folder)))
      throw Error("its folder is a link that leaves the output folder");
    if (io::liesWithin(folder, io::realPath(suite_.folder / suite_.baselines)))
      throw Error("its outputs would land among the baselines; choose another folder with --out");
    return folder;
  }

  void checkRun(Baselines& baselines) {
    // A graph that is gone must not pass by failing, though its name may hold the expected word.
    const io::File mustExist(suite_.folder / test_.graph);
    const fs::path folder = outputFolder();
    const auto finished =
        options_.finished.empty() ? std::nullopt : cluster::findFinished(options_.finished, test_.name);
    if (finished) result_.seconds = finished->seconds;
    const Outcome child = finished ? ended(finished->outcome) : start("run", {"--out=" + folder.string()});
    if (expect_.error) return checkError(child, *expect_.error);
    const nlohmann::json summary = jsonOf(child);
    result_.memoryBytes = summary.at("buffer_bytes").get<int64_t>();
    baselines.check(folder, finished ? fetchOutputs(*finished, folder) : outputsOf(summary, folder), result_);
  }

  static std::vector<fs::path> outputsOf(const nlohmann::json& summary, const fs::path& folder) {
    std::vector<fs::path> written;
    for (const nlohmann::json& path : summary.at("outputs"))
      written.push_back(fs::path(path.get<std::string>()).lexically_relative(folder));
    return written;
  }

  static std::vector<fs::path> fetchOutputs(const cluster::Finished& finished, const fs::path& folder) {
    io::Outputs outputs(folder);
    for (const fs::path& name : finished.outputs) stageCopy(outputs, finished.folder / name, name);
    outputs.commit();
    return finished.outputs;
  }

  static void checkError(const Outcome& child, const std::string& wanted) {
    if (child.status == 0) throw Error(fmt::format("it ran, but should fail with '{}'", wanted));
    if (!lowerCase(errorMessages(child.err)).contains(lowerCase(wanted)))
      throw Error(fmt::format("it failed, but not with '{}':\n{}", wanted, lastWords(child)));
  }

  const Suite& suite_;
  const Case& test_;
  const Expectation& expect_;
  const RunOptions& options_;
  double limit_;
  Stopwatch watch_;
  CaseResult result_;
};

}  // namespace

bool CaseResult::passed() const {
  const auto differs = [](const OutputResult& output) { return output.comparison && !output.comparison->equal(); };
  return faults.empty() && std::ranges::none_of(outputs, differs);
}

std::vector<cluster::Task> tasksOf(const Suite& suite, const RunOptions& options) {
  const fs::path before = fs::current_path(), results = io::realPath(options.folder);
  fs::current_path(suite.folder);
  std::vector<cluster::Task> tasks;
  for (const Case& test : suite.cases) {
    cluster::Task task;
    if (!test.expect->runs ||
        !ErrorList().attempt([&] { task = cluster::taskOn("run", test.graph, test.overrides, loadGraph); }))
      continue;
    // Only a run here sees that it would overwrite one of its own inputs.
    const auto isAtRisk = [&](const cluster::Task::File& file) {
      return io::liesWithin(io::realPath(file.path), io::realPath(results / test.name));
    };
    if (std::ranges::any_of(task.files, isAtRisk)) continue;
    task.name = test.name;
    task.timeout = options.timeout.value_or(test.timeout);
    std::ranges::copy(optionsOf(test, "run"), std::back_inserter(task.arguments));
    tasks.push_back(std::move(task));
  }
  fs::current_path(before);
  return tasks;
}

std::vector<CaseResult> runSuite(const Suite& suite, const RunOptions& options,
                                 const std::function<void(const CaseResult&)>& onDone) {
  Baselines baselines(suite, options.update);
  std::vector<CaseResult> results(suite.cases.size());
  std::mutex lock;
  size_t reported = 0;
  withThreads(options.jobs, [&] {
    parallelFor(std::ssize(results), [&](int64_t index) {
      CaseResult result = CaseRun(suite, suite.cases[index], options).run(baselines);
      const std::scoped_lock guard(lock);
      results[index] = std::move(result);
      while (reported < results.size() && results[reported].test) onDone(results[reported++]);
    });
  });
  return results;
}

}  // namespace mdsdf::suite
