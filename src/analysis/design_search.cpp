#include "analysis/design_search.hpp"

#include "analysis/enumeration.hpp"
#include "analysis/simulation.hpp"
#include "analysis/variation.hpp"
#include "core/parallel.hpp"

namespace mdsdf::analysis {
namespace {

constexpr int64_t kMaxEnumerated = 100'000;
constexpr int64_t kBatch = 128;
// At the usual effort, evolution ends after so many designs or so much work.
constexpr double kDesignBudget = 200'000, kWorkBudget = 5e9;

}  // namespace

DesignSearch::DesignSearch(const DesignSpace& space, Approach approach, uint64_t seed, double effort,
                           Patience& patience)
    : space_(space), approach_(approach), random_(seed), effort_(effort), patience_(patience) {
  int64_t count = 0;
  const bool runs = approach != Approach::Fifo || space.fifoRuns;
  if (!runs || forEachDesign(space, approach, [&](const Design&) { return ++count <= kMaxEnumerated; }))
    designs_ = count;
}

void DesignSearch::startFrom(const Front& other) {
  for (const Front::Member& member : other.members()) front_.offer(member);
}

double DesignSearch::progress() const {
  const auto tried = static_cast<double>(tried_);
  if (designs_) return tried_ == *designs_ ? 1 : tried / static_cast<double>(*designs_);
  return tried_ == 0 ? 0 : std::max(tried / kDesignBudget, static_cast<double>(work_) / kWorkBudget) / effort_;
}

void DesignSearch::score(Trial& trial) const {
  if (!trial.design || patience_.exhausted()) return;
  const Load load = loadOf(space_, *trial.design);
  const Period toBeat = front_.periodWithin(load.bytes, load.cores);
  // A true period is no shorter than any load. A mean over some iterations may leave out the work of those in flight.
  constexpr int64_t kAveraged = kMaxSimulatedIterations / 2;
  const Period least{load.busiest() * (isExhaustive() ? kAveraged - kIterationsInFlight : kAveraged), kAveraged};
  if (least > toBeat) return;
  const Simulated simulated = simulate(space_, *trial.design, patience_, isExhaustive() ? kDeadlock : toBeat);
  if (simulated.period) trial.score = {*simulated.period, load.bytes, load.cores};
  trial.deadlocks = simulated.deadlocks;
  trial.work += simulated.work;
}

void DesignSearch::runBatch(std::vector<Trial>& trials, const std::function<void(int64_t)>& attempt) {
  parallelFor(std::ssize(trials), attempt);
  for (Trial& trial : trials) {
    if (trial.score && trial.design) front_.offer({*trial.score, std::move(*trial.design)});
    metDeadlock_ |= trial.deadlocks;
    work_ += trial.work;
  }
  tried_ += std::ssize(trials);
  trials.clear();
  cutShort_ = patience_.exhausted();
  if (patience_.progressIsDue()) {
    logProgress(fmt::format("{}: {:.0f}% done, {} designs tried, {} on the front, hypervolume {:.5f}",
                            approachName(approach_), 100 * std::min(progress(), 1.0), tried_, front_.members().size(),
                            front_.hypervolume(space_)));
  }
}

void DesignSearch::tryAll() {
  std::vector<Trial> trials;
  forEachDesign(space_, approach_, [&](const Design& design) {
    trials.push_back({design});
    if (std::ssize(trials) == kBatch || tried_ + std::ssize(trials) == designs_)
      runBatch(trials, [&](int64_t i) { score(trials[i]); });
    return !cutShort_;
  });
}

void DesignSearch::tryGeneration() {
  // The first generation starts from nothing, and later a few designs do, in case the front is stuck.
  constexpr int64_t kOneAfreshIn = 512;
  std::vector<Trial> trials(kBatch);
  std::vector<uint64_t> seeds(kBatch);
  std::ranges::generate(seeds, std::ref(random_));
  runBatch(trials, [&](int64_t i) {
    if (patience_.exhausted()) return;
    Proposal proposal = propose(space_, approach_, front_, (tried_ + i) % kOneAfreshIn == 0, seeds[i]);
    trials[i] = {.design = std::move(proposal.design), .work = proposal.work};
    score(trials[i]);
  });
}

bool DesignSearch::advance() {
  if (cutShort_ || progress() >= 1) return false;
  if (isExhaustive())
    tryAll();
  else
    tryGeneration();
  return true;
}

}  // namespace mdsdf::analysis
