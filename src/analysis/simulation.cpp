#include "analysis/simulation.hpp"

#include <map>

namespace mdsdf::analysis {
namespace {

constexpr int kNone = -1;
constexpr int64_t kNever = std::numeric_limits<int64_t>::max();

class Simulation {
 public:
  Simulation(const DesignSpace& space, const Design& design);

  /// Runs until one more iteration is complete; false if that never happens.
  bool completeIteration() {
    const int64_t goal = completed_ + 1;
    while (completed_ < goal) {
      const int64_t next = startWork();
      if (next == kNever) return false;
      now_ = next;
      for (Core& core : cores_)
        if (core.until == now_) endStep(core);
      work_ += std::ssize(cores_) + kWorkOfEvent;
    }
    return true;
  }

  /// All that decides what happens next, whatever the time and the iteration.
  std::vector<int64_t> state() const {
    std::vector<int64_t> state;
    state.reserve(stars_.size() + 2 * cores_.size());
    for (const Star& star : stars_) state.push_back(star.ended - completed_ * star.firings);
    for (const Core& core : cores_) {
      state.push_back(core.star == kNone ? kNone : core.step);
      state.push_back(core.until == kNever ? 0 : core.until - now_);
    }
    return state;
  }

  int64_t now() const { return now_; }
  int64_t work() const { return work_; }

  /// Called with the star as in the graph, its firing, and when that started.
  std::function<void(int, int64_t, int64_t)> onEnd;

 private:
  static constexpr int64_t kWorkOfEvent = 16;

  struct Step {
    int memory = kNone;  ///< None while it computes.
    int64_t ticks = 0;
  };
  struct Star {
    int id = 0, core = 0, firstStep = 0, endStep = 0;
    int64_t firings = 1, ended = 0, iteration = 0;
    int unmetWaits = 0;
    std::vector<int> reads, writes;  ///< Flows.
  };
  /// A link, with the counts that the next firings at its two ends depend on. A star's firings never overlap, so it is
  /// enough to renew them when one ends.
  struct Flow {
    const Traffic* traffic = nullptr;
    int writer = 0, reader = 0;
    int64_t capacity = 0, needed = 0, claimed = 0, freed = 0;
    bool lacksTokens = false, lacksRoom = false;
  };
  struct Core {
    std::vector<int> stars;
    bool mayStart = true;  ///< Something has changed for its stars since none was ready.
    int star = kNone, step = 0;
    int64_t started = 0, until = kNever;  ///< A core with a star but no end in sight waits for a memory.
  };

  void addSteps(const DesignSpace& space, const Design& design, Star& star);

  void setWait(int index, bool& unmet, bool nowUnmet) {
    Star& star = stars_[index];
    star.unmetWaits += static_cast<int>(nowUnmet) - static_cast<int>(unmet);
    unmet = nowUnmet;
    cores_[star.core].mayStart |= star.unmetWaits == 0;
  }

  void review(Flow& flow) {
    setWait(flow.reader, flow.lacksTokens, flow.needed > stars_[flow.writer].ended);
    setWait(flow.writer, flow.lacksRoom, flow.claimed - flow.freed > flow.capacity);
  }

  void renewFlows(const Star& star) {
    for (const int index : star.reads) {
      Flow& flow = flows_[index];
      flow.needed = flow.traffic->needed.at(star.ended);
      flow.freed = flow.traffic->freed.at(star.ended);
      review(flow);
    }
    for (const int index : star.writes) {
      flows_[index].claimed = flows_[index].traffic->claimed.at(star.ended);
      review(flows_[index]);
    }
  }

  void startFiring(Core& core) {
    int64_t earliest = completed_ + kIterationsInFlight;
    for (const int index : core.stars) {
      const Star& star = stars_[index];
      if (star.unmetWaits > 0 || star.iteration >= earliest) continue;
      earliest = star.iteration;
      core.star = index;
      core.step = star.firstStep;
    }
    core.mayStart = core.star != kNone;
    core.started = now_;
  }

  /// Starts what can start now, and returns when the next step ends.
  int64_t startWork() {
    int64_t next = kNever;
    for (Core& core : cores_) {
      if (core.until == kNever) {
        if (core.star == kNone && core.mayStart) startFiring(core);
        if (core.star == kNone) continue;
        const Step& step = steps_[core.step];
        if (step.memory != kNone) {
          if (memoryFreeAt_[step.memory] > now_) continue;
          memoryFreeAt_[step.memory] = now_ + step.ticks;
        }
        core.until = now_ + step.ticks;
      }
      next = std::min(next, core.until);
    }
    return next;
  }

  void endStep(Core& core) {
    Star& star = stars_[core.star];
    core.until = kNever;
    if (++core.step < star.endStep) return;
    if (onEnd) onEnd(star.id, star.ended, core.started);
    core.star = kNone;
    ++star.ended;
    renewFlows(star);
    work_ += std::ssize(core.stars) + 4 * (std::ssize(star.reads) + std::ssize(star.writes));
    if (star.ended < (star.iteration + 1) * star.firings) return;
    const bool wasLagging = star.iteration++ <= completed_;
    if (!wasLagging || --laggards_ > 0) return;
    ++completed_;
    laggards_ = std::ranges::count(stars_, completed_, &Star::iteration);
    for (Core& any : cores_) any.mayStart = true;
  }

