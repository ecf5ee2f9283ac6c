// Runs code at every position of a box.
#pragma once

#include <span>

#include "core/view.hpp"
#include "kernels/lanes/program.hpp"

namespace mdsdf::kernels::lanes {

class Pointwise {
 public:
  /// `code` has one output.
  explicit Pointwise(const Code& code);

  /// The views have one shape, and the output overlaps no input. `origin` is the position of their first token; it may
  /// be null if the code uses none.
  void run(std::span<const View> in, const View& out, const Index* origin, Scratch& scratch) const;

 private:
  Program program_;
  std::optional<Program> hoisted_;  // For long rows, if the code uses positions.
};

}  // namespace mdsdf::kernels::lanes
