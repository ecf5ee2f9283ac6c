#include "cli/schedule_options.hpp"

#include <algorithm>

#include "model/arc_checks.hpp"

namespace mdsdf::cli {

std::vector<Option> ScheduleOptions::options(const std::vector<Option>& own) {
  std::vector<Option> all = graph_.options();
  all.push_back({"--strategy", &strategy_, "How to order the firings (default: " + strategy_ + ")", "NAME",
                 std::vector<std::string>(kStrategyNames.begin(), kStrategyNames.end())});
  all.push_back(buffers_.option());
  all.push_back(threads_.option());
  all.push_back({"--iterations", &iterations_, "Last this many iterations, whatever the streams' lengths", "N", {}, 1});
  all.insert(all.end(), own.begin(), own.end());
  return all;
}

Model ScheduleOptions::model(Graph graph) const {
  Model model =
      buildModel(settleRates(std::move(graph)), {.buffering = buffers_.buffering(), .iterations = iterations_});
  warnOfMisplacedAxes(model);
  return model;
}

Schedule ScheduleOptions::schedule(Model model) const {
  const auto strategy = std::ranges::find(kStrategyNames, strategy_) - kStrategyNames.begin();
  return makeSchedule(std::move(model), static_cast<Strategy>(strategy), threads_.count());
}

}  // namespace mdsdf::cli
