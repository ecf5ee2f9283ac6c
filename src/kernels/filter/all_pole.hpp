// The recursion y[n] = x[n] - a[1] y[n - 1] - a[2] y[n - 2] ... along a row.
#pragma once

#include <array>
#include <vector>

#include "core/index.hpp"
#include "core/memory.hpp"

namespace mdsdf::kernels {

class AllPole {
 public:
  /// So many of the latest outputs are always read.
  static constexpr int64_t kNear = 8;

  /// `a[0]` is 1. Blocks of outputs are computed at once if that adds a relative error below `tolerance`, or little
  /// more than the plain recursion has.
  AllPole(const std::vector<double>& a, double tolerance);

  /// The earlier outputs stand before `y`.
  void apply(const double* x, double* y, int64_t count) const;

  /// What an earlier output adds to the next.
  struct Feedback {
    int64_t lag;
    double weight;
  };
  struct Plain {
    std::array<double, kNear> near{};
    std::vector<Feedback> far;
  };
  /// A block's outputs as sums over its inputs and the outputs before it.
  struct Blocks {
    std::vector<double> impulse;  ///< A block of zeros, then a block of the impulse response.
    std::vector<int64_t> lags;
    Memory responses;  ///< A block for each lag.
  };
  struct Loops {
    int64_t block;
    void (*plain)(const Plain& plan, const double* x, double* y, int64_t count);
    /// `count` is a multiple of `block`. Tells whether all the outputs are finite.
    bool (*blocks)(const Blocks& plan, const double* x, double* y, int64_t count);
  };

 private:
  void planBlocks(const std::vector<double>& a, double tolerance);

  Loops loops_;
  Plain plain_;
  Blocks blocks_;
};

/// The loops that suit this processor.
AllPole::Loops allPoleLoops();

}  // namespace mdsdf::kernels
