// What all strategies share: sweeps, and the ordering of cycles. A strategy chooses only groups and steps.
#pragma once

#include "schedule/group.hpp"

namespace mdsdf {

/// Thrown where no sweep orders a cycle.
struct NoSweep {};

class Arranger {
 public:
  virtual ~Arranger() = default;

  /// Steps that fire all of the group's boxes. This, the `flat` strategy, fires each as whole as cycles allow.
  virtual std::vector<Step> arrange(const Group& group) const { return inOrder(group); }

  /// A Sweep of `group`, which has its leads on `axis`, by `length` periods at a time.
  Step sweep(Group group, Axis axis, int64_t length) const;

 protected:
  /// The group's components, one after another.
  std::vector<Step> inOrder(const Group& group) const;

  /// The step for a cycle that allows any up to `longest`. By default it divides `periods`, so that all are alike.
  virtual int64_t cycleStep(int64_t periods, int64_t longest) const;

 private:
  Step orderCycle(const Group& cycle) const;
};

/// A loop over `group` with no body yet. It shrinks the group's boxes to one of its steps.
Step loopOver(Step::Kind kind, Group& group, Axis axis, int64_t length);

inline void append(std::vector<Step>& steps, std::vector<Step> more) {
  steps.insert(steps.end(), std::make_move_iterator(more.begin()), std::make_move_iterator(more.end()));
}

inline std::vector<Step> alone(Step step) {
  std::vector<Step> steps;
  steps.push_back(std::move(step));
  return steps;
}

}  // namespace mdsdf
