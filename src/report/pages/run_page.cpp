#include "report/pages/run_page.hpp"

#include <map>

#include "report/analysis.hpp"
#include "report/diagram/data_space.hpp"
#include "report/pages/previews.hpp"
#include "report/schedule_text.hpp"
#include "report/table.hpp"
#include "star/words.hpp"

namespace mdsdf::pages {
namespace {

constexpr int64_t kPageBytes = 9'000'000, kMostPreviewBytes = 6'000'000, kLeastPreviewBytes = 1'000'000;
constexpr size_t kMostDataSpaces = 8;

std::string timeText(double seconds) {
  return seconds < 1 ? fmt::format("{:.1f} ms", 1e3 * seconds) : fmt::format("{:.2f} s", seconds);
}

std::string strategyName(Strategy strategy) { return std::string(kStrategyNames[static_cast<size_t>(strategy)]); }

int firstArc(const Model& model, const Channel& channel) { return model.links[channel.links[0]].hops[0].arc; }

Html buffersPart(const Model& model, const Schedule& used) {
  Rows buffers{{"from", "to", "type"}}, totals{{"strategy", "all buffers"}};
  std::map<int, size_t> rowOfArc;
  for (const Channel& channel : model.channels) {
    for (const int link : channel.links) rowOfArc[model.links[link].hops[0].arc] = buffers.size();
    buffers.push_back(
        {writerName(model, channel), excerpt(commaList(readerNames(model, channel))), toText(channel.type)});
  }
  std::vector<double> bytes;
  Html faults;
  for (const Strategy strategy : {Strategy::Flat, Strategy::Nested, Strategy::Compact, Strategy::Fast}) {
    try {
      const Schedule schedule = strategy == used.strategy ? used : makeSchedule(model, strategy, used.threads);
      for (std::vector<std::string>& row : buffers) row.emplace_back("fused");
      buffers[0].back() = strategyName(strategy);
      for (size_t index = 0; const Channel& channel : schedule.model.channels) {
        const Buffer& buffer = schedule.buffers[index++];
        buffers[rowOfArc.at(firstArc(schedule.model, channel))].back() = bytesText(buffer.bytes);
      }
      totals.push_back(
          {strategyName(strategy) + (strategy == used.strategy ? " (this run)" : ""), bytesText(schedule.totalBytes)});
      bytes.push_back(static_cast<double>(schedule.totalBytes));
    } catch (const Error& error) {
      faults += note(fmt::format("Under {}, {}.", strategyName(strategy), error.diagnostics().front().message));
    }
  }
  const double most = std::max(std::ranges::max(bytes), 1.0);
  for (double& share : bytes) share /= most;
  return table("lr", totals, bytes) + faults + subheading("Each buffer") + table("lllrrrr", buffers);
}

Html dataSpacesPart(const Model& model) {
  Html figures;
  for (const int arc : arcsWorthDrawing(*model.graph, kMostDataSpaces)) figures += drawing(dataSpaceSvg(model, arc));
  return note(
             "The first tokens of one arc of each kind. Each block is one firing, with its index. The tints follow "
             "the writer's blocks, and a dashed line is what the shaded firing sees.") +
         grid(figures);
}

Html timePart(const Profile& profile) {
  std::vector<double> bars;
  for (const StarTime& star : profile) bars.push_back(star.share > 0 ? star.share / profile.front().share : 0);
  return table(kProfileAlignment, profileRows(profile), bars) +
         note("The times of all threads are added up. A call fires a whole box of firings.");
}

}  // namespace

std::string runPage(const Model& model, const Schedule& schedule, const RunResult& result, const RunSeconds& seconds,
                    const Profile& profile, const RunOutputs& outputs) {
  const Graph& graph = *model.graph;
  Page page(
      "mdsdf run", graph,
      facts({{"stars", std::to_string(graph.stars.size())},
             {"iterations along " + std::string(kAxisNames[model.time]), std::to_string(result.iterations)},
             {"strategy", fmt::format("{}, {}", strategyName(schedule.strategy), counted(schedule.threads, "thread"))},
             {"buffers", bytesText(result.bufferBytes)},
             {"planning", timeText(seconds.plan)},
             {"files", timeText(seconds.io)},
             {"computing", timeText(seconds.compute)}}));
  const Html diagram = diagramFigure(
      diagramOf(schedule),
      "Ports show their rates, and \u00D7 a star's repetitions. An arc shows the buffer "
      "that its writer fills; a dashed one is fused and has none. A diamond is a delay, and a box is a galaxy.");
  const std::vector<std::pair<std::string_view, Html>> later{
      {"Schedule", note("Each loop shows the firings of its first step.") + listing(loopsText(schedule))},
      {"Buffers", buffersPart(model, schedule)},
      {"Data spaces", dataSpacesPart(model)},
      {"Time per star", timePart(profile)}};
  const Html printed = outputs.printed.empty() ? Html{} : subheading("Printed") + listing(outputs.printed);
  int64_t room = kPageBytes - std::ssize(diagram.markup) - std::ssize(printed.markup);
  for (const auto& [heading, part] : later) room -= std::ssize(part.markup);

  page.addSection("Diagram", diagram);
  page.addSection("Outputs",
                  previews(outputs.files, std::clamp(room, kLeastPreviewBytes, kMostPreviewBytes)) + printed);
  for (const auto& [heading, part] : later) page.addSection(heading, part);
  return page.finish();
}

}  // namespace mdsdf::pages
