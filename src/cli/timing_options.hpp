// The options that `analyze` and `explore` share.
#pragma once

#include "analysis/patience.hpp"
#include "cli/command.hpp"

namespace mdsdf::cli {

/// --time-limit, --firings and --json.
class TimingOptions {
 public:
  void addTo(std::vector<Option>& options);

  /// Starts the clock. From now on the first Ctrl-C only ends the search.
  analysis::Patience startSearch() const;
  std::int64_t listedIterations() const { return listedIterations_.value_or(0); }
  bool json() const { return json_; }

 private:
  std::optional<double> seconds_;
  std::optional<std::int64_t> listedIterations_;
  bool json_ = false;
};

}  // namespace mdsdf::cli
