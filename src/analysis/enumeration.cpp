#include "analysis/enumeration.hpp"

namespace mdsdf::analysis {
namespace {

class Enumeration {
 public:
  Enumeration(const DesignSpace& space, Approach approach, const std::function<bool(const Design&)>& visit)
      : space_(space), approach_(approach), visit_(visit), design_(space.firstDesign(approach == Approach::Shared)) {}

  bool run() {
    do {
      buffers_.clear();
      for (const int buffer : space_.largestFirst)
        if (DesignSpace::has(design_, space_.buffers[buffer])) buffers_.push_back(buffer);
      do {
        if (!placeBuffers()) return false;
      } while (nextMapping());
    } while (nextSharing());
    return true;
  }

 private:
  // These count as an odometer does, and return false when they are back at the start.
  bool nextSharing() {
    return approach_ == Approach::Explore &&
           std::ranges::any_of(space_.multicasts, [&](int cast) { return (design_.shared[cast] ^= 1) != 0; });
  }
  bool nextMapping() {
    for (size_t index = 0; index < space_.stars.size(); ++index) {
      const DesignSpace::Task& star = space_.stars[index];
      if (!DesignSpace::has(design_, star)) continue;
      const auto next = std::ranges::upper_bound(star.cores, design_.cores[index]);
      design_.cores[index] = next == star.cores.end() ? star.cores.front() : *next;
      if (next != star.cores.end()) return true;
    }
    return false;
  }

  /// Puts a buffer in the next memory that has room. `choice` counts through its stars, then global memory.
  bool place(int index, size_t& choice) {
    const DesignSpace::Buffer& buffer = space_.buffers[index];
    while (choice <= buffer.stars.size()) {
      const auto earlier = buffer.stars.begin() + static_cast<ptrdiff_t>(choice++);
      const int host = earlier == buffer.stars.end() ? kGlobal : *earlier, memory = space_.memoryOf(design_, host);
      if (buffer.bytes > room_[memory] ||
          std::any_of(buffer.stars.begin(), earlier, [&](int star) { return design_.cores[star] == memory; }))
        continue;
      design_.hosts[index] = host;
      room_[memory] -= buffer.bytes;
      return true;
    }
    return false;
  }

  bool placeBuffers() {
    constexpr int64_t kMaxDeadEnds = 1'000'000;
    room_ = space_.memorySizes();
    std::vector<size_t> choices{0};
    while (true) {
      const size_t depth = choices.size() - 1;
      const bool isFirstTry = choices.back() == 0;
      if (depth == buffers_.size()) {
        if (!visit_(design_)) return false;
      } else if (place(buffers_[depth], choices.back())) {
        choices.push_back(0);
        continue;
      } else if (isFirstTry && ++deadEnds_ > kMaxDeadEnds) {
        return false;
      }
      if (depth == 0) return true;
      choices.pop_back();
      const int placed = buffers_[depth - 1];
      room_[space_.memoryOf(design_, design_.hosts[placed])] += space_.buffers[placed].bytes;
    }
  }

  const DesignSpace& space_;
  Approach approach_;
  const std::function<bool(const Design&)>& visit_;
  Design design_;
  std::vector<int> buffers_;  ///< Those that the design has.
  std::vector<int64_t> room_;
  int64_t deadEnds_ = 0;
};

}  // namespace

bool forEachDesign(const DesignSpace& space, Approach approach, const std::function<bool(const Design&)>& visit) {
  return Enumeration(space, approach, visit).run();
}

}  // namespace mdsdf::analysis
