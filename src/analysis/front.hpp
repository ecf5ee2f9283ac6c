// The designs that no other dominates.
#pragma once

#include "analysis/cycle.hpp"
#include "analysis/design_space.hpp"

namespace mdsdf::analysis {

struct Score {
  Period period;
  int64_t bytes = 0;
  int cores = 0;
};

class Front {
 public:
  struct Member {
    Score score;
    Design design;
  };

  /// Keeps `member` unless one is better. It replaces one that is as good, so that a search can drift.
  void offer(Member member);

  /// The shortest period with no more bytes and cores than these; kDeadlock if there is none.
  Period periodWithin(int64_t bytes, int cores) const;

  /// The volume that it dominates within 1.1 times the scales of `space`.
  double hypervolume(const DesignSpace& space) const;

  /// By cores, then by bytes.
  const std::vector<Member>& members() const { return members_; }

 private:
  std::vector<Member> members_;
};

}  // namespace mdsdf::analysis
