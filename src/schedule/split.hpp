// Divides a group's work into pieces for threads. The pieces depend on the graph alone, so threads change no bit.
#pragma once

#include "schedule/group.hpp"

namespace mdsdf {

struct Segment {
  Group group;                ///< Of one piece, if it is split.
  std::optional<Step> split;  ///< With no body yet.
};

/// Cuts `stage` into segments that run one after another, each of them split if it can be.
std::vector<Segment> splitForThreads(const Group& stage);

}  // namespace mdsdf
