#include "exercise.hpp"

#include "engine/run.hpp"
#include "graph/load_any.hpp"
#include "harness.hpp"
#include "io/outputs.hpp"
#include "star/words.hpp"

namespace mdsdf::fuzz {
namespace {

constexpr double kMostScheduledFirings = 5000, kMostRunTokens = 5000;

/// Keeps globs and input paths from wandering over the machine.
bool mayLeaveFolder(std::string_view text) {
  for (size_t slash = text.find('/', 1); slash < text.size() - 1; slash = text.find('/', slash + 1)) {
    const char before = text[slash - 1], after = text[slash + 1];
    if (!isNameCharacter(before) && before != ')' && before != '<' && after != ' ' && after != '>') return true;
  }
  return false;
}

double sizeOf(const Shape& shape) { return static_cast<double>(cappedVolume(shape)); }

double firingsPerIteration(const Model& model) {
  double firings = 0;
  for (const Node& node : model.nodes) firings += sizeOf(node.repetitions);
  return firings;
}

double tokensPerRun(const Schedule& schedule) {
  auto tokens = static_cast<double>(schedule.totalBytes) / 16;
  for (const Node& node : schedule.model.nodes) {
    for (const auto* ports : {&node.star->inputs, &node.star->outputs})
      for (const Port& port : *ports)
        tokens += sizeOf(node.firings) * sizeOf(port.rate) + sizeOf(kUnit + port.before + port.after);
  }
  return tokens;
}

}  // namespace

void exerciseGraph(std::string_view text) {
  if (mayLeaveFolder(text)) return;
  std::optional<Graph> graph = loadGraphOrGalaxy(save("input.yaml", text), {});
  if (!graph) return;
  // The text's length makes the choices that a command line would.
  const auto strategy = static_cast<Strategy>(text.size() % kStrategyNames.size());
  const Buffering buffering = text.size() % 3 == 0 ? Buffering::Fifo : Buffering::Shared;
  Model model = buildModel(settleRates(std::move(*graph)), {.buffering = buffering});
  if (firingsPerIteration(model) > kMostScheduledFirings) return;
  const Schedule schedule = makeSchedule(std::move(model), strategy);
  if (tokensPerRun(schedule) > kMostRunTokens) return;
  io::Outputs outputs("out", schedule.model.graph->inputFiles, true);
  execute(schedule, outputs, nullptr);
}

}  // namespace mdsdf::fuzz
