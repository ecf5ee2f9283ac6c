#include "cli/command.hpp"
#include "graph/load_any.hpp"
#include "model/arc_checks.hpp"
#include "schedule/schedule.hpp"

namespace mdsdf::cli {
namespace {

class Check final : public Command {
 public:
  std::vector<Option> options() override {
    return {{"GRAPH", &files_, "Graph files (YAML or SDF3 XML), or galaxies", "FILE"},
            {"--set", &overrides_, "Give a param, or STAR.SETTING, another value in each graph", "NAME=VALUE"}};
  }

  int run() override {
    ErrorList errors;
    for (const std::string& file : files_) errors.attempt([&] { check(file); });
    std::fflush(stdout);
    errors.throwIfAny();
    return 0;
  }

 private:
  void check(const std::string& file) const {
    std::optional<Graph> graph = loadGraphOrGalaxy(file, overrides_);
    if (!graph) return fmt::print("{}: ok as a galaxy; rates are checked where it is used\n", file);
    Model model = buildModel(settleRates(std::move(*graph)));
    warnOfMisplacedAxes(model);
    makeSchedule(std::move(model));
    fmt::print("{}: ok\n", file);
  }

  std::vector<std::string> files_, overrides_;
};

const Registration<Check> kCheck("check", "Find the errors in graphs without running them");

}  // namespace
}  // namespace mdsdf::cli
