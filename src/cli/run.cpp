#include "engine/run.hpp"

#include "cli/file_option.hpp"
#include "cli/schedule_options.hpp"
#include "core/terminal.hpp"
#include "graph/probe.hpp"
#include "report/pages/run_page.hpp"
#include "report/progress.hpp"

namespace mdsdf::cli {
namespace {

class Run final : public Command {
 public:
  std::vector<Option> options() override {
    return planning_.options(
        {{"--out", &folder_, "Where relative outputs go (default: the current folder)", "DIR"},
         {"--confine", &confined_, "Keep outputs within --out, even those that --set names"},
         {"--json", &json_, "Print the summary as JSON"},
         {"--probe", &probes_, "Also write this signal, by default to STAR.PORT.npy", "STAR.PORT[=FILE]"},
         {"--profile", &profile_, "Print the time that each star took"},
         trace_.option(),
         report_.option()});
  }

  int run() override {
    const Stopwatch watch;
    Model model = planning_.model(probedGraph());
    const Model unfused = report_ ? model : Model{};
    const Schedule schedule = planning_.schedule(std::move(model));
    const double planSeconds = watch.seconds();

    io::Outputs outputs(folder_, schedule.model.graph->inputFiles, confined_);
    const io::StagedFile trace = trace_ ? trace_.stage(outputs, folder_) : io::StagedFile{};
    const io::StagedFile report = report_ ? report_.stage(outputs, folder_) : io::StagedFile{};
    const auto ownFiles = std::ssize(outputs.staged());
    const std::unique_ptr<Recording> recording = startRecording(schedule);
    const PrintRoute route(json_ ? stderr : stdout);  // What stars print must not spoil the JSON.
    RunResult result = watchRun(schedule, outputs, recording.get());

    const Profile profile = profile_ || report_ ? profileOf(schedule.model, *recording) : Profile{};
    if (trace_) io::writeText(trace, traceJson(schedule.model, *recording));
    if (report_) {
      const std::vector<io::StagedFile> files = outputs.staged();
      io::writeText(report, pages::runPage(unfused, schedule, result, {schedule, result, planSeconds}, profile,
                                           {{files.begin() + ownFiles, files.end()}, route.printed()}));
    }
    commit(outputs, result);
    const RunSeconds seconds(schedule, result, planSeconds);
    fmt::print("{}", json_ ? runJson(schedule, result, seconds, profile_ ? profile : Profile{})
                           : terminal::colourHeadings(runText(schedule, result, seconds) +
                                                      (profile_ ? profileText(profile) : "")));
    return 0;
  }

 private:
  Graph probedGraph() const {
    Graph graph = planning_.read();
    ErrorList errors;
    for (const std::string& probe : probes_) errors.attempt([&] { addProbe(graph, probe); });
    errors.throwIfAny();
    return graph;
  }

  // Null if nobody would look at it.
  std::unique_ptr<Recording> startRecording(const Schedule& schedule) const {
    using enum Recording::Detail;
    if (!trace_ && !profile_ && !report_ && !terminal::isInteractive(stderr)) return nullptr;
    return std::make_unique<Recording>(schedule, trace_ ? Calls : profile_ || report_ ? Times : Firings);
  }

  static RunResult watchRun(const Schedule& schedule, io::Outputs& outputs, Recording* recording) {
    std::optional<ProgressBar> bar;
    if (terminal::isInteractive(stderr)) bar.emplace(*recording);
    return execute(schedule, outputs, recording);
  }

  ScheduleOptions planning_{Strategy::Fast};
  std::string folder_ = ".";
  std::vector<std::string> probes_;
  bool confined_ = false, json_ = false, profile_ = false;
  FileOption trace_{"--trace", "Write each call's time in Chrome's trace format, for Perfetto", {".json"}};
  FileOption report_{"--report", "Write a web page with the diagram, the outputs, the schedule and the times"};
};

const Registration<Run> kRun("run", "Execute a graph and write its outputs");

}  // namespace
}  // namespace mdsdf::cli
