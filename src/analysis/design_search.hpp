// The search for one approach's front: through every design where they are few, and by evolution otherwise.
#pragma once

#include <random>

#include "analysis/front.hpp"
#include "analysis/patience.hpp"

namespace mdsdf::analysis {

/// Designs are tried in batches, each against the front as it was before, so the thread count changes nothing.
class DesignSearch {
 public:
  /// `effort` scales how long evolution goes on.
  DesignSearch(const DesignSpace& space, Approach approach, uint64_t seed, double effort, Patience& patience);

  void startFrom(const Front& other);

  /// Tries one generation, or every design. False once there is no more to do.
  bool advance();

  Approach approach() const { return approach_; }
  const Front& front() const { return front_; }
  bool isExhaustive() const { return designs_.has_value(); }
  bool isComplete() const { return progress() >= 1 && !cutShort_; }
  int64_t tried() const { return tried_; }
  /// Whether any design that fits has deadlocked.
  bool metDeadlock() const { return metDeadlock_; }

 private:
  struct Trial {
    std::optional<Design> design;
    std::optional<Score> score;
    bool deadlocks = false;
    int64_t work = 0;
  };

  double progress() const;
  void score(Trial& trial) const;
  void runBatch(std::vector<Trial>& trials, const std::function<void(int64_t)>& attempt);
  void tryAll();
  void tryGeneration();

  const DesignSpace& space_;
  Approach approach_;
  std::mt19937_64 random_;
  double effort_;
  Patience& patience_;
  std::optional<int64_t> designs_;  ///< How many there are, if few enough to try them all.
  Front front_;
  int64_t tried_ = 0, work_ = 0;
  bool metDeadlock_ = false, cutShort_ = false;
};

}  // namespace mdsdf::analysis
