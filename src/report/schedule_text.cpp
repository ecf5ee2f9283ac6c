#include "report/schedule_text.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "report/table.hpp"

namespace mdsdf {
namespace {

// "A[0,0..2]"
std::string firingsText(const Model& model, int index, const Box& box) {
  std::string text = nodeName(model, model.nodes[index]) + "[";
  int axes = 4;
  while (axes > 2 && box.lo[axes - 1] == 0 && box.hi[axes - 1] == 1) --axes;
  for (int axis = 0; axis < axes; ++axis) {
    text += std::to_string(box.lo[axis]);
    if (box.hi[axis] > box.lo[axis] + 1) text += fmt::format("..{}", box.hi[axis] - 1);
    text += axis + 1 < axes ? "," : "]";
  }
  return text;
}

class LoopPrinter {
 public:
  explicit LoopPrinter(const Model& model) : model_(model) {
    for (const Node& node : model.nodes) boxes_.push_back({{}, node.firings});
  }

  std::string print(const std::vector<Step>& parts) && {
    for (const Step& root : parts) {
      printPrologue(root);
      enterLoop(root);
      line(1, fmt::format("for ever, {} at a time:", counted(root.length / root.periods, "iteration")));
      printSteps(root.body, 2);
    }
    return std::move(text_);
  }

 private:
  static constexpr size_t kLineWidth = 110, kMostRunsShown = 400;

  void line(int depth, const std::string& text) { text_ += std::string(2 * depth, ' ') + text + '\n'; }

  void flush(int depth, std::vector<std::string>& words) {
    std::string joined;
    for (const std::string& word : std::exchange(words, {})) {
      if (!joined.empty() && 2 * depth + joined.size() + word.size() >= kLineWidth)
        line(depth, std::exchange(joined, {}));
      joined += (joined.empty() ? "" : " ") + word;
    }
    if (!joined.empty()) line(depth, joined);
  }

  void printPrologue(const Step& root) {
    std::vector<std::string> words;
    for (const Step::Member& member : root.members)
      if (member.lead > 0)
        words.push_back(firingsText(model_, member.node, boxes_[member.node].along(root.axis, 0, member.lead)));
    if (words.empty()) return;
    line(1, "prologue, in the order below:");
    flush(2, words);
  }

  // Narrows the boxes to the loop's step that starts at period 0.
  void enterLoop(const Step& loop) {
    for (const Step::Member& member : loop.members) {
      const int64_t end = model_.nodes[member.node].firings[loop.axis];
      int64_t lo = member.trail, hi = member.lead + loop.length * member.unit;
      if (loop.axis != model_.time)
        std::tie(lo, hi) = std::pair(std::clamp<int64_t>(lo, 0, end - 1), std::clamp<int64_t>(hi, 1, end));
      lo = std::max<int64_t>(lo, 0);
      boxes_[member.node] =
          boxes_[member.node].along(loop.axis, loop.reversed ? end - hi : lo, loop.reversed ? end - lo : hi);
    }
  }

  std::vector<std::string> runsText(const Step& weave, const std::vector<Step::Run>& runs) const {
    std::vector<std::string> words;
    for (const Step::Run& run : runs) {
      if (words.size() == kMostRunsShown) {
        words.push_back(fmt::format("... and {} more (see --json --expand)", runs.size() - kMostRunsShown));
        break;
      }
      const Step::Member& member = weave.members[run.member];
      words.push_back(firingsText(model_, member.node, boxOfRun(weave, run, boxes_[member.node], 0)));
    }
    return words;
  }

  static std::string heading(const Step& loop) {
    const int64_t steps = ceilDiv(loop.periods, loop.length);
    const std::string_view axis = kAxisNames[loop.axis];
    if (loop.kind == Step::Kind::Split) return fmt::format("{} pieces along {}, in parallel:", steps, axis);
    const bool leads = std::ranges::any_of(loop.members, [](const auto& m) { return m.lead > 0; });
    return fmt::format("{} along {}{}{}:", counted(steps, "step"), axis, loop.reversed ? ", backwards" : "",
                       leads ? ", after a lead-in" : "");
  }

  void printWeave(const Step& weave, int depth) {
    if (!weave.prologue.empty()) {
      line(depth, "at the start:");
      std::vector<std::string> words = runsText(weave, weave.prologue);
      flush(depth + 1, words);
    }
    const bool loops = weave.periods > 1 || !weave.prologue.empty();
    if (loops) line(depth, heading(weave));
    std::vector<std::string> words = runsText(weave, weave.period);
    flush(depth + (loops ? 1 : 0), words);
  }

  void printSteps(const std::vector<Step>& steps, int depth) {
    std::vector<std::string> words;
    for (const Step& step : steps) {
      if (step.kind == Step::Kind::Fire) {
        words.push_back(firingsText(model_, step.members[0].node, boxes_[step.members[0].node]));
        continue;
      }
      flush(depth, words);
      if (step.kind == Step::Kind::Weave) {
        printWeave(step, depth);
        continue;
      }
      line(depth, heading(step));
      enterLoop(step);
      printSteps(step.body, depth + 1);
    }
    flush(depth, words);
  }

  const Model& model_;
  std::vector<Box> boxes_;
  std::string text_;
};

std::string buffersText(const Schedule& schedule) {
  const Model& model = schedule.model;
  std::vector<std::vector<std::string>> rows{{"from", "to", "type", "box", "tokens", "bytes"}};
  for (size_t index = 0; const Channel& channel : model.channels) {
    const Buffer& buffer = schedule.buffers[index++];
    const bool typed =
        channel.tokenBytes == channel.type.bytes() && !model.nodes[channel.from.star].star->traits.isAbstract;
    rows.push_back({writerName(model, channel), fmt::format("{}", fmt::join(readerNames(model, channel), ", ")),
                    typed ? toText(channel.type) : counted(channel.tokenBytes, "byte"),
                    toText(buffer.extent) + (buffer.copies > 1 ? fmt::format(" x {}", buffer.copies) : ""),
                    std::to_string(buffer.tokens), std::to_string(buffer.bytes)});
  }
  rows.push_back({"total", "", "", "", "", std::to_string(schedule.totalBytes)});
  return tableText("llllrr", rows);
}

}  // namespace

std::string loopsText(const Schedule& schedule) { return LoopPrinter(schedule.model).print(schedule.parts); }

std::string scheduleText(const Schedule& schedule) {
  const Model& model = schedule.model;
  std::vector<std::vector<std::string>> stars;
  for (size_t index = 0; const Graph::Instance& star : model.graph->stars)
    stars.push_back({star.name, star.type, toText(model.repetitions[index++])});
  return fmt::format("Time axis: {}\n\nRepetitions:\n{}\nSchedule ({}):\n{}\nBuffers ({}):\n{}", kAxisNames[model.time],
                     tableText("lll", stars), kStrategyNames[static_cast<size_t>(schedule.strategy)],
                     loopsText(schedule), bytesText(schedule.totalBytes), buffersText(schedule));
}

}  // namespace mdsdf
