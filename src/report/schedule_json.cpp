#include "report/schedule_json.hpp"

#include <fmt/format.h>

#include "report/json.hpp"
#include "report/schedule_text.hpp"
#include "schedule/walk.hpp"

namespace mdsdf {
namespace {

constexpr int64_t kMostExpandedFirings = 20'000'000;

void checkExpandable(const Schedule& schedule) {
  double firings = 0;
  for (const Step& root : schedule.parts)
    for (const Step::Member& member : root.members)
      firings += static_cast<double>(volume(with(schedule.model.nodes[member.node].repetitions, root.axis, 1))) *
                 static_cast<double>(member.lead + root.length * member.unit);
  if (firings > kMostExpandedFirings)
    throw Error(schedule.model.graph->where,
                fmt::format("--expand would list {:.0f} firings; the limit is {}", firings, kMostExpandedFirings));
}

// Written as it is walked, since a tree of JSON values would take a hundred bytes for each firing.
void writeFirings(std::ostream& out, const Schedule& schedule, bool prologue) {
  std::vector<std::string> names;
  for (const Graph::Instance& star : schedule.model.graph->stars) names.push_back(jsonText(star.name));
  const char* separator = "";
  listFirings(schedule, [&](int star, const Box& firings, bool inPrologue) {
    if (inPrologue != prologue) return;
    forEachIndex(firings, [&](const Index& at) {
      out << fmt::format("{}[{},{}]", std::exchange(separator, ","), names[star], fmt::join(at, ","));
    });
  });
}

}  // namespace

void writeScheduleJson(std::ostream& out, const Schedule& schedule, bool expand) {
  if (expand) checkExpandable(schedule);
  const Model& model = schedule.model;
  Json json{{"time", kAxisNames[model.time]},
            {"strategy", kStrategyNames[static_cast<size_t>(schedule.strategy)]},
            {"stars", Json::object()},
            {"buffers", Json::array()},
            {"total_bytes", schedule.totalBytes}};
  // Names are unique, so appending skips the ordered map's linear search.
  auto& stars = json["stars"].get_ref<Json::object_t&>();
  stars.reserve(model.graph->stars.size());
  for (size_t index = 0; const Graph::Instance& star : model.graph->stars)
    stars.emplace_back(star.name, Json{{"type", star.type}, {"repetitions", model.repetitions[index++]}});
  for (size_t index = 0; const Channel& channel : model.channels) {
    const Buffer& buffer = schedule.buffers[index++];
    json["buffers"].push_back({{"from", writerName(model, channel)},
                               {"to", readerNames(model, channel)},
                               {"type", toText(channel.type)},
                               {"box", buffer.extent},
                               {"tokens", buffer.tokens},
                               {"bytes", buffer.bytes}});
  }
  std::string text = jsonText(json);
  if (!expand) {
    out << text << '\n';
    return;
  }
  text.pop_back();
  out << text << R"(,"prologue":[)";
  writeFirings(out, schedule, true);
  out << R"(],"firings":[)";
  writeFirings(out, schedule, false);
  out << "]}\n";
}

}  // namespace mdsdf
