// Simulating a design costs as much as adding up the loads of hundreds. So a bold change, such as one core more or
// fewer, is followed by many small ones that are kept if they even out the loads on cores and memories.
#include "analysis/variation.hpp"

#include <numeric>
#include <random>

namespace mdsdf::analysis {
namespace {

class Variation {
 public:
  Variation(const DesignSpace& space, Approach approach, uint64_t seed)
      : space_(space), choosesSharing_(approach == Approach::Explore && !space.multicasts.empty()), random_(seed) {
    design_ = space.firstDesign(approach != Approach::Fifo);
    prefersScratchpads_ = space.platform.scratchpadBandwidth >= space.platform.globalBandwidth && !oneIn(8);
  }

  /// Stars that follow each other in the file tend to be neighbours, so each core gets a stretch of them.
  Proposal afresh() {
    cores_.resize(space_.globalMemory());
    std::ranges::iota(cores_, 0);
    const size_t count = 1 + below(std::min(cores_.size(), space_.stars.size()));
    if (oneIn(2))
      for (size_t i = 0; i < count; ++i) std::swap(cores_[i], cores_[i + below(cores_.size() - i)]);
    cores_.resize(count);
    if (choosesSharing_ && oneIn(2))
      for (const int cast : space_.multicasts) design_.shared[cast] = static_cast<char>(below(2));
    for (size_t star = 0; star < space_.stars.size(); ++star)
      putOn(static_cast<int>(star), cores_[star * count / space_.stars.size()]);
    for (size_t buffer = 0; buffer < space_.buffers.size(); ++buffer)
      design_.hosts[buffer] = pick(space_.buffers[buffer].stars);
    return balanced(8 * space_.stars.size());
  }

  Proposal vary(const Front& front) {
    design_ = parent(front);
    for (int star = 0; star < std::ssize(space_.stars); ++star) {
      if (DesignSpace::has(design_, space_.stars[star]) && !uses(design_.cores[star]))
        cores_.push_back(design_.cores[star]);
    }
    if (choosesSharing_ && oneIn(3)) {
      do toggleSharing();
      while (oneIn(3));
      return balanced(oneIn(2) ? 0 : below(space_.stars.size()));
    }
    if (oneIn(12)) {
      changeCores();
      return balanced(4 * space_.stars.size());
    }
    do nudge();
    while (oneIn(3));
    return balanced(oneIn(6) ? below(space_.stars.size()) : 0);
  }

 private:
  size_t below(size_t count) { return random_() % count; }
  bool oneIn(size_t count) { return below(count) == 0; }
  int pick(const std::vector<int>& from) { return from[below(from.size())]; }
  bool uses(int core) const { return std::ranges::contains(cores_, core); }
  bool mayRun(int star, int core) const { return space_.stars[star].ticks[core] > 0; }

  /// Each number of cores gets the same attention, and much of that goes to its smallest and its fastest design.
  const Design& parent(const Front& front) {
    std::vector<int> counts;
    for (const Front::Member& member : front.members())
      if (counts.empty() || counts.back() != member.score.cores) counts.push_back(member.score.cores);
    const int count = pick(counts);
    std::vector<const Design*> peers;
    for (const Front::Member& member : front.members())
      if (member.score.cores == count) peers.push_back(&member.design);
    return *(oneIn(3) ? peers.front() : oneIn(2) ? peers.back() : peers[below(peers.size())]);
  }

  /// On `core` if it may run there, or else on one in use, or else on any.
  void putOn(int star, int core) {
    const size_t offset = below(cores_.size());
    for (size_t i = 0; i < cores_.size() && !mayRun(star, core); ++i) core = cores_[(offset + i) % cores_.size()];
    if (!mayRun(star, core)) cores_.push_back(core = pick(space_.stars[star].cores));
    design_.cores[star] = core;
  }

  /// The index of an item that the design has, if a few tries find one.
  template <typename Item>
  int anyOf(const std::vector<Item>& items) {
    size_t index = below(items.size());
    for (int tries = 0; tries < 8 && !DesignSpace::has(design_, items[index]); ++tries) index = below(items.size());
    return static_cast<int>(index);
  }

  void toggleSharing() {
    const int cast = pick(space_.multicasts);
    design_.shared[cast] ^= 1;
    for (int index = 0; index < std::ssize(space_.buffers); ++index) {
      const DesignSpace::Buffer& buffer = space_.buffers[index];
      if (buffer.cast != cast || !DesignSpace::has(design_, buffer)) continue;
      design_.hosts[index] = pick(buffer.stars);
      // A Fork that comes back joins the star that feeds it.
      for (const int star : buffer.stars)
        if (space_.stars[star].cast == cast) putOn(star, design_.cores[buffer.stars.front()]);
    }
  }

