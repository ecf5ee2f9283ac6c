#include "report/profile.hpp"

#include "model/names.hpp"
#include "report/json.hpp"
#include "report/table.hpp"
#include "star/words.hpp"

namespace mdsdf {
namespace {

constexpr double kMicroseconds = 1e6;

// Written as text, since a tree of JSON values would take ten times the memory.
std::string traceEvent(size_t thread, std::string_view quotedName, std::string_view category, double start, double end,
                       std::string_view arguments) {
  return fmt::format(R"({{"ph":"X","pid":1,"tid":{},"name":{},"cat":"{}","ts":{:.3f},"dur":{:.3f},"args":{{{}}}}})",
                     thread + 1, quotedName, category, start * kMicroseconds, (end - start) * kMicroseconds, arguments);
}

std::string traceName(std::string_view kind, size_t thread, const std::string& name) {
  return jsonText({{"ph", "M"}, {"pid", 1}, {"tid", thread + 1}, {"name", kind}, {"args", {{"name", name}}}});
}

}  // namespace

Profile profileOf(const Model& model, const Recording& recording) {
  Profile profile;
  double total = 0;
  for (size_t index = 0; index < model.nodes.size(); ++index) {
    const Node& node = model.nodes[index];
    StarTime star{nodeName(model, node), node.fused.empty() ? model.graph->stars[node.instance].type : "fused"};
    for (const Recording::Lane& lane : recording.lanes()) {
      star.seconds += lane.tallies[index].seconds;
      star.firings += lane.tallies[index].firings;
      star.calls += lane.tallies[index].calls;
    }
    total += star.seconds;
    profile.push_back(std::move(star));
  }
  for (StarTime& star : profile) star.share = total > 0 ? star.seconds / total : 0;
  std::ranges::stable_sort(profile, std::greater(), &StarTime::seconds);
  return profile;
}

std::vector<std::vector<std::string>> profileRows(const Profile& profile) {
  std::vector<std::vector<std::string>> rows{{"star", "type", "firings", "calls", "ms", "share"}};
  for (const StarTime& star : profile) {
    rows.push_back({excerpt(star.name), star.type, std::to_string(star.firings), std::to_string(star.calls),
                    fmt::format("{:.2f}", 1e3 * star.seconds), fmt::format("{:.1f}%", 100 * star.share)});
  }
  return rows;
}

std::string profileText(const Profile& profile) {
  return "\nTime per star, on all threads together:\n" + tableText(kProfileAlignment, profileRows(profile));
}

std::string traceJson(const Model& model, const Recording& recording) {
  constexpr std::array kPhases{"prepare", "fire", "finish"};
  std::vector<std::string> names;
  names.reserve(model.nodes.size());
  for (const Node& node : model.nodes) names.push_back(jsonText(excerpt(nodeName(model, node))));
  std::string text = "{\"traceEvents\":[\n" + traceName("process_name", 0, "mdsdf " + model.graph->name);
  for (size_t thread = 0; thread < recording.lanes().size(); ++thread) {
    const Recording::Lane& lane = recording.lanes()[thread];
    text += ",\n" + traceName("thread_name", thread, "thread");
    for (const Recording::Span& span : lane.spans) {
      const std::string box = span.firings.empty() ? ""
                                                   : fmt::format(R"("first":{},"count":{})", toText(span.firings.lo, 0),
                                                                 toText(span.firings.shape()));
      text += ",\n" +
              traceEvent(thread, names[span.node], kPhases[static_cast<size_t>(span.phase)], span.start, span.end, box);
    }
    if (lane.lateCalls == 0) continue;
    text += ",\n" + traceEvent(thread, jsonText(counted(lane.lateCalls, "more call")), "unlisted", lane.lateStart,
                               lane.lateEnd, fmt::format(R"("calls":{})", lane.lateCalls));
  }
  return text + "\n]}\n";
}

}  // namespace mdsdf
