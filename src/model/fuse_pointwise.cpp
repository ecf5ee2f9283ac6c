// Merges pointwise stars into their readers, so that the tokens between them never reach a buffer.

#include <algorithm>

#include "core/digraph.hpp"
#include "model/fusion.hpp"
#include "star/token_formula.hpp"

namespace mdsdf {
namespace {

namespace lanes = kernels::lanes;

constexpr size_t kMostMembers = 64;

class FusedPointwise final : public FusedStar {
 public:
  struct Member {
    std::shared_ptr<const PointwiseStar> star;
    int instance;
    Diagnostic blame;
    std::vector<int> sources;  ///< For each input, an earlier member; or -1 for the fused star's next input.
  };

  std::unique_ptr<Kernel> prepare(const Binding& binding) const override {
    lanes::Code code;
    std::vector<expr::Token> results;
    auto type = binding.types.inputs.begin();
    for (const Member& member : members) {
      std::vector<expr::Token> in;
      in.reserve(member.sources.size());
      for (const int source : member.sources)
        in.push_back(source >= 0 ? results[source] : expr::Token::load(code, *type++));
      results.push_back(member.star->write(code, in, member.blame));
    }
    storeToken(code, results.back().parts, results.back().type);
    return pointwiseKernel(code, kUnit);
  }

  void unfold(const Box& firings, const Visit& visit) const override {
    for (const Member& member : members) visit(member.instance, firings);
  }

  std::vector<Member> members;
};

// Whether each firing of the reader sees just what the same firing of the writer wrote.
bool isDirect(const Model& model, const Link& link) {
  return isPointwise(model.nodes[model.writer(link)]) && isPointwise(model.nodes[link.to.star]) &&
         isAligned(model, link);
}

Fusion merge(const Model& model, const std::vector<int>& members) {
  const auto star = std::make_shared<FusedPointwise>();
  Fusion fusion = startFusion(model, members, star);
  for (const int index : members) {
    const Node& node = model.nodes[index];
    FusedPointwise::Member member{std::dynamic_pointer_cast<const PointwiseStar>(node.star), node.instance,
                                  blameFor(node)};
    for (const int link : node.inputs) {
      // The last member's output may come back round a loop, with a delay.
      const auto source = std::find(members.begin(), members.end() - 1, model.writer(model.links[link]));
      member.sources.push_back(source == members.end() - 1 ? -1 : static_cast<int>(source - members.begin()));
      if (member.sources.back() < 0) adoptInput(model, link, kUnit, fusion, *star);
    }
    star->members.push_back(std::move(member));
  }
  adoptOutput(model, members.back(), kUnit, fusion, *star);
  return fusion;
}

}  // namespace

std::vector<Fusion> fusePointwise(const Model& model) {
  Digraph readers(model.nodes.size());
  std::vector<bool> needsBuffer(model.nodes.size());
  for (const Link& link : model.links) {
    if (isDirect(model, link))
      readers[model.writer(link)].push_back(link.to.star);
    else
      needsBuffer[model.writer(link)] = true;
  }

  // Readers come first, and a star joins the group that holds all of its own.
  std::vector<std::vector<int>> groups;
  std::vector<size_t> groupOf(model.nodes.size());
  const std::vector<std::vector<int>> order = strongComponents(readers);
  for (auto component = order.rbegin(); component != order.rend(); ++component) {
    const int node = component->front();
    const std::vector<int>& own = readers[node];
    const bool joins = !own.empty() && !needsBuffer[node] && groups[groupOf[own[0]]].size() < kMostMembers &&
                       std::ranges::all_of(own, [&](int reader) { return groupOf[reader] == groupOf[own[0]]; });
    groupOf[node] = joins ? groupOf[own[0]] : groups.size();
    (joins ? groups[groupOf[node]] : groups.emplace_back()).push_back(node);
  }

  std::vector<Fusion> fusions;
  for (const std::vector<int>& group : groups)
    if (group.size() > 1) fusions.push_back(merge(model, {group.rbegin(), group.rend()}));
  return fusions;
}

}  // namespace mdsdf
