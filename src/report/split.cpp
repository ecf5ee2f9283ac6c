#include "report/split.hpp"

#include "report/json.hpp"
#include "report/run_summary.hpp"
#include "report/table.hpp"

namespace mdsdf {

std::string splitText(const cluster::Division& division, const std::vector<std::filesystem::path>& outputs) {
  constexpr size_t kMostListed = 4;
  const std::vector<Range>& parts = division.parts;
  std::string text = fmt::format("'{}' splits into {}:", division.input().name, counted(std::ssize(parts), "part"));
  for (size_t i = 0; i < parts.size(); ++i) {
    if (i + 1 == parts.size())
      text += " " + division.partText(parts[i]) + "\n";
    else if (i < kMostListed)
      text += " " + (i + 1 < kMostListed ? division.partText(parts[i]) : "...") + ",";
  }
  return text + outputsText(outputs);
}

std::string splitJson(const cluster::Division& division, const std::vector<std::filesystem::path>& outputs) {
  Json parts = Json::array();
  for (const Range& part : division.parts) parts.push_back({part.lo, part.hi});
  return jsonText({{"input", division.input().name},
                   {"axis", kAxisNames[division.axis]},
                   {"parts", parts},
                   {"outputs", std::vector<std::string>(outputs.begin(), outputs.end())}}) +
         '\n';
}

}  // namespace mdsdf
