// Runs a program one lane at a time, for recursions that leave nothing to do side by side.
#pragma once

#include "kernels/lanes/program.hpp"

namespace mdsdf::kernels::lanes {

class Tape {
 public:
  struct Slot;
  /// Each does one step and calls the next, with the latest result of each precision still in a register.
  /// They return the Check that failed, if any.
  using Handler = const Slot* (*)(const Slot* slot, int64_t lane, float lastFloat, double lastDouble);

  struct Slot {
    struct Place {
      std::byte* data;
      int64_t stride;
    };
    Handler run;
    Place out;
    std::array<Place, 4> in;
    int fault;
  };

  /// `program` is not hoisted, and outlives the tape.
  explicit Tape(const Program& program);

  /// Lane i of a position or port lies at `bases[base] + i * strides[base]`, and may read what earlier lanes wrote.
  /// Stops at the first fault, and puts it in `status`.
  void run(std::byte* const* bases, const int64_t* strides, int64_t count, Status& status, Scratch& scratch) const;

 private:
  const Program& program_;
  std::vector<Handler> handlers_;
};

}  // namespace mdsdf::kernels::lanes
