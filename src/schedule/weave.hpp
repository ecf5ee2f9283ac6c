// Orders single firings by demand. This is exact, so it alone may declare a deadlock.
#pragma once

#include <variant>

#include "schedule/group.hpp"

namespace mdsdf {

struct WeaveOptions {
  Axis axis = Col;
  /// Other axes on which to take firings one by one. On an axis without delays, taking all at once loses no order.
  std::array<bool, 4> singly{};
  bool leastMemory = false;      ///< Fire a writer only when a reader is starved.
  bool respectCapacity = false;  ///< Only without `singly`.
  int64_t mostRuns = 0;
  const Link* changedLink = nullptr;  ///< Stands in for the link of the group's first edge.
};

/// Firings that wait for each other.
struct Deadlock {
  struct Wait {
    int link;
    bool forRoom;  ///< The writer waits for the reader, not the reader for the writer.
  };
  std::vector<Wait> waits;  ///< Each one's waiting node is what the next one waits for.
};

struct TooManyFirings {};

std::variant<Step, Deadlock, TooManyFirings> weave(const Group& group, const WeaveOptions& options);

/// The axes, other than time, along which one of the group's links is delayed.
std::array<bool, 4> delayedAxes(const Group& group);

}  // namespace mdsdf
