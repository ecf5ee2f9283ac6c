// A periodic admissible schedule, as a tree of loops over boxes of firings, and the buffers that it needs.
#pragma once

#include <utility>

#include "model/model.hpp"

namespace mdsdf {

enum class Strategy { Flat, Nested, Compact, Fast };
inline constexpr std::array<std::string_view, 4> kStrategyNames{"flat", "nested", "compact", "fast"};

/// A step fires the box that the steps around it have cut out of each of its nodes.
struct Step {
  enum class Kind {
    Fire,   ///< Fires its one member.
    Sweep,  ///< Runs `body` again and again, each time on the next `length` periods along `axis`.
    Split,  ///< Likewise, but the pieces may run at once, and each recomputes what it needs of its neighbours'.
    Weave,  ///< Plays `prologue` once, then `period` for each period along `axis`.
  };

  /// Periods u up to v cover the member's firings from `u * unit + trail` up to `v * unit + lead`.
  struct Member {
    int node = 0;
    int64_t unit = 1, lead = 0, trail = 0;
    bool recomputed = false;  ///< In a Split: pieces overlap.
    int64_t overrun = 0;      ///< In a Weave: how far beyond the current period it may fire.
    Shape lanes = kUnit;      ///< In a Weave: the firings that it takes one by one; 1 on an axis that it takes whole.
  };

  /// Consecutive firings along a Weave's axis, in one lane.
  struct Run {
    int member, lane;
    int64_t lo, hi;
  };

  Kind kind = Kind::Fire;
  std::vector<Member> members;  ///< Ordered by node.
  Axis axis = Col;
  bool reversed = false;  ///< Firings are counted from the far end of the axis.
  int64_t length = 1;
  int64_t periods = 1;  ///< How many periods the steps around it hand it at most, not counting leads.
  std::vector<Step> body;
  std::vector<int> privateChannels;  ///< In a Split: each thread has its own buffer for these.
  /// In a Split: what is recomputed goes on past each end of the axis, from the other, so that windows can wrap round.
  bool unrolled = false;
  std::vector<Run> prologue, period;
  std::vector<std::pair<int, int64_t>> liveSpans;  ///< In a Weave: for links that it measured, the most live tokens.

  const Member& member(int node) const;
};

/// A Weave's lanes are numbered in the order of memory.
inline int laneAt(const Index& at, const Shape& lanes) {
  return static_cast<int>(((at[Frame] * lanes[Plane] + at[Plane]) * lanes[Row] + at[Row]) * lanes[Col] + at[Col]);
}
Index lanePlace(int64_t lane, const Shape& lanes);

/// The firings of a Weave's run in the given period, where the steps around it leave its node `outer`.
Box boxOfRun(const Step& weave, const Step::Run& run, const Box& outer, int64_t period);

/// A channel's memory: a box of tokens, addressed modulo its extent from `origin`.
struct Buffer {
  Shape extent = kUnit;
  Index origin{};
  std::optional<Axis> unrolled;  ///< It belongs to a Split that is unrolled along this axis.
  /// Columns on both sides that the writer fills with `border`, so that windows at the edges need no copy.
  int64_t apronBefore = 0, apronAfter = 0;
  Border border = Border::Zero;
  int64_t pitch = 1;              ///< Tokens from one row to the next.
  int64_t indent = 0;             ///< Tokens in a row before its first column.
  int copies = 1;                 ///< More than one if each thread has its own.
  int64_t tokens = 0, bytes = 0;  ///< Of all copies.
};

struct Schedule {
  Model model;
  Strategy strategy = Strategy::Flat;
  int threads = 1;
  std::vector<Step> parts;      ///< For each part of the model, a Sweep along time whose periods are iterations.
  std::vector<Buffer> buffers;  ///< One for each channel.
  int64_t totalBytes = 0;
};

/// Throws a LoopError if the graph deadlocks. The tree does not depend on `threads`; only the copies of buffers do.
Schedule makeSchedule(Model model, Strategy strategy = Strategy::Flat, int threads = 1);

}  // namespace mdsdf
