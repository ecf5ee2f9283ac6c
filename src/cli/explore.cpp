#include "cli/graph_options.hpp"
#include "cli/timing_options.hpp"
#include "core/parallel.hpp"
#include "core/terminal.hpp"
#include "report/exploration.hpp"
#include "report/pages/timing_pages.hpp"
#include "report/timing_json.hpp"

namespace mdsdf::cli {
namespace {

using analysis::kApproachNames;

class Explore final : public Command {
 public:
  std::vector<Option> options() override {
    std::vector<Option> all = graph_.options();
    all.push_back({"--buffers",
                   &approach_,
                   "Share no multicast's buffer, all, or decide for each (the default)",
                   "KIND",
                   {kApproachNames.begin(), kApproachNames.end()}});
    all.push_back({"--platform", &platform_, "A file whose `platform` replaces the graph's", "FILE"});
    all.push_back({"--seed", &seed_, "Fixes the result of a heuristic search (default: 0)", "N"});
    all.push_back({"--effort", &effort_, "Scales the length of a heuristic search (default: 1)", "FACTOR"});
    all.push_back(threads_.option());
    timing_.addTo(all);
    return all;
  }

  int run() override {
    const auto graph = graph_.load();
    const analysis::ExplorationOptions options{
        static_cast<analysis::Approach>(std::ranges::find(kApproachNames, approach_) - kApproachNames.begin()),
        static_cast<uint64_t>(seed_.value_or(0)), effort_.value_or(1), timing_.listedIterations(*graph)};
    const analysis::Platform platform = analysis::loadPlatform(*graph, platform_);
    FileOption::Paths inputs = graph->inputFiles;
    inputs.emplace_back(platform_);
    if (timing_.report()) timing_.report().check(inputs);
    analysis::Patience patience = timing_.startSearch();
    analysis::Exploration found;
    withThreads(threads_.count(), [&] { found = analysis::explore(graph, platform, options, patience); });
    if (timing_.report()) timing_.report().write(inputs, pages::explorationPage(graph, found));
    if (!timing_.printsFirings()) found.firings.clear();
    fmt::print("{}", timing_.json() ? explorationJson(found) : terminal::colourHeadings(explorationText(found)));
    return 0;
  }

 private:
  GraphOptions graph_;
  ThreadOption threads_;
  TimingOptions timing_;
  std::string approach_ = "explore", platform_;
  std::optional<std::int64_t> seed_;
  std::optional<double> effort_;
};

const Registration<Explore> kExplore("explore", "Find the best ways to map a graph onto cores and memories");

}  // namespace
}  // namespace mdsdf::cli
