#include "cli/graph_options.hpp"

#include "core/parallel.hpp"
#include "graph/load.hpp"

namespace mdsdf::cli {

std::vector<Option> GraphOptions::options() {
  return {{"GRAPH", &file_, "A graph: YAML, or SDF3's XML"},
          {"--set", &overrides_, "Override a parameter, or a star's setting as STAR.SETTING", "NAME=VALUE"}};
}

Graph GraphOptions::read() const { return loadGraph(file_, overrides_); }

std::shared_ptr<const Graph> GraphOptions::load() const { return settleRates(read()); }

Option ThreadOption::option() {
  return {"--threads", &threads_, "The most threads to use (default: one per core)", "N", {}, 1};
}

int ThreadOption::count() const {
  constexpr std::int64_t kMostThreads = 256;
  return static_cast<int>(std::min(threads_.value_or(availableThreads()), kMostThreads));
}

Option BufferOption::option() {
  return {"--buffers",
          &choice_,
          "One buffer for all readers of an output (the default), or one for each arc",
          "KIND",
          {"shared", "fifo"}};
}

}  // namespace mdsdf::cli