  std::vector<Star> stars_;
  std::vector<Step> steps_;
  std::vector<Flow> flows_;
  std::vector<Core> cores_;  ///< Those in use.
  std::vector<int64_t> memoryFreeAt_;
  int64_t now_ = 0, completed_ = 0, work_ = 0;
  int64_t laggards_ = 0;  ///< The stars that are still in the first incomplete iteration.
};

Simulation::Simulation(const DesignSpace& space, const Design& design) : memoryFreeAt_(space.globalMemory() + 1) {
  std::vector<int> indexOf(space.stars.size());
  std::map<int, std::vector<int>> starsOfCore;
  for (int id = 0; id < std::ssize(space.stars); ++id) {
    if (!DesignSpace::has(design, space.stars[id])) continue;
    starsOfCore[design.cores[id]].push_back(indexOf[id] = static_cast<int>(stars_.size()));
    addSteps(space, design, stars_.emplace_back(Star{.id = id, .firings = space.stars[id].firings}));
  }
  for (auto& [core, stars] : starsOfCore) {
    for (const int star : stars) stars_[star].core = static_cast<int>(cores_.size());
    cores_.push_back({std::move(stars)});
  }
  for (const DesignSpace::Reader& link : space.links) {
    const DesignSpace::Buffer& buffer = space.buffers[link.buffer];
    if (!DesignSpace::has(design, buffer)) continue;
    const int writer = indexOf[buffer.stars.front()], reader = indexOf[link.star];
    stars_[writer].writes.push_back(static_cast<int>(flows_.size()));
    stars_[reader].reads.push_back(static_cast<int>(flows_.size()));
    flows_.push_back({link.traffic, writer, reader, buffer.tooSmall ? -kMaxCount : buffer.tokens});
  }
  for (const Star& star : stars_) renewFlows(star);
  laggards_ = std::ssize(stars_);
  work_ = 2 * kWorkOfEvent * (std::ssize(stars_) + std::ssize(flows_));
}

void Simulation::addSteps(const DesignSpace& space, const Design& design, Star& star) {
  const DesignSpace::Task& task = space.stars[star.id];
  const int core = design.cores[star.id];
  const auto addTransfer = [&](int buffer, const DesignSpace::Transfer& transfer) {
    if (!DesignSpace::has(design, space.buffers[buffer])) return;
    const int memory = space.memoryOf(design, design.hosts[buffer]);
    if (const int64_t ticks = space.ticks(transfer, core, memory); ticks > 0) steps_.push_back({memory, ticks});
  };
  star.firstStep = static_cast<int>(steps_.size());
  for (const int link : task.reads) addTransfer(space.links[link].buffer, space.links[link].read);
  steps_.push_back({kNone, task.ticks[core]});
  for (const int buffer : task.writes) addTransfer(buffer, space.buffers[buffer].write);
  star.endStep = static_cast<int>(steps_.size());
}

/// The mean of the second half of the iterations so far. `ends` starts with a 0.
Period recentPeriod(const std::vector<int64_t>& ends) {
  const int64_t iterations = std::ssize(ends) - 1;
  return {ends.back() - ends[iterations / 2], iterations - iterations / 2};
}

}  // namespace

Simulated simulate(const DesignSpace& space, const Design& design, const Patience& patience, const Period& ofInterest) {
  constexpr int64_t kFirstJudged = 8;
  Simulation simulation(space, design);
  std::vector<int64_t> ends{0};
  std::map<std::vector<int64_t>, int64_t> seen;
  for (int64_t iterations = 1; iterations <= kMaxSimulatedIterations; ++iterations) {
    if (!simulation.completeIteration()) return {std::nullopt, true, simulation.work()};
    ends.push_back(simulation.now());
    if (iterations >= space.irregularIterations) {
      const auto [earlier, isNew] = seen.try_emplace(simulation.state(), iterations);
      if (!isNew)
        return {Period{ends.back() - ends[earlier->second], iterations - earlier->second}, false, simulation.work()};
    }
    if (iterations % kFirstJudged != 0) continue;
    const double doubt = 1 + 0.5 / static_cast<double>(iterations);
    const bool hopeless = recentPeriod(ends).value() > ofInterest.value() * doubt;
    if (hopeless || patience.exhausted()) return {std::nullopt, false, simulation.work()};
  }
  return {recentPeriod(ends), false, simulation.work()};
}

std::vector<TimedFiring> listFirings(const DesignSpace& space, const Design& design, int64_t iterations) {
  Simulation simulation(space, design);
  std::vector<TimedFiring> firings;
  simulation.onEnd = [&](int star, int64_t n, int64_t start) {
    if (n >= iterations * space.stars[star].firings) return;
    firings.push_back(timedFiring(space.model.nodes[star], space.model.time, n, start, simulation.now()));
    firings.back().core = space.platform.cores[design.cores[star]].name;
  };
  for (int64_t i = 0; i < iterations; ++i) simulation.completeIteration();
  std::ranges::stable_sort(firings, {}, &TimedFiring::start);
  return firings;
}

}  // namespace mdsdf::analysis
