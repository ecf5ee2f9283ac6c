// The options that choose a schedule.
#pragma once

#include "cli/graph_options.hpp"
#include "schedule/schedule.hpp"

namespace mdsdf::cli {

class ScheduleOptions {
 public:
  explicit ScheduleOptions(Strategy fallback) : strategy_(kStrategyNames[static_cast<size_t>(fallback)]) {}

  /// These options, followed by `own`.
  std::vector<Option> options(const std::vector<Option>& own);
  Schedule plan() const { return schedule(model(read())); }

  // The steps of `plan`.
  Graph read() const { return graph_.read(); }
  Model model(Graph graph) const;
  Schedule schedule(Model model) const;

 private:
  GraphOptions graph_;
  BufferOption buffers_;
  ThreadOption threads_;
  std::string strategy_;
  std::optional<std::int64_t> iterations_;
};

}  // namespace mdsdf::cli
