// The least total of capacities that meets a growing set of demands, each for one of several sizes.
#pragma once

#include <memory>

#include "analysis/cycle.hpp"
#include "analysis/patience.hpp"

namespace mdsdf::analysis {

class Cover {
 public:
  Cover(Capacities least, const Patience& patience);
  ~Cover();

  /// From now on, at least one of `sizes` must be reached. They are sorted by buffer.
  void demand(const std::vector<Size>& sizes);

  /// How many of them still leave a choice.
  size_t openDemands() const { return demands_.size(); }

  /// Capacities of the least total that meet all demands, or none if patience runs out.
  std::optional<Capacities> cheapest();

 private:
  class Search;

  Capacities least_, last_;
  std::vector<std::vector<Size>> demands_;  ///< None implies another, and `least_` meets none.
  std::unique_ptr<Search> search_;
};

}  // namespace mdsdf::analysis
