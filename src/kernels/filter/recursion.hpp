// The recursion `sum a[k] y[n - k] = sum b[k] x[n - k]` along a row.
#pragma once

#include <array>
#include <vector>

#include "core/index.hpp"
#include "core/memory.hpp"
#include "kernels/filter/loops.hpp"

namespace mdsdf::kernels {

class Recursion {
 public:
  /// So many of the latest outputs are always read.
  static constexpr int64_t kNear = 8;

  /// `a[0]` is 1. Blocks of outputs are computed at once if that adds a relative error below `tolerance`, or little
  /// more than the plain recursion has.
  Recursion(const std::vector<double>& b, const std::vector<double>& a, double tolerance);

  /// The earlier inputs stand before `x`, and the earlier outputs before `y`.
  void apply(const double* x, double* y, int64_t count, Scratch& scratch) const;

  /// What an earlier output adds to the next.
  struct Feedback {
    int64_t lag;
    double weight;
  };
  struct Plain {
    std::array<double, kNear> near{};
    std::vector<Feedback> far;
  };
  /// What earlier values add to a block of outputs.
  struct Responses {
    std::vector<int64_t> lags;
    Memory blocks;  ///< One for each lag.
  };
  struct Blocks {
    std::vector<double> impulse;  ///< A block of zeros, then a block of the impulse response.
    Responses toInputs, toOutputs;
  };
  struct Loops {
    int64_t block;
    /// Takes the right-hand sides as `x`, which may be `y`.
    void (*plain)(const Plain& plan, const double* x, double* y, int64_t count);
    /// `count` is a multiple of `block`. Tells whether all the outputs are finite.
    bool (*blocks)(const Blocks& plan, const double* x, double* y, int64_t count);
  };

 private:
  void planBlocks(const std::vector<double>& b, const std::vector<double>& a, double tolerance);
  double noiseGain(int64_t order) const;

  Loops loops_;
  decltype(FilterLoops<double>::weightedSum) weightedSum_ = filterLoops<double>().weightedSum;
  std::vector<int64_t> inputLags_;
  std::vector<double> inputWeights_;
  Plain plain_;
  Blocks blocks_;
};

/// The loops that suit this processor.
Recursion::Loops recursionLoops();

}  // namespace mdsdf::kernels
