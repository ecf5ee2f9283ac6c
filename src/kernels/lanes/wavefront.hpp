// A band of a recursion's lines, side by side: a lane for each.
//
// At step s, lane l is at cell s - skew * l, so all that it reads was written at earlier steps. Streams are transposed
// a tile of steps at a time, and then each step is an ordinary run of the program.
#pragma once

#include "kernels/lanes/recursion.hpp"

namespace mdsdf::kernels::lanes {

class Wavefront {
 public:
  static constexpr int64_t kMostLines = 64;
  /// With fewer, the tape is faster.
  static constexpr int64_t kLeastBusyLanes = 6;

  Wavefront(const Recursion& recursion, const Sheet& sheet, int64_t firstLine, int64_t lines,
            Recursion::History& history, Scratch& scratch);

  void run();

 private:
  static constexpr int64_t kTileSteps = 32;

  /// A state's latest steps. Lanes before 0 hold the lines above the band.
  struct Ring {
    std::byte* data;
    int64_t mask, pitch;
    std::byte* at(int64_t step) const { return data + (step & mask) * pitch; }
  };

  bool isInput(const Sheet::Stream& stream) const { return stream.port < recursion_.inputs_; }
  int64_t bytesOf(const Sheet::Stream& stream) const { return recursion_.portBytes_[stream.port]; }
  void moveTile(size_t stream, int64_t firstStep, int64_t steps);
  void compute(const Program& program, std::byte** bases, int64_t step, int64_t stepInTile);
  void exchange(int64_t step);
  /// The lanes that are at cells in [from, to).
  std::pair<int64_t, int64_t> lanesAt(int64_t step, int64_t from, int64_t to) const;

  const Recursion& recursion_;
  const Sheet& sheet_;
  Recursion::History& history_;
  Scratch& scratch_;
  int64_t firstLine_, lines_, lanes_, skew_;
  Ring* rings_;
  std::byte** tiles_;  // For each stream, its lanes at each step of the tile.
  std::byte* staging_;
  Status status_;
};

}  // namespace mdsdf::kernels::lanes
