#include "report/run_summary.hpp"

#include "report/json.hpp"
#include "report/table.hpp"

namespace mdsdf {

std::string outputsText(const std::vector<std::filesystem::path>& outputs) {
  constexpr size_t kMostListed = 8;
  std::string text;
  for (size_t i = 0; i < std::min(outputs.size(), kMostListed); ++i)
    text += fmt::format("wrote {}\n", outputs[i].string());
  if (outputs.size() > kMostListed) text += fmt::format("and {} more\n", outputs.size() - kMostListed);
  return text;
}

std::string runText(const Schedule& schedule, const RunResult& result, const RunSeconds& seconds) {
  std::string text = fmt::format("ran {} in {:.1f} ms (plan {:.1f}, io {:.1f}, compute {:.1f}) with {} of buffers\n",
                                 counted(result.iterations, "iteration"), 1e3 * seconds.total, 1e3 * seconds.plan,
                                 1e3 * seconds.io, 1e3 * seconds.compute, bytesText(result.bufferBytes));
  if (schedule.model.paddedTokens > 0)
    text += fmt::format("padded the ends of streams with {}\n", counted(schedule.model.paddedTokens, "zero"));
  return text + outputsText(result.outputs);
}

std::string runJson(const Schedule& schedule, const RunResult& result, const RunSeconds& seconds,
                    const Profile& profile) {
  const Json times{{"plan", seconds.plan}, {"io", seconds.io}, {"compute", seconds.compute}, {"total", seconds.total}};
  Json json{{"iterations", result.iterations},
            {"outputs", std::vector<std::string>(result.outputs.begin(), result.outputs.end())},
            {"buffer_bytes", result.bufferBytes},
            {"padded_tokens", schedule.model.paddedTokens},
            {"seconds", times}};
  for (const StarTime& star : profile)
    json["profile"].push_back(
        {{"star", star.name}, {"seconds", star.seconds}, {"firings", star.firings}, {"calls", star.calls}});
  return jsonText(json) + '\n';
}

}  // namespace mdsdf
