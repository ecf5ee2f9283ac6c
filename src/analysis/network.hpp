// A model as timing sees it: stars that fire in order, and what each firing waits for.
#pragma once

#include "analysis/traffic.hpp"

namespace mdsdf::analysis {

// Within these limits no count overflows, and every period is exact in a double.
inline constexpr int64_t kMaxBufferTokens = int64_t{1} << 40;
inline constexpr int64_t kMaxIterationTicks = int64_t{1} << 53;

/// The sum of two counts, or kMaxCount + 1 if it is larger than kMaxCount.
constexpr int64_t cappedSum(int64_t a, int64_t b) { return b > kMaxCount - a ? kMaxCount + 1 : a + b; }

/// The tokens that each buffer has room for.
using Capacities = std::vector<int64_t>;
inline constexpr int64_t kUnlimited = kMaxCount;

/// A star waits for the writer of a link that it reads, and for room from the reader of one that it writes.
struct Wait {
  int link = 0, buffer = 0;
  int star = 0;  ///< The one waited for.
  bool forRoom = false;
};

/// Its stars, buffers and links are numbered as the model's nodes, channels and links.
struct Network {
  struct Task {
    int64_t firings = 1;  ///< In an iteration.
    int64_t ticks = 1;
    bool serial = true;       ///< A firing starts only when the one before it has ended.
    std::vector<Wait> waits;  ///< For tokens first, then for room; without those that `serial` implies.
  };

  Model model;
  std::vector<Task> stars;
  std::vector<int> upstreamFirst;  ///< The stars, as far as loops allow.
  std::vector<Traffic> links;
  /// With less, a buffer's writer and one of its readers block each other, whatever the other stars do.
  Capacities least;
  int64_t firings = 0;  ///< Of all stars in an iteration.
  int64_t irregularIterations = 0;

  /// The firing of `wait.star` that must end before firing `n` starts. In the actual regime, a negative one is none.
  int64_t awaited(const Wait& wait, int64_t n, int64_t capacity, Regime regime) const {
    const Traffic& link = links[wait.link];
    if (!wait.forRoom) return link.needed.at(n, regime) - 1;
    return link.freed.firstReaching(link.claimed.at(n, regime) - capacity, regime) - 1;
  }
};

/// The model in which every star fires but the Forks that sharing removes.
Model timedModel(const std::shared_ptr<const Graph>& graph, Buffering buffering);

/// Refuses a model with more than `maxFirings` firings in an iteration.
Network buildNetwork(const Model& model, int64_t maxFirings);

/// A buffer as users know it.
struct BufferName {
  std::string from;
  std::vector<std::string> to;
  int64_t tokenBytes = 0;
};
BufferName bufferName(const Model& model, int channel);

}  // namespace mdsdf::analysis
