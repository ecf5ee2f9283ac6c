#include "analysis/front.hpp"

namespace mdsdf::analysis {
namespace {

bool isNoWorse(const Score& a, const Score& b) {
  return a.cores <= b.cores && a.bytes <= b.bytes && a.period <= b.period;
}

double share(double part, int64_t whole) { return whole > 0 ? part / static_cast<double>(whole) : 0; }

}  // namespace

void Front::offer(Member member) {
  const Score score = member.score;
  const auto isBetter = [&](const Member& other) {
    return isNoWorse(other.score, score) && !isNoWorse(score, other.score);
  };
  if (std::ranges::any_of(members_, isBetter)) return;
  std::erase_if(members_, [&](const Member& other) { return isNoWorse(score, other.score); });
  const auto place = std::ranges::find_if(members_, [&](const Member& other) {
    return std::pair(other.score.cores, other.score.bytes) > std::pair(score.cores, score.bytes);
  });
  members_.insert(place, std::move(member));
}

Period Front::periodWithin(int64_t bytes, int cores) const {
  Period shortest = kDeadlock;
  for (const Member& member : members_)
    if (member.score.bytes <= bytes && member.score.cores <= cores) shortest = std::min(shortest, member.score.period);
  return shortest;
}

double Front::hypervolume(const DesignSpace& space) const {
  constexpr double kEdge = 1.1;
  std::vector<Score> byBytes;
  byBytes.reserve(members_.size());
  for (const Member& member : members_) byBytes.push_back(member.score);
  std::ranges::stable_sort(byBytes, {}, &Score::bytes);

  // One slab for each number of cores, whose cross-section is a staircase.
  const int cores = space.globalMemory();
  double volume = 0;
  for (int used = 1; used <= cores; ++used) {
    double area = 0, shortest = kEdge;
    for (const Score& score : byBytes) {
      const double period = share(score.period.value(), space.serialTicks);
      if (score.cores > used || period >= shortest) continue;
      area += (shortest - period) * (kEdge - share(static_cast<double>(score.bytes), space.fifoBytes));
      shortest = period;
    }
    volume += area * ((used == cores ? kEdge : share(used + 1, cores)) - share(used, cores));
  }
  return volume;
}

}  // namespace mdsdf::analysis
