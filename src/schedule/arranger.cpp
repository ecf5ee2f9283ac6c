#include "schedule/arranger.hpp"

#include "schedule/leads.hpp"

namespace mdsdf {

Step loopOver(Step::Kind kind, Group& group, Axis axis, int64_t length) {
  Step loop{kind, {}, axis, group.direction[axis] < 0, length, group.periods(axis)};
  for (Group::Member& member : group.members) {
    const int64_t unit = member.count[axis] / loop.periods;
    loop.members.push_back({member.node, unit, member.lead[axis], member.lead[axis]});
    member.count[axis] = unit * length;
  }
  return loop;
}

Step Arranger::sweep(Group group, Axis axis, int64_t length) const {
  // Links off the cycles stay, so that writers come before their readers wherever they can.
  const std::vector<bool> onCycle = edgesOnCycles(group);
  const int64_t periods = group.periods(axis);
  std::vector<Group::Edge> unsatisfied;
  for (size_t i = 0; const Group::Edge& edge : group.edges)
    if (!onCycle[i++] || group.members[edge.to].weave || slackOf(group, edge, axis, periods) < length)
      unsatisfied.push_back(edge);
  group.edges = std::move(unsatisfied);
  Step loop = loopOver(Step::Kind::Sweep, group, axis, length);
  loop.body = arrange(group);
  return loop;
}

std::vector<Step> Arranger::inOrder(const Group& group) const {
  std::vector<Step> steps;
  for (const Group& component : group.partition(group.components())) {
    const Group::Member& first = component.members[0];
    if (first.weave) {
      steps.push_back(*first.weave);
      steps.back().periods = component.periods(first.weave->axis);
    } else {
      steps.push_back(component.edges.empty() ? Step{Step::Kind::Fire, {{first.node}}} : orderCycle(component));
    }
  }
  return steps;
}

int64_t Arranger::cycleStep(int64_t periods, int64_t longest) const {
  constexpr int64_t kMostTrials = 1 << 20;
  int64_t best = 1;
  for (int64_t divisor = 1; divisor <= std::min({longest, periods / divisor, kMostTrials}); ++divisor)
    if (periods % divisor == 0) best = std::max(best, periods / divisor <= longest ? periods / divisor : divisor);
  return best;
}

// Sweeps the first axis on which earlier steps satisfy some link, by as much as that link allows.
Step Arranger::orderCycle(const Group& cycle) const {
  for (const Axis axis : {cycle.model->time, Frame, Plane, Row, Col}) {
    for (const int direction : {1, -1}) {
      std::optional<Group> led = withLeads(cycle, axis, direction);
      if (!led) continue;
      const int64_t periods = led->periods(axis);
      int64_t slack = 0;
      for (const Group::Edge& edge : led->edges) slack = std::max(slack, slackOf(*led, edge, axis, periods));
      if (slack > 0) return sweep(std::move(*led), axis, cycleStep(periods, std::min(slack, periods)));
    }
  }
  throw NoSweep{};
}

}  // namespace mdsdf
