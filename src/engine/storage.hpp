// The memory behind a schedule's buffers.
#pragma once

#include "engine/ring.hpp"

namespace mdsdf {

class Storage {
 public:
  /// Throws an Error if the buffers, or one firing's blocks, exceed the machine's memory.
  explicit Storage(const Schedule& schedule);

  /// For each channel, the ring that this thread uses.
  std::vector<const Ring*> ringsOf(int thread) const;

 private:
  Memory memory_;
  std::vector<std::vector<Ring>> rings_;  // For each channel, its copies.
};

}  // namespace mdsdf
