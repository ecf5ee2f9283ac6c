#include "schedule/fast.hpp"

#include <bit>
#include <cmath>
#include <numbers>
#include <numeric>

#include "schedule/grain.hpp"
#include "schedule/leads.hpp"
#include "schedule/split.hpp"

namespace mdsdf {
namespace {

// A constant, so that every machine gets one schedule: it fits the second-level caches of today's cores.
constexpr double kTileBytes = 512 << 10;
constexpr double kLeastTokensPerCall = 4096;
constexpr double kTokensPerPeriod = 1 << 21;

double bytesOn(const Group& group, const Group::Edge& edge) {
  const Channel& channel = group.model->channels[group.model->links[edge.link].channel];
  auto bytes = static_cast<double>(channel.tokenBytes);
  for (const int64_t tokens : group.members[edge.from].count* channel.rate) bytes *= static_cast<double>(tokens);
  return bytes / static_cast<double>(channel.links.size());
}

double bytesWithin(const Group& group) {
  double bytes = 0;
  for (const Group::Edge& edge : group.edges) bytes += bytesOn(group, edge);
  return bytes;
}

// How small a tile of some consecutive components can be.
struct Tileability {
  Shape periods{};
  std::array<double, 4> leastShare{};
  double bytes = 0;

  double share() const {
    double product = 1;
    for (const Axis axis : kAxes) product *= std::clamp(leastShare[axis], 1 / static_cast<double>(periods[axis]), 1.0);
    return product;
  }
  void addMembers(const Group& component) {
    for (const Axis axis : kAxes) {
      periods[axis] = std::gcd(periods[axis], component.periods(axis));
      for (int member = 0; member < static_cast<int>(component.members.size()); ++member)
        leastShare[axis] = std::max(leastShare[axis], mdsdf::leastShare(component, member, axis));
      if (!component.edges.empty() && !withLeads(component, axis, 1)) leastShare[axis] = 1;
    }
  }
  void addEdge(const Group& group, const Group::Edge& edge) {
    bytes += bytesOn(group, edge);
    for (const Axis axis : kAxes) {
      const Reach reach = unrolledReach(*group.model, group.model->links[edge.link], axis);
      const auto read = static_cast<double>(group.members[edge.to].count[axis] * reach.consumed);
      leastShare[axis] = std::max(leastShare[axis], static_cast<double>(reach.back + reach.ahead) / read);
    }
  }
};

// Cuts the group into stages that are tiled one after another. A stage ends where the next component would make its
// tiles large, as a transform of columns does after one of rows.
std::vector<Group> cutIntoStages(const Group& group) {
  const std::vector<std::vector<int>> components = group.components();
  const std::vector<Group> pieces = group.partition(components);
  std::vector<std::vector<Group::Edge>> inputs(group.members.size());
  for (const Group::Edge& edge : group.edges) inputs[edge.to].push_back(edge);
  std::vector<std::vector<int>> stages;
  std::vector<size_t> stageOf(group.members.size());
  Tileability stage;
  for (size_t index = 0; index < components.size(); ++index) {
    Tileability own, together = stage;
    own.addMembers(pieces[index]);
    together.addMembers(pieces[index]);
    for (const int member : components[index])
      for (const Group::Edge& edge : inputs[member])
        if (!stages.empty() && stageOf[edge.from] == stages.size()) together.addEdge(group, edge);
    const double tileBytes = together.bytes * together.share(), cutBytes = together.bytes - stage.bytes;
    const bool joins = !stages.empty() && (together.share() <= 4 * std::min(stage.share(), own.share()) ||
                                           tileBytes <= std::max(kTileBytes, cutBytes / 4));
    if (!joins) stages.emplace_back();
    stage = joins ? together : own;
    for (const int member : components[index]) {
      stages.back().push_back(member);
      stageOf[member] = stages.size();
    }
  }
  return group.partition(stages);
}

}  // namespace

int64_t FastArranger::iterationsPerPeriod(const Group& part, int64_t iterations) {
  const double usual = kTokensPerPeriod / tokensMoved(part);
  double wanted = usual;
  // Files want long rows, within reason.
  for (int member = 0; member < static_cast<int>(part.members.size()); ++member)
    wanted = std::max(wanted, std::min(leastShare(part, member, part.model->time), 4 * usual));
  return std::min(iterations, static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(std::max(wanted, 1.0)))));
}

std::vector<Step> FastArranger::arrange(const Group& group) const {
  if (tokensMoved(group) < 2 * kLeastTokensPerCall) return inOrder(group);
  std::vector<Step> steps;
  for (const Group& stage : cutIntoStages(group)) append(steps, shareOut(stage));
  return steps;
}

std::vector<Step> FastArranger::shareOut(const Group& stage) const {
  std::vector<Step> steps;
  for (Segment& segment : splitForThreads(stage)) {
    if (!segment.split) {
      append(steps, tile(segment.group));
      continue;
    }
    segment.split->body = tile(segment.group);
    steps.push_back(std::move(*segment.split));
  }
  return steps;
}

std::vector<Step> FastArranger::tile(const Group& stage) const {
  const double bytes = bytesWithin(stage);
  for (const Axis axis : kLoopOrder) {
    // Within a band of rows, strips of columns save little: windows keep whole rows anyway.
    const bool inBand = axis == Col && stage.direction[Row] != 0 && stage.model->time != Col;
    if (bytes <= (inBand ? 16 : 1.5) * kTileBytes) break;
    const int64_t periods = stage.periods(axis);
    const auto fitting = static_cast<uint64_t>(kTileBytes / bytes * static_cast<double>(periods) * std::numbers::sqrt2);
    const int64_t length =
        std::max(static_cast<int64_t>(std::bit_floor(fitting)), leastPeriods(stage, axis, kLeastTokensPerCall));
    if (length >= periods) continue;
    if (std::optional<Group> led = withLeads(stage, axis, 1)) return alone(sweep(std::move(*led), axis, length));
  }
  return inOrder(stage);
}

}  // namespace mdsdf
