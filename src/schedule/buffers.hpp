// Buffer sizes, from a schedule's leads and steps.
#pragma once

#include <map>

#include "schedule/schedule.hpp"

namespace mdsdf {

struct BufferLayout {
  bool padded = false;  ///< Trade memory for speed: aligned rows, aprons, and rings of whole steps.
  int threads = 1;
};

/// The buffers of the channels that the nodes under `root` write, by channel, with no regard to capacities.
std::map<int, Buffer> sizeBuffers(const Model& model, const Step& root, const BufferLayout& layout);

}  // namespace mdsdf
