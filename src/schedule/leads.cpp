#include "schedule/leads.hpp"

#include <algorithm>

namespace mdsdf {
namespace {

// Bellman-Ford relaxation from zero, on a strongly connected group.
bool relax(Group& cycle, Axis axis, int direction) {
  std::vector<std::vector<std::pair<int, Reach>>> writers(cycle.members.size());
  for (const Group::Edge& edge : cycle.edges)
    writers[edge.to].emplace_back(edge.from, cycle.reachOf(edge.link, axis, direction));
  const int64_t periods = cycle.periods(axis);
  const size_t size = cycle.members.size();
  std::vector<int> pending(size);
  for (size_t member = 0; member < size; ++member) pending[member] = static_cast<int>(member);

  // The least leads leave some member within its first period, or all could be a period less.
  size_t beyondFirstPeriod = 0;
  for (size_t round = 0; round < 2 * size + 64 && !pending.empty(); ++round) {
    for (const int reader : std::exchange(pending, {})) {
      for (const auto& [writer, reach] : writers[reader]) {
        const int64_t readerLead = cycle.members[reader].lead[axis];
        if (cappedProduct(readerLead, reach.consumed) > kMaxCount) return false;
        Group::Member& member = cycle.members[writer];
        const int64_t lead = leadToServe(reach, readerLead), unit = member.count[axis] / periods;
        if (lead <= member.lead[axis]) continue;
        if (member.lead[axis] < unit && lead >= unit && ++beyondFirstPeriod == size) return false;
        member.lead[axis] = lead;
        pending.push_back(writer);
      }
    }
    std::ranges::sort(pending);
    pending.erase(std::ranges::unique(pending).begin(), pending.end());
  }
  return pending.empty();
}

}  // namespace

std::optional<Group> withLeads(Group group, Axis axis, int direction) {
  const bool alongTime = axis == group.model->time;
  if (group.direction[axis] != 0) return group.direction[axis] == direction ? std::optional(group) : std::nullopt;
  for (int member = 0; member < static_cast<int>(group.members.size()); ++member) {
    if (direction < 0 && (alongTime || group.node(member).star->traits.carriesState[axis])) return std::nullopt;
    if (group.members[member].weave && !alongTime) return std::nullopt;
  }

  // A cycle finds its own leads, and then moves by whole periods, so that its readers cannot change its inner order.
  const std::vector<std::vector<int>> components = group.components();
  std::vector<Group> pieces = group.partition(components);
  std::vector<std::vector<Group::Edge>> inputs(group.members.size());
  for (const Group::Edge& edge : group.edges) inputs[edge.to].push_back(edge);
  std::vector<int64_t> wanted(group.members.size());
  for (size_t index = components.size(); index-- > 0;) {
    Group& piece = pieces[index];
    if (!piece.edges.empty() && !piece.members[0].weave && !relax(piece, axis, direction)) return std::nullopt;
    const int64_t periods = piece.periods(axis);
    int64_t shift = 0;
    for (size_t i = 0; const Group::Member& member : piece.members)
      shift =
          std::max(shift, ceilDiv(wanted[components[index][i++]] - member.lead[axis], member.count[axis] / periods));
    for (size_t i = 0; const Group::Member& member : piece.members) {
      const int reader = components[index][i++];
      const int64_t lead = member.lead[axis] + shift * (member.count[axis] / periods);
      group.members[reader].lead[axis] = lead;
      const int64_t furthest = lead + (member.weave ? member.weave->member(member.node).overrun : 0);
      for (const Group::Edge& edge : inputs[reader]) {
        const Reach reach = group.reachOf(edge.link, axis, direction);
        if (cappedProduct(furthest, reach.consumed) > kMaxCount)
          throw Error(group.node(reader).where,
                      fmt::format("'{}' looks more than 2^62 tokens ahead", group.node(reader).name));
        wanted[edge.from] = std::max(wanted[edge.from], leadToServe(reach, furthest));
      }
    }
  }
  group.direction[axis] = direction;
  return group;
}

int64_t slackOf(const Group& group, const Group::Edge& edge, Axis axis, int64_t periods) {
  const Reach reach = group.reachOf(edge.link, axis, group.direction[axis]);
  const Group::Member &writer = group.members[edge.from], &reader = group.members[edge.to];
  const int64_t tokens = writer.lead[axis] * reach.produced - reader.lead[axis] * reach.consumed - reach.ahead;
  return tokens / (reader.count[axis] / periods * reach.consumed);
}

}  // namespace mdsdf
