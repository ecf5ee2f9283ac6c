#include "report/timing_json.hpp"

#include "report/json.hpp"

namespace mdsdf {
namespace {

Json bufferJson(const analysis::BufferName& name, int64_t tokens) {
  Json json;
  json["from"] = name.from;
  json["to"] = name.to;
  json["tokens"] = tokens;
  json["bytes"] = cappedProduct(tokens, name.tokenBytes);
  return json;
}

void addFirings(Json& json, const std::vector<analysis::TimedFiring>& firings) {
  for (const analysis::TimedFiring& firing : firings) {
    Json& added = json["firings"].emplace_back(Json{{"star", firing.star},
                                                    {"position", firing.position},
                                                    {"iteration", firing.iteration},
                                                    {"start", firing.start},
                                                    {"end", firing.end}});
    if (!firing.core.empty()) added["core"] = firing.core;
  }
}

Json sizingJson(const analysis::Analysis& analysis, const analysis::Sizing& point) {
  Json buffers = Json::array();
  for (size_t i = 0; i < point.capacities.size(); ++i)
    buffers.push_back(bufferJson(analysis.buffers[i], point.capacities[i]));
  Json json{{"tokens", point.tokens}, {"bytes", point.bytes}, {"period", point.period.value()}};
  json["buffers"] = std::move(buffers);
  return json;
}

Json scoreJson(const analysis::Score& score) {
  return {{"period", score.period.value()}, {"bytes", score.bytes}, {"cores", score.cores}};
}

Json designJson(const analysis::Mapping& design) {
  Json json = scoreJson(design.score), stars = Json::object(), buffers = Json::array();
  for (const auto& [star, core] : design.stars) stars[star] = core;
  for (const analysis::Mapping::Buffer& buffer : design.buffers)
    buffers.emplace_back(bufferJson(buffer.name, buffer.tokens))["memory"] = buffer.memory;
  json["stars"] = std::move(stars);
  json["buffers"] = std::move(buffers);
  return json;
}

Json searchJson(const analysis::ApproachFront& front, bool withMappings) {
  Json json{{"hypervolume", front.hypervolume},
            {"complete", front.complete},
            {"exact", front.complete && front.exhaustive},
            {"designs_tried", front.tried},
            {"front", Json::array()}};
  for (const analysis::Mapping& design : front.designs)
    json["front"].push_back(withMappings ? designJson(design) : scoreJson(design.score));
  return json;
}

}  // namespace

std::string analysisJson(const analysis::Analysis& analysis) {
  Json json{{"period", nullptr}, {"throughput", nullptr}, {"latency", nullptr}, {"critical_cycle", Json::array()}};
  if (const auto& pace = analysis.pace) {
    json["period"] = pace->period.value();
    if (pace->period.ticks > 0) json["throughput"] = 1 / pace->period.value();
    json["latency"] = pace->latency;
    json["critical_cycle"] = pace->criticalCycle;
    addFirings(json, pace->firings);
  }
  json["complete"] = !(analysis.tradeoff && analysis.tradeoff->stoppedAt) &&
                     !(analysis.leastBuffers && analysis.leastBuffers->stoppedAt);
  if (const auto& least = analysis.leastBuffers) {
    if (least->stoppedAt) json["least_tokens_bound"] = *least->stoppedAt;
    json["least_buffers"] = least->stoppedAt ? Json() : sizingJson(analysis, least->points.front());
  }
  if (const auto& front = analysis.tradeoff) {
    if (front->stoppedAt) json["exact_below"] = *front->stoppedAt;
    Json& points = json["tradeoff"] = Json::array();
    for (const analysis::Sizing& point : front->points) points.push_back(sizingJson(analysis, point));
  }
  return jsonText(json) + "\n";
}

std::string explorationJson(const analysis::Exploration& exploration) {
  Json json = searchJson(exploration.fronts.back(), true);
  for (size_t i = 0; i + 1 < exploration.fronts.size(); ++i) {
    const analysis::ApproachFront& front = exploration.fronts[i];
    json["started_from"][std::string(approachName(front.approach))] = searchJson(front, false);
  }
  addFirings(json, exploration.firings);
  return jsonText(json) + "\n";
}

}  // namespace mdsdf
