// The options that `analyze` and `explore` share.
#pragma once

#include "analysis/patience.hpp"
#include "cli/file_option.hpp"
#include "graph/graph.hpp"

namespace mdsdf::cli {

/// --time-limit, --firings, --json and --report.
class TimingOptions {
 public:
  void addTo(std::vector<Option>& options);

  /// Starts the clock. From now on the first Ctrl-C only ends the search.
  analysis::Patience startSearch() const;
  /// Those that --firings asks for, or else that a report's chart needs.
  std::int64_t listedIterations(const Graph& graph) const;
  bool printsFirings() const { return listedIterations_.has_value(); }
  const FileOption& report() const { return report_; }
  bool json() const { return json_; }

 private:
  std::optional<double> seconds_;
  std::optional<std::int64_t> listedIterations_;
  bool json_ = false;
  FileOption report_{"--report", "Write a web page with the diagram, plots and a Gantt chart"};
};

}  // namespace mdsdf::cli
