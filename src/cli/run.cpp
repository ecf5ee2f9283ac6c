#include "engine/run.hpp"

#include <iostream>

#include "cli/schedule_options.hpp"
#include "core/stopwatch.hpp"
#include "report/run_summary.hpp"

namespace mdsdf::cli {
namespace {

class Run final : public Command {
 public:
  std::vector<Option> options() override {
    return planning_.options({{"--out", &folder_, "Where relative outputs go (default: the current folder)", "DIR"},
                              {"--confine", &confined_, "Keep outputs within --out, even those that --set names"},
                              {"--json", &json_, "Print the summary as JSON"}});
  }

  int run() override {
    const Stopwatch watch;
    const Schedule schedule = planning_.plan();
    const double planSeconds = watch.seconds();
    // What stars print must not spoil the JSON.
    std::ostream results(json_ ? std::cout.rdbuf(std::cerr.rdbuf()) : std::cout.rdbuf());
    const RunResult result = mdsdf::run(schedule, folder_, confined_);
    results << (json_ ? runJson : runText)(schedule, result, planSeconds);
    return 0;
  }

 private:
  ScheduleOptions planning_{Strategy::Fast};
  std::string folder_ = ".";
  bool confined_ = false, json_ = false;
};

const Registration<Run> kRun("run", "Execute a graph and write its outputs");

}  // namespace
}  // namespace mdsdf::cli
