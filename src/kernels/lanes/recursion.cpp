#include "kernels/lanes/recursion.hpp"

#include <algorithm>
#include <cstring>

#include "kernels/lanes/wavefront.hpp"
#include "kernels/subnormals.hpp"

namespace mdsdf::kernels::lanes {

Index Sheet::position(int64_t line, int64_t cell) const {
  return origin + lineStep * Index{line, line, line, line} + cellStep * Index{cell, cell, cell, cell};
}

Recursion::Recursion(const Code& general, const Code& inner, const Box& interior, std::vector<Feedback> feedbacks)
    : general_(general),
      inner_(inner),
      interior_(interior),
      feedbacks_(std::move(feedbacks)),
      inputs_(static_cast<int>(general.inputs().size())) {
  for (const Scalar type : general.inputs()) portBytes_.push_back(bytesOf(type));
  for (const Value value : general.outputs()) portBytes_.push_back(bytesOf(general.typeOf(value)));
  std::map<int, int> stateOf;
  for (Feedback& feedback : feedbacks_) {
    const auto [entry, isNew] = stateOf.emplace(inputs_ + feedback.output, states_.size());
    if (isNew) states_.push_back({entry->first, portBytes_[entry->first]});
    feedback.output = entry->second;
    State& state = states_[entry->second];
    state.up = std::max(state.up, feedback.up);
    state.left = std::max(state.left, feedback.left);
    state.right = std::max(state.right, -feedback.left);
    if (feedback.up > 0) skew_ = std::max(skew_, ceilDiv(1 - feedback.left, feedback.up));
    mostUp_ = std::max(mostUp_, feedback.up);
  }
}

const Recursion::Variant& Recursion::variantFor(const Index& first, const Index& last) const {
  const auto inside = [&](const Index& at) { return !interior_.clipped({at, at + kUnit}).empty(); };
  return inside(first) && inside(last) ? inner_ : general_;
}

void Recursion::prepare(const Sheet& sheet, History& history) const {
  history.traces.resize(states_.size());
  for (size_t i = 0; i < states_.size(); ++i) {
    const State& state = states_[i];
    History::Trace& trace = history.traces[i];
    if (history.goesRight && history.cells == 0) trace.behind = Memory(sheet.lines * state.left * state.bytes);
    const int64_t lineBytes = (state.left + sheet.cells + state.right) * state.bytes;
    if (sheet.cells > history.cells) {
      trace.storage = Memory((state.up + 1) * lineBytes);
      trace.lines.clear();
      for (int64_t line = 0; line <= state.up; ++line)
        trace.lines.push_back(trace.storage.data() + line * lineBytes + state.left * state.bytes);
    } else if (history.goesRight) {
      for (int64_t line = 1; line <= state.up; ++line)
        std::memset(trace.lines[line] - state.left * state.bytes, 0, lineBytes);
    }
  }
  history.cells = std::max(history.cells, sheet.cells);
}

void Recursion::run(const Sheet& sheet, History& history, Scratch& scratch) const {
  [[maybe_unused]] const FlushSubnormals flush;
  prepare(sheet, history);
  for (int64_t line = 0; line < sheet.lines;) {
    const Scratch::Scope scope(scratch);
    const int64_t lines = std::min(sheet.lines - line, Wavefront::kMostLines);
    const int64_t busyLanes = lines * sheet.cells / (sheet.cells + skew_ * lines);
    if (busyLanes >= Wavefront::kLeastBusyLanes && lines >= mostUp_) {
      Wavefront(*this, sheet, line, lines, history, scratch).run();
      line += lines;
    } else {
      runLine(sheet, line++, history, scratch);
    }
  }
}

void Recursion::runLine(const Sheet& sheet, int64_t line, History& history, Scratch& scratch) const {
  const auto forEachMargin = [&](auto&& visit) {
    for (size_t i = 0; i < states_.size() && history.goesRight; ++i) {
      const int64_t bytes = states_[i].left * states_[i].bytes;
      visit(history.traces[i].lines[0] - bytes, history.traces[i].behind.data() + line * bytes, bytes,
            states_[i].bytes);
    }
  };
  forEachMargin([](std::byte* margin, std::byte* kept, int64_t bytes, int64_t) { std::memcpy(margin, kept, bytes); });

  int64_t* strides = scratch.take<int64_t>(kPorts + std::ssize(portBytes_));
  const int64_t chunk = std::min(general_.program.chunk, inner_.program.chunk);
  for (int64_t cell = 0; cell < sheet.cells; cell += chunk) {
    const int64_t count = std::min(chunk, sheet.cells - cell);
    const Index first = sheet.position(line, cell);
    const Variant& variant = variantFor(first, sheet.position(line, cell + count - 1));
    const Scratch::Scope scope(scratch);
    Status status;
    std::byte** bases = variant.program.bind(scratch, status);
    const auto place = [&](int port, std::byte* start, int64_t stride) {
      bases[kPorts + port] = start + cell * stride;
      strides[kPorts + port] = stride;
    };
    for (const Sheet::Stream& stream : sheet.streams)
      place(stream.port, stream.data + line * stream.lineStride, stream.cellStride);
    for (size_t i = 0; i < states_.size(); ++i) place(states_[i].port, history.traces[i].lines[0], states_[i].bytes);
    for (const Feedback& feedback : feedbacks_) {
      const int64_t bytes = states_[feedback.output].bytes;
      place(feedback.input, history.traces[feedback.output].lines[feedback.up] - feedback.left * bytes, bytes);
    }
    std::fill(strides + kPositions, strides + kPorts, sizeof(double));
    variant.program.setPositions(bases, first, sheet.cellStep, count);
    variant.tape.run(bases, strides, count, status, scratch);
    if (status.fault >= 0) variant.program.fail(status.fault, nullptr);
  }

  forEachMargin([&](std::byte* margin, std::byte* kept, int64_t bytes, int64_t tokenBytes) {
    std::memcpy(kept, margin + sheet.cells * tokenBytes, bytes);
  });
  for (History::Trace& trace : history.traces) std::ranges::rotate(trace.lines, trace.lines.end() - 1);
}

}  // namespace mdsdf::kernels::lanes
