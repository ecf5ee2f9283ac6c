// Medians and other order statistics. A NaN among the tokens makes the result NaN.
#pragma once

#include <vector>

#include "core/memory.hpp"
#include "kernels/reduce.hpp"

namespace mdsdf::kernels {

/// Finds the tokens that sorting would put at `first` and, if they are a pair, next to it.
class Selection {
 public:
  /// Beyond this size, `across` gains nothing from vectors.
  static constexpr int64_t kLargestNetwork = 1024;

  struct Exchange {
    std::uint16_t low, high;
  };

  Selection(int64_t size, int64_t first, bool isPair);

  /// A pair's second tokens go `pitch` bytes after the first.
  void across(const Runs& runs, std::byte* results, int64_t pitch, Scratch& scratch) const;
  void within(const View& block, std::byte* result, int64_t pitch, Scratch& scratch) const;

 private:
  int64_t first_;
  bool isPair_;
  std::vector<Exchange> network_;  ///< The part of a sorting network that those tokens depend on.
};

}  // namespace mdsdf::kernels
