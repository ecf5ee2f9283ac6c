#include "schedule/group.hpp"

#include <algorithm>
#include <numeric>

#include "core/digraph.hpp"

namespace mdsdf {

Group Group::ofPart(const Model& model, const Part& part) {
  Group group{&model};
  for (const int node : part.nodes) group.members.push_back({node, model.nodes[node].repetitions});
  for (int reader = 0; reader < static_cast<int>(part.nodes.size()); ++reader)
    for (const int link : group.node(reader).inputs)
      group.edges.push_back({link, group.find(model.writer(model.links[link])), reader});
  return group;
}

int Group::find(int node) const {
  const auto found = std::ranges::partition_point(members, [&](const auto& m) { return m.node < node; });
  return found != members.end() && found->node == node ? static_cast<int>(found - members.begin()) : -1;
}

int64_t Group::periods(Axis axis) const {
  int64_t common = 0;
  for (const Member& member : members) common = std::gcd(common, member.count[axis]);
  return common;
}

Reach Group::reachOf(int link, Axis axis, int towards) const {
  Reach seen = reach(*model, model->links[link], axis);
  if (towards < 0) std::swap(seen.back, seen.ahead);
  return seen;
}

std::vector<std::vector<int>> Group::components() const {
  Digraph successors(members.size());
  for (const Edge& edge : edges) successors[edge.from].push_back(edge.to);
  return strongComponents(successors);
}

std::vector<Group> Group::partition(const std::vector<std::vector<int>>& lists) const {
  std::vector<Group> groups(lists.size(), Group{model, {}, {}, direction, inSplit});
  std::vector<int> groupOf(members.size(), -1), place(members.size());
  for (size_t list = 0; list < lists.size(); ++list)
    for (const int member : lists[list]) groupOf[member] = static_cast<int>(list);
  for (size_t member = 0; member < members.size(); ++member) {
    if (groupOf[member] < 0) continue;
    std::vector<Member>& into = groups[groupOf[member]].members;
    place[member] = static_cast<int>(into.size());
    into.push_back(members[member]);
  }
  for (const Edge& edge : edges)
    if (groupOf[edge.from] >= 0 && groupOf[edge.from] == groupOf[edge.to])
      groups[groupOf[edge.to]].edges.push_back({edge.link, place[edge.from], place[edge.to]});
  return groups;
}

std::vector<int> joined(const std::vector<std::vector<int>>& components, size_t first, size_t last) {
  std::vector<int> members;
  for (size_t i = first; i < last; ++i) members.insert(members.end(), components[i].begin(), components[i].end());
  return members;
}

std::vector<bool> edgesOnCycles(const Group& group) {
  std::vector<int> componentOf(group.members.size());
  for (int index = 0; const std::vector<int>& component : group.components()) {
    for (const int member : component) componentOf[member] = index;
    ++index;
  }
  std::vector<bool> onCycle;
  onCycle.reserve(group.edges.size());
  for (const Group::Edge& edge : group.edges) onCycle.push_back(componentOf[edge.from] == componentOf[edge.to]);
  return onCycle;
}

}  // namespace mdsdf
