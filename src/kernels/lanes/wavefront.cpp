#include "kernels/lanes/wavefront.hpp"

#include <bit>
#include <cstring>

#include "kernels/transpose.hpp"

namespace mdsdf::kernels::lanes {
namespace {

void copyToken(std::byte* to, const std::byte* from, int64_t bytes) {
  switch (bytes) {
    case 4: std::memcpy(to, from, 4); break;
    case 8: std::memcpy(to, from, 8); break;
    case 1: *to = *from; break;
    default: std::memcpy(to, from, bytes);
  }
}

constexpr std::byte kZero[sizeof(Complex128)]{};

}  // namespace

Wavefront::Wavefront(const Recursion& recursion, const Sheet& sheet, int64_t firstLine, int64_t lines,
                     Recursion::History& history, Scratch& scratch)
    : recursion_(recursion),
      sheet_(sheet),
      history_(history),
      scratch_(scratch),
      firstLine_(firstLine),
      lines_(lines),
      lanes_(roundUp(lines, kLaneGroup)),
      skew_(recursion.skew_),
      rings_(scratch.take<Ring>(std::ssize(recursion.states_))),
      tiles_(scratch.take<std::byte*>(std::ssize(sheet.streams))),
      staging_(scratch.take<std::byte>(kTileSteps * lanes_ * sizeof(Complex128))) {
  // Idle lanes compute on whatever they hold, and zeros keep them off slow paths.
  const auto takeZeros = [&](int64_t bytes) {
    return static_cast<std::byte*>(std::memset(scratch.take<std::byte>(bytes), 0, bytes));
  };
  for (Ring* ring = rings_; const Recursion::State& state : recursion.states_) {
    const auto depth = static_cast<int64_t>(std::bit_ceil<std::uint64_t>(state.left + skew_ * state.up + 1));
    const int64_t above = roundUp(state.up, kLaneGroup) * state.bytes, pitch = above + lanes_ * state.bytes;
    *ring++ = {takeZeros(depth * pitch) + above, depth - 1, pitch};
  }
  for (size_t i = 0; i < sheet.streams.size(); ++i)
    tiles_[i] = takeZeros(kTileSteps * lanes_ * bytesOf(sheet.streams[i]));
}

void Wavefront::run() {
  int64_t lead = 0;
  for (const Recursion::State& state : recursion_.states_) lead = std::max(lead, state.left + skew_ * state.up);
  for (int64_t step = -lead; step < 0; ++step) exchange(step);

  std::byte** const generalBases = recursion_.general_.program.bind(scratch_, status_);
  std::byte** const innerBases = recursion_.inner_.program.bind(scratch_, status_);
  const int64_t lag = skew_ * (lines_ - 1), end = sheet_.cells + lag;
  for (int64_t first = 0; first < end; first += kTileSteps) {
    const int64_t steps = std::min(kTileSteps, end - first);
    const Recursion::Variant& variant =
        recursion_.variantFor(sheet_.position(firstLine_, std::max<int64_t>(first - lag, 0)),
                              sheet_.position(firstLine_ + lines_ - 1, std::min(first + steps, sheet_.cells) - 1));
    for (size_t i = 0; i < sheet_.streams.size(); ++i)
      if (isInput(sheet_.streams[i])) moveTile(i, first, steps);
    for (int64_t i = 0; i < steps; ++i) {
      compute(variant.program, &variant == &recursion_.inner_ ? innerBases : generalBases, first + i, i);
      exchange(first + i);
    }
    for (size_t i = 0; i < sheet_.streams.size(); ++i)
      if (!isInput(sheet_.streams[i])) moveTile(i, first, steps);
  }
}

std::pair<int64_t, int64_t> Wavefront::lanesAt(int64_t step, int64_t from, int64_t to) const {
  const int64_t lastCell = step - skew_ * (lines_ - 1);
  if (step < from || lastCell >= to) return {0, 0};
  return {step < to ? 0 : (step - to) / skew_ + 1, lastCell >= from ? lines_ : (step - from) / skew_ + 1};
}

void Wavefront::compute(const Program& program, std::byte** bases, int64_t step, int64_t stepInTile) {
  const auto [lo, hi] = lanesAt(step, 0, sheet_.cells);
  const int64_t first = lo & -kLaneGroup, count = ((hi + kLaneGroup - 1) & -kLaneGroup) - first;
  std::byte** ports = bases + kPorts;
  for (std::byte** tile = tiles_; const Sheet::Stream& stream : sheet_.streams)
    ports[stream.port] = *tile++ + (stepInTile * lanes_ + first) * bytesOf(stream);
  for (const Ring* ring = rings_; const Recursion::State& state : recursion_.states_)
    ports[state.port] = ring++->at(step) + first * state.bytes;
  for (const Feedback& feedback : recursion_.feedbacks_)
    ports[feedback.input] = rings_[feedback.output].at(step - feedback.left - skew_ * feedback.up) +
                            (first - feedback.up) * recursion_.states_[feedback.output].bytes;
  if (program.usesPositions)
    program.setPositions(bases, sheet_.position(firstLine_ + first, step - skew_ * first),
                         sheet_.position(1, -skew_) - sheet_.origin, count);
  status_.first = lo - first;
  status_.last = hi - first;
  lanes::run(program.body, bases, count);
  if (status_.fault >= 0) program.fail(status_.fault, nullptr);
}

// Gives a step's lanes what lies around the band, and keeps what later bands and sheets will read.
void Wavefront::exchange(int64_t step) {
  const int64_t cells = sheet_.cells;
  for (size_t i = 0; i < recursion_.states_.size(); ++i) {
    const auto [port, bytes, up, left, right] = recursion_.states_[i];
    Recursion::History::Trace& trace = history_.traces[i];
    std::byte* lanes = rings_[i].at(step);
    const auto forEachLane = [&](int64_t from, int64_t to, auto&& visit) {
      for (auto [lane, end] = lanesAt(step, from, to); lane < end; ++lane) visit(lane, step - skew_ * lane - from);
    };
    const auto kept = [&](int64_t lane, int64_t cell) {
      return trace.behind.data() + ((firstLine_ + lane) * left + cell) * bytes;
    };
    if (step < skew_ * lines_ || step >= cells - left) {
      const int64_t size = bytes;
      forEachLane(-left, 0, [&](int64_t lane, int64_t cell) {
        copyToken(lanes + lane * size, history_.goesRight ? kept(lane, cell) : kZero, size);
      });
      forEachLane(cells, cells + right, [&](int64_t lane, int64_t) { copyToken(lanes + lane * size, kZero, size); });
      if (history_.goesRight)
        forEachLane(cells - left, cells,
                    [&](int64_t lane, int64_t cell) { copyToken(kept(lane, cell), lanes + lane * size, size); });
    }
    for (int64_t above = 1; above <= up; ++above) {
      const int64_t read = step + skew_ * above, written = step - skew_ * (lines_ - above);
      if (read >= -left && read < cells + right)
        copyToken(lanes - above * bytes, trace.lines[above] + read * bytes, bytes);
      if (written >= -left && written < cells)
        copyToken(trace.lines[above] + written * bytes, lanes + (lines_ - above) * bytes, bytes);
    }
  }
}

void Wavefront::moveTile(size_t index, int64_t firstStep, int64_t steps) {
  const Sheet::Stream& stream = sheet_.streams[index];
  const bool in = isInput(stream);
  const int64_t bytes = bytesOf(stream), pitch = lanes_ * bytes, rowBytes = steps * bytes;
  std::byte* const tile = tiles_[index];
  const auto address = [&](int64_t lane, int64_t step) {
    return stream.data + (firstLine_ + lane) * stream.lineStride +
           (firstStep + step - skew_ * lane) * stream.cellStride;
  };
  const auto turn = [&](std::byte* rows, int64_t rowPitch, std::byte* columns, int64_t columnPitch) {
    if (in)
      transpose(rows, rowPitch, columns, columnPitch, lines_, steps, bytes);
    else
      transpose(columns, columnPitch, rows, rowPitch, steps, lines_, bytes);
  };

  const bool whole = firstStep >= skew_ * (lines_ - 1) && firstStep + steps <= sheet_.cells;
  if (whole && std::abs(stream.cellStride) == bytes) {
    // More lines are open than the processor follows by itself.
    for (int64_t lane = 0; lane < lines_; ++lane)
      for (int64_t step = 0; step < kTileSteps; step += kCacheLine / bytes)
        __builtin_prefetch(address(lane, 2 * kTileSteps + step), 0, 2);
    const int64_t lowest = stream.cellStride > 0 ? 0 : steps - 1;
    turn(address(0, lowest), stream.lineStride - skew_ * stream.cellStride, tile + lowest * pitch,
         stream.cellStride > 0 ? pitch : -pitch);
    return;
  }

  const bool staged = stream.cellStride == bytes;
  if (staged && !in) turn(staging_, rowBytes, tile, pitch);
  if (staged && in) std::memset(staging_, 0, lines_ * rowBytes);
  for (int64_t lane = 0; lane < lines_; ++lane) {
    const int64_t cell = firstStep - skew_ * lane, from = std::max<int64_t>(-cell, 0),
                  to = std::min(steps, sheet_.cells - cell);
    if (staged && from < to) {
      std::byte *own = staging_ + lane * rowBytes + from * bytes, *theirs = address(lane, from);
      std::memcpy(in ? own : theirs, in ? theirs : own, (to - from) * bytes);
    }
    for (int64_t step = from; step < to && !staged; ++step) {
      std::byte *own = tile + step * pitch + lane * bytes, *theirs = address(lane, step);
      copyToken(in ? own : theirs, in ? theirs : own, bytes);
    }
  }
  if (staged && in) turn(staging_, rowBytes, tile, pitch);
}

}  // namespace mdsdf::kernels::lanes
