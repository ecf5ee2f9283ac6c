// A matrix that couples the cells of a grid by their offset alone, applied again and again with FFTs.
#pragma once

#include <vector>

#include "core/index.hpp"
#include "core/memory.hpp"
#include "core/type.hpp"

namespace mdsdf::kernels {

class Toeplitz {
 public:
  /// The passes of a transform of one length.
  struct Plan {
    explicit Plan(int64_t leastLength);

    int64_t length;
    std::vector<int> middle;  ///< The radices between the first, which is 4, and the last.
    int last;
    std::vector<Complex64> roots;
  };

  /// `coupling[|row offset| * cols + |col offset|]` is the matrix's entry for two cells.
  Toeplitz(int64_t rows, int64_t cols, const Complex64* coupling, Scratch& scratch);

  /// Grids have rows this many floats apart, with zeros between them.
  static constexpr int64_t pitch(int64_t cols) { return roundUp(cols, 16); }

  /// out = x + matrix (weights x). The weights are a real grid; `x` and `out` are a grid of real parts and then one of
  /// imaginary parts. All three start on a cache line.
  void addProduct(const float* weights, const float* x, float* out, Scratch& scratch) const;

  const int64_t rows, cols;
  const Plan down, across;

 private:
  Memory spectrum_;
};

}  // namespace mdsdf::kernels
