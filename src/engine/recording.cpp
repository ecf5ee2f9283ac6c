#include "engine/recording.hpp"

namespace mdsdf {

Recording::Recording(const Schedule& schedule, Detail detail)
    : model_(schedule.model), detail_(detail), lanes_(schedule.threads) {
  // The spare tallies keep one thread's counts off the cache line of the next one's.
  for (Lane& lane : lanes_) lane.tallies = std::vector<Tally>(model_.nodes.size() + ceilDiv(kCacheLine, sizeof(Tally)));
}

void Recording::note(Lane& lane, const Span& span) const {
  Tally& tally = lane.tallies[span.node];
  tally.seconds += span.end - span.start;
  if (span.phase == Phase::Fire) ++tally.calls;
  if (detail_ != Detail::Calls) return;
  if (span.phase != Phase::Fire || std::ssize(lane.spans) < kMostSpans / std::ssize(lanes_))
    return lane.spans.push_back(span);
  if (lane.lateCalls++ == 0) lane.lateStart = span.start;
  lane.lateEnd = span.end;
}

double Recording::progress() const {
  double done = 0, all = 0;
  for (size_t node = 0; node < model_.nodes.size(); ++node) {
    double fired = 0;
    for (const Lane& lane : lanes_) fired += lane.tallies[node].firings.load(std::memory_order_relaxed);
    const Node& planned = model_.nodes[node];
    const double iterations = static_cast<double>(planned.firings[model_.time]) / planned.repetitions[model_.time];
    // Firings that are recomputed for another thread count again.
    done += iterations * std::min(fired / static_cast<double>(volume(planned.firings)), 1.0);
    all += iterations;
  }
  return all > 0 ? done / all : 0;
}

}  // namespace mdsdf