  /// Takes one core more, one fewer, or another in place of one.
  void changeCores() {
    const int other = static_cast<int>(below(space_.globalMemory())), old = pick(cores_);
    const bool adds = !uses(other), drops = adds ? oneIn(3) : cores_.size() > 1;
    if (adds) cores_.push_back(other);
    if (drops) std::erase(cores_, old);
    for (int star = 0; star < std::ssize(space_.stars); ++star)
      if (design_.cores[star] == old && (drops || oneIn(2))) putOn(star, adds ? other : pick(cores_));
  }

  void move(int star, int core) {
    if (mayRun(star, core)) design_.cores[star] = core;
  }

  /// A small change: stars move or trade cores, or a buffer moves.
  void nudge() {
    const int star = anyOf(space_.stars);
    const size_t kind = below(space_.buffers.empty() ? 2 : 5);
    if (kind == 0) return move(star, pick(cores_));
    if (kind == 1) {
      const int other = anyOf(space_.stars);
      if (mayRun(star, design_.cores[other]) && mayRun(other, design_.cores[star]))
        std::swap(design_.cores[star], design_.cores[other]);
      return;
    }
    const int buffer = anyOf(space_.buffers);
    const std::vector<int>& neighbours = space_.buffers[buffer].stars;
    if (kind == 2) {
      design_.hosts[buffer] = oneIn(4) ? kGlobal : pick(neighbours);
    } else if (kind == 3) {
      const int core = design_.cores[pick(neighbours)];
      move(pick(neighbours), core);
    } else {
      const int core = pick(cores_);
      for (const int neighbour : neighbours) move(neighbour, core);
    }
  }

  bool tryHost(int buffer, int host) {
    int64_t& room = room_[space_.memoryOf(design_, host)];
    if (space_.buffers[buffer].bytes > room) return false;
    room -= space_.buffers[buffer].bytes;
    design_.hosts[buffer] = host;
    return true;
  }

  /// Moves the buffers that do not fit where they are, and returns the bytes that fit nowhere.
  int64_t fitBuffers() {
    room_ = space_.memorySizes();
    homeless_.clear();
    for (const int buffer : space_.largestFirst) {
      const int host = design_.hosts[buffer];
      if (DesignSpace::has(design_, space_.buffers[buffer]) &&
          ((host == kGlobal && prefersScratchpads_) || !tryHost(buffer, host)))
        homeless_.push_back(buffer);
    }
    int64_t excess = 0;
    for (const int buffer : homeless_) {
      if (std::ranges::any_of(space_.buffers[buffer].stars, [&](int star) { return tryHost(buffer, star); })) continue;
      if (!tryHost(buffer, kGlobal)) excess += space_.buffers[buffer].bytes;
    }
    return excess;
  }

  /// The bytes that do not fit, then a smooth stand-in for the greatest load.
  std::pair<int64_t, double> strain() {
    const int64_t excess = fitBuffers();
    double sum = 0;
    for (const int64_t ticks : loadOf(space_, design_).ticks) {
      const double square = static_cast<double>(ticks) * static_cast<double>(ticks);
      sum += square * square;
    }
    return {excess, sum};
  }

  Proposal balanced(size_t nudges) {
    constexpr size_t kMostNudges = 2000;
    nudges = std::min(nudges, kMostNudges);
    std::pair<int64_t, double> least = strain();
    Design best = design_;
    for (size_t i = 0; i < nudges; ++i) {
      nudge();
      if (const auto now = strain(); now <= least) {
        least = now;
        best = design_;
      } else {
        design_ = best;
      }
    }
    const size_t size = space_.stars.size() + space_.buffers.size() + space_.links.size() + room_.size();
    return {least.first == 0 ? std::optional(std::move(best)) : std::nullopt,
            static_cast<int64_t>((nudges + 4) * (2 * size + 64))};
  }

  const DesignSpace& space_;
  bool choosesSharing_, prefersScratchpads_;
  std::mt19937_64 random_;
  Design design_;
  std::vector<int> cores_;  ///< Those that stars may move to.
  std::vector<int64_t> room_;
  std::vector<int> homeless_;
};

}  // namespace

Proposal propose(const DesignSpace& space, Approach approach, const Front& front, bool afresh, uint64_t seed) {
  Variation variation(space, approach, seed);
  return afresh || front.members().empty() ? variation.afresh() : variation.vary(front);
}

}  // namespace mdsdf::analysis
