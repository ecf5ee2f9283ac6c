// The planner's working value: some nodes, the box of each that is left to order, and the links left to satisfy.
#pragma once

#include "model/needs.hpp"
#include "schedule/schedule.hpp"

namespace mdsdf {

/// From the outermost to the innermost in memory.
inline constexpr std::array<Axis, 4> kLoopOrder{Frame, Plane, Row, Col};

struct Group {
  struct Member {
    int node = 0;
    Shape count = kUnit;  ///< Firings in one step of the loops around the group.
    Index lead{};         ///< On the axes that those loops sweep. Inner loops keep it.
    /// Set on a feedback loop that no sweep can order. Such a loop stays in one piece.
    std::shared_ptr<const Step> weave;
  };
  struct Edge {
    int link, from, to;  ///< The ends index `members`.
  };

  const Model* model = nullptr;
  std::vector<Member> members;  ///< Ordered by node.
  std::vector<Edge> edges;
  std::array<int, 4> direction{};  ///< +1 or -1 on the axes that the loops around it sweep.
  bool inSplit = false;

  /// One iteration of a part, with all its links.
  static Group ofPart(const Model& model, const Part& part);

  const Node& node(int member) const { return model->nodes[members[member].node]; }
  /// The member for `node`, or -1.
  int find(int node) const;
  /// How many of the group's own periods its boxes hold along `axis`.
  int64_t periods(Axis axis) const;
  /// A link's reach, seen in the direction of the sweep.
  Reach reachOf(int link, Axis axis, int towards) const;

  /// The members of each strongly connected component, in topological order.
  std::vector<std::vector<int>> components() const;
  /// One group for each list of members, with the edges inside it.
  std::vector<Group> partition(const std::vector<std::vector<int>>& lists) const;
};

/// The members of components `first` up to `last`.
std::vector<int> joined(const std::vector<std::vector<int>>& components, size_t first, size_t last);

/// For each edge, whether it lies on a cycle.
std::vector<bool> edgesOnCycles(const Group& group);

}  // namespace mdsdf
