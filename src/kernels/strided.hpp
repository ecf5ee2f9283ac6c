// Copying by a nest of loops: every rearrangement of tokens is one.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace mdsdf::kernels {

struct CopyLoop {
  std::int64_t count;
  std::int64_t from;  ///< Bytes per step in the source: any sign, or zero.
  std::int64_t to;    ///< Bytes per step in the target: positive.
};

/// As `memcpy`, for runs that are often some kilobytes long.
void copyBytes(const void* from, void* to, std::int64_t bytes);

/// Loops in any order. No two of their positions may have the same target.
class CopyNest {
 public:
  static constexpr int kMaxLoops = 12;

  explicit CopyNest(std::int64_t tokenBytes) : bytes_(tokenBytes) {}

  void add(const CopyLoop& loop) {
    if (loop.count == 1) return;
    int place = size_++;
    for (; place > 0 && loops_[place - 1].to > loop.to; --place) loops_[place] = loops_[place - 1];
    loops_[place] = loop;
  }

  /// Touches no byte beyond the first and last tokens of either side, which must not overlap.
  void copy(const std::byte* from, std::byte* to) const;

 private:
  std::int64_t bytes_;
  int size_ = 0;
  std::array<CopyLoop, kMaxLoops> loops_;  ///< Innermost in the target first.
};

}  // namespace mdsdf::kernels
