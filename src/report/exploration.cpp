#include "report/exploration.hpp"

#include <map>

#include "report/analysis.hpp"
#include "report/table.hpp"

namespace mdsdf {
namespace {

using analysis::ApproachFront;
using analysis::Mapping;
using Rows = std::vector<std::vector<std::string>>;

std::string frontText(const ApproachFront& front, int multicasts) {
  Rows rows{{"cores", "bytes", "", "period", "multicasts shared"}};
  for (const Mapping& design : front.designs) {
    rows.push_back({std::to_string(design.score.cores), std::to_string(design.score.bytes),
                    bytesText(design.score.bytes), design.score.period.text(),
                    fmt::format("{} of {}", design.sharedMulticasts, multicasts)});
  }
  return "The designs that no other dominates:\n" + tableText("rrrrr", rows);
}

std::string designText(const Mapping& design) {
  std::map<std::string, std::vector<std::string>> starsOfCore;
  for (const auto& [star, core] : design.stars) starsOfCore[core].push_back(star);
  Rows cores{{"core", "stars"}}, buffers{{"buffer", "tokens", "bytes", "memory"}};
  for (const auto& [core, stars] : starsOfCore) cores.push_back({core, commaList(stars)});
  for (const Mapping::Buffer& buffer : design.buffers)
    buffers.push_back(
        {bufferText(buffer.name), std::to_string(buffer.tokens), std::to_string(buffer.bytes), buffer.memory});
  return "\nThe fastest of them (--json gives each):\n" + tableText("ll", cores) + "\n" + tableText("lrrl", buffers);
}

std::string searchesText(const std::vector<ApproachFront>& fronts) {
  Rows rows{{"approach", "hypervolume", "on the front", "designs tried", "search"}};
  for (const ApproachFront& front : fronts) {
    const char* search = front.exhaustive ? "exact" : "heuristic";
    rows.push_back({std::string(approachName(front.approach)), fmt::format("{:.7f}", front.hypervolume),
                    std::to_string(front.designs.size()), std::to_string(front.tried),
                    front.complete ? search : "incomplete"});
  }
  return "\n" + tableText("lrrrl", rows);
}

}  // namespace

std::string explorationText(const analysis::Exploration& exploration) {
  const ApproachFront& front = exploration.fronts.back();
  if (front.designs.empty()) return "No design was found in the time given.\n" + searchesText(exploration.fronts);
  return frontText(front, exploration.multicasts) + designText(front.designs[exploration.fastest]) +
         firingsText(exploration.firings) + searchesText(exploration.fronts);
}

}  // namespace mdsdf
