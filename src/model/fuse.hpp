// Fusion: fewer, larger stars that give the same results.
#pragma once

#include <functional>

#include "model/model.hpp"

namespace mdsdf {

/// Makes one node of each fine-grained feedback loop whose stars have formulas, of each group of pointwise stars that
/// only the last of them is read from, and of each pair that `star/fusible.hpp` allows. `model` must be free of
/// deadlock.
Model fuse(Model model);

/// The star of a node that stands for several of the graph's.
class FusedStar : public Star {
 public:
  using Visit = std::function<void(int instance, const Box& firings)>;
  /// Visits the firings that `firings` of this star stand for, each after those that it reads from.
  virtual void unfold(const Box& firings, const Visit& visit) const = 0;
};

}  // namespace mdsdf
