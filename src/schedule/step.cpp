#include <algorithm>

#include "schedule/schedule.hpp"

namespace mdsdf {

const Step::Member& Step::member(int node) const {
  return *std::ranges::partition_point(members, [&](const Member& m) { return m.node < node; });
}

Index lanePlace(int64_t lane, const Shape& lanes) {
  Index place{};
  for (const Axis axis : {Col, Row, Plane, Frame}) {
    if (lane == 0) break;
    place[axis] = lane % lanes[axis];
    lane /= lanes[axis];
  }
  return place;
}

Box boxOfRun(const Step& weave, const Step::Run& run, const Box& outer, int64_t period) {
  const Step::Member& member = weave.members[run.member];
  Box box = outer.along(weave.axis, period * member.unit + run.lo, period * member.unit + run.hi);
  const Index place = lanePlace(run.lane, member.lanes);
  for (const Axis axis : kAxes)
    if (member.lanes[axis] > 1) box = box.along(axis, place[axis], place[axis] + 1);
  return box;
}

}  // namespace mdsdf
