// Code, compiled to steps over arrays of lanes that are short enough to stay in the first cache.
#pragma once

#include "core/memory.hpp"
#include "kernels/lanes/code.hpp"

namespace mdsdf::kernels::lanes {

/// What operands refer to: these, then the inputs, then the outputs.
enum Base : int { kConstants, kWork, kStatus, kPositions, kPorts = kPositions + 4 };

struct Program {
  /// With `hoist`, the lanes of each run must lie along one row. Steps that only some positions affect are set apart.
  Program(const Code& code, bool hoist);

  /// Bases for one thread's runs. The caller fills in the ports', and the lanes of the positions that are used.
  std::byte** bind(Scratch& scratch, Status& status) const;
  /// Gives lane i the position `first + i * step`.
  void setPositions(std::byte* const* bases, const Index& first, const Index& step, int64_t count) const;
  /// Throws the RunFailure of a Check.
  [[noreturn]] void fail(int fault, const Index* position) const;

  std::vector<Step> perColumns;  ///< Their results hold for the same columns of every row.
  std::vector<Step> perRow;      ///< They run on one group of lanes.
  std::vector<Step> body;
  int64_t chunk = 0;  ///< The most lanes in one run.
  int ports = 0;
  std::array<bool, 4> usesPosition{};
  bool usesPositions = false;
  std::vector<Diagnostic> faults;
  Memory constants;
  int64_t workBytes = 0;
};

inline void run(const std::vector<Step>& steps, std::byte* const* bases, int64_t count) {
  for (const Step& step : steps) step.run(step, bases, count);
}

inline double* positionLanes(std::byte* const* bases, Axis axis) {
  return reinterpret_cast<double*>(bases[kPositions + int{axis}]);
}

}  // namespace mdsdf::kernels::lanes
