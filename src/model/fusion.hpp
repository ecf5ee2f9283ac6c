// What the kinds of fusion share.
#pragma once

#include "model/fuse.hpp"

namespace mdsdf {

/// Some nodes, and the one that replaces them. Its ports name the links and channels that remain; the members' other
/// links vanish.
struct Fusion {
  std::vector<int> members;
  Node node;
};

std::vector<Fusion> fuseLoops(const Model& model);
std::vector<Fusion> fusePointwise(const Model& model);
std::vector<Fusion> fuseProducts(const Model& model);
std::vector<Fusion> fuseWindows(const Model& model);

/// Whether the node writes one token at each firing, by a formula of the tokens at the same position.
bool isPointwise(const Node& node);
/// Whether the reader's firings match the writer's one for one, with nothing on the way that needs a buffer.
bool isAligned(const Model& model, const Link& link);
bool isSoleReader(const Model& model, const Link& link);

/// A node without ports that is named after the last of `members`.
Fusion startFusion(const Model& model, std::vector<int> members, std::shared_ptr<const FusedStar> star);

/// Gives the fused node, and `star`, the input that `link` enters, `scale` times as large.
void adoptInput(const Model& model, int link, const Shape& scale, Fusion& fusion, Star& star);
/// Likewise for a member's one output.
void adoptOutput(const Model& model, int member, const Shape& scale, Fusion& fusion, Star& star);

/// The place and prefix of a member's run failures.
inline Diagnostic blameFor(const Node& member) { return {member.where, "'" + member.name + "': "}; }

}  // namespace mdsdf
