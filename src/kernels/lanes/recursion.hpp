// Runs code at each cell of a sheet, where a cell may read what earlier cells wrote.
#pragma once

#include "kernels/lanes/tape.hpp"

namespace mdsdf::kernels::lanes {

/// Which cell an input reads: `up` lines and `left` cells earlier. On the same line, `left` is positive.
struct Feedback {
  int input, output;
  int64_t up, left;
};

/// Lines of cells, in the order in which they are computed.
struct Sheet {
  /// Where a port's token lies for each cell. Strides are in bytes, of any sign.
  struct Stream {
    int port;  ///< Outputs are numbered after the inputs.
    std::byte* data;
    int64_t lineStride, cellStride;
  };

  int64_t lines = 0, cells = 0;
  Index origin{}, lineStep{}, cellStep{};  ///< The first cell's position, and the steps to its neighbours.
  std::vector<Stream> streams;             ///< For each port that no feedback joins.

  Index position(int64_t line, int64_t cell) const;
};

class Recursion {
 public:
  /// What one sheet leaves to the next, which lies either below it or to its right. Zeros at first.
  struct History {
    struct Trace {
      Memory storage;
      std::vector<std::byte*> lines;  ///< Cell 0 of the line being computed, then of those above it.
      Memory behind;                  ///< For each line, the cells before its first.
    };
    bool goesRight = false;
    int64_t cells = 0;  ///< That `lines` have room for.
    std::vector<Trace> traces;
  };

  /// The two codes have the same ports. `inner` is used only for cells within `interior`.
  Recursion(const Code& general, const Code& inner, const Box& interior, std::vector<Feedback> feedbacks);

  void run(const Sheet& sheet, History& history, Scratch& scratch) const;

 private:
  friend class Wavefront;

  /// An output that is fed back, and how far each way it is read.
  struct State {
    int port;
    int64_t bytes, up = 0, left = 0, right = 0;
  };
  struct Variant {
    explicit Variant(const Code& code) : program(code, false), tape(program) {}
    Variant(const Variant&) = delete;
    Program program;
    Tape tape;
  };

  const Variant& variantFor(const Index& first, const Index& last) const;
  void prepare(const Sheet& sheet, History& history) const;
  void runLine(const Sheet& sheet, int64_t line, History& history, Scratch& scratch) const;

  Variant general_, inner_;
  Box interior_;
  std::vector<Feedback> feedbacks_;  // Their outputs index `states_`.
  std::vector<State> states_;
  std::vector<int64_t> portBytes_;
  int inputs_;
  int64_t skew_ = 0;  // How many cells each line must keep behind the one above, for them to run side by side.
  int64_t mostUp_ = 0;
};

}  // namespace mdsdf::kernels::lanes
