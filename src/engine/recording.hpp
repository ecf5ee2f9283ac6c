// What a run's stars did, and when: for a progress bar, a profile or a trace.
#pragma once

#include <atomic>
#include <vector>

#include "core/stopwatch.hpp"
#include "schedule/schedule.hpp"

namespace mdsdf {

class Recording {
 public:
  /// Each adds to the one before. Counting firings reads no clock.
  enum class Detail { Firings, Times, Calls };
  enum class Phase { Prepare, Fire, Finish };

  /// One node's work on one thread. Other threads may read `firings` during the run.
  struct Tally {
    std::atomic<int64_t> firings = 0;
    int64_t calls = 0;
    double seconds = 0;
  };
  struct Span {
    int node = 0;
    Phase phase = Phase::Fire;
    Box firings;
    double start = 0, end = 0;
  };
  /// One thread's work.
  struct alignas(kCacheLine) Lane {
    std::vector<Tally> tallies;  ///< By node.
    std::vector<Span> spans;
    /// The calls that came after `spans` was full, and the time from the first one's start to the last one's end.
    int64_t lateCalls = 0;
    double lateStart = 0, lateEnd = 0;
  };
  /// Of firings, on all threads together.
  static constexpr int64_t kMostSpans = 100'000;

  Recording(const Schedule& schedule, Detail detail);

  /// Does `work`, which is a phase of `node` on the calling thread, and notes it.
  template <typename Work>
  void record(int thread, int node, Phase phase, const Box& firings, const Work& work) {
    Lane& lane = lanes_[thread];
    const double start = detail_ == Detail::Firings ? 0 : clock_.seconds();
    work();
    std::atomic<int64_t>& count = lane.tallies[node].firings;
    count.store(count.load(std::memory_order_relaxed) + volume(firings.shape()), std::memory_order_relaxed);
    if (detail_ != Detail::Firings) note(lane, {node, phase, firings, start, clock_.seconds()});
  }

  /// From 0 to 1: the share that is done of all nodes' iterations together. Any thread may ask at any time.
  double progress() const;
  const std::vector<Lane>& lanes() const { return lanes_; }

 private:
  void note(Lane& lane, const Span& span) const;

  const Model& model_;
  Detail detail_;
  Stopwatch clock_;
  std::vector<Lane> lanes_;
};

}  // namespace mdsdf
