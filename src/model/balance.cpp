#include "model/balance.hpp"

#include <algorithm>

namespace mdsdf {
namespace {

struct Ratio {
  int64_t top = 1, bottom = 1;

  Ratio times(int64_t multiplier, int64_t divisor) const {
    const int64_t common = std::gcd(multiplier, divisor);
    multiplier /= common;
    divisor /= common;
    const int64_t a = std::gcd(top, divisor), b = std::gcd(multiplier, bottom);
    return {cappedProduct(top / a, multiplier / b), cappedProduct(bottom / b, divisor / a)};
  }
  friend bool operator==(const Ratio&, const Ratio&) = default;
};

// Solves one connected part on one axis, by spreading ratios over a spanning tree.
class AxisSolver {
 public:
  AxisSolver(const Graph& graph, const Topology& topology, Axis axis, std::vector<Shape>& repetitions)
      : graph_(graph),
        topology_(topology),
        axis_(axis),
        repetitions_(repetitions),
        ratio_(graph.stars.size()),
        treeArc_(graph.stars.size(), kUnseen) {}

  void solvePartOf(int root) {
    const std::vector<int> stars = spreadRatios(root);
    int64_t scale = 1;
    for (const int star : stars) {
      scale = cappedLcm(scale, ratio_[star].bottom);
      if (scale > kMaxCount) failTooMany(root);
    }
    for (const int star : stars) setCount(star, cappedProduct(ratio_[star].top, scale / ratio_[star].bottom));
    if (axis_ != graph_.time) coverFiles(stars);
  }

 private:
  static constexpr int kUnseen = -2, kRoot = -1;

  int64_t produced(int arc) const { return writingPort(graph_, graph_.arcs[arc]).rate[axis_]; }
  int64_t consumed(int arc) const { return readingPort(graph_, graph_.arcs[arc]).rate[axis_]; }
  const std::string& name(int star) const { return graph_.stars[star].name; }
  int across(int arc, int star) const { return graph_.arcs[arc].from.star + graph_.arcs[arc].to.star - star; }

  std::vector<int> spreadRatios(int root) {
    std::vector<int> stars{root};
    treeArc_[root] = kRoot;
    const auto reach = [&](int star, int arc, Ratio ratio) {
      if (treeArc_[star] != kUnseen) return;
      if (ratio.top > kMaxCount || ratio.bottom > kMaxCount) failTooMany(ratio.top > kMaxCount ? star : root);
      treeArc_[star] = arc;
      ratio_[star] = ratio;
      stars.push_back(star);
    };
    for (size_t i = 0; i < stars.size(); ++i) {
      const int star = stars[i];
      for (const int arc : topology_.arcsOut[star]) {
        const Ratio wanted = ratio_[star].times(produced(arc), consumed(arc));
        reach(graph_.arcs[arc].to.star, arc, wanted);
        if (ratio_[graph_.arcs[arc].to.star] != wanted) failUnbalanced(arc, wanted);
      }
      for (const int arc : topology_.arcsIn[star])
        reach(graph_.arcs[arc].from.star, arc, ratio_[star].times(consumed(arc), produced(arc)));
    }
    return stars;
  }

  void setCount(int star, int64_t count) {
    if (count > kMaxCount) failTooMany(star);
    repetitions_[star][axis_] = count;
  }

  void coverFiles(const std::vector<int>& stars) {
    int first = -1;
    for (const int star : stars) {
      const Star& source = *graph_.stars[star].star;
      if (!source.file) continue;
      const int64_t extent = source.file->extent[axis_];
      const int64_t written = cappedProduct(repetitions_[star][axis_], source.outputs[0].rate[axis_]);
      if (first >= 0 && extent != written) failFilesDiffer(first, star, written);
      if (extent % written != 0) failUntiled(stars, star, written);
      if (first >= 0) continue;
      first = star;
      for (const int other : stars) setCount(other, cappedProduct(repetitions_[other][axis_], extent / written));
    }
  }

  std::string extentText(int64_t extent) const {
    return fmt::format("{} {}{}", extent, kAxisNames[axis_], extent == 1 ? "" : "s");
  }

  [[noreturn]] void failTooMany(int star) const {
    throw Error(graph_.stars[star].where,
                fmt::format("'{}' would fire more than 2^62 times in one iteration", name(star)),
                {fmt::format("hint: the rates on the {} axis have too few common factors", kAxisNames[axis_])});
  }

  [[noreturn]] void failFilesDiffer(int first, int second, int64_t wanted) const {
    const auto extent = [&](int star) { return extentText(graph_.stars[star].star->file->extent[axis_]); };
    throw Error(graph_.stars[second].where,
                fmt::format("the file of '{}' has {}, but the graph needs {} to go with the {} of '{}'", name(second),
                            extent(second), wanted, extent(first), name(first)),
                {"hint: Pad, Crop or Repeat one of them"});
  }

  [[noreturn]] void failUntiled(const std::vector<int>& stars, int source, int64_t multiple) const {
    const Star& reader = *graph_.stars[source].star;
    const int64_t extent = reader.file->extent[axis_];
    // Blame the nearest star that would fire a fractional number of times.
    const auto culprit = std::ranges::find_if(
        stars, [&](int star) { return static_cast<__int128>(repetitions_[star][axis_]) * extent % multiple != 0; });
    throw Error(
        graph_.stars[*culprit].where,
        fmt::format("the blocks of '{}' do not tile the {} that '{}' reads: the graph needs a multiple of {}",
                    name(*culprit), extentText(extent), name(source), multiple),
        {fmt::format("hint: put a Pad (to {}) or a Crop{} after '{}', with multiple: {}", roundUp(extent, multiple),
                     extent > multiple ? fmt::format(" (to {})", extent / multiple * multiple) : "", name(source),
                     toText(with(kUnit, axis_, multiple)))});
  }

  std::vector<int> arcsToRoot(int star) const {
    std::vector<int> arcs;
    for (; treeArc_[star] != kRoot; star = across(treeArc_[star], star)) arcs.push_back(treeArc_[star]);
    return arcs;
  }

  [[noreturn]] void failUnbalanced(int closing, Ratio wanted) const {
    const Graph::Arc& arc = graph_.arcs[closing];
    std::vector<int> near = arcsToRoot(arc.from.star), far = arcsToRoot(arc.to.star);
    while (!near.empty() && !far.empty() && near.back() == far.back()) {
      near.pop_back();
      far.pop_back();
    }
    int fork = arc.from.star;
    for (const int step : near) fork = across(step, fork);
    std::ranges::reverse(near);
    near.push_back(closing);
    std::vector<int> loop = near;
    loop.insert(loop.end(), far.begin(), far.end());
    std::ranges::reverse(far);

    const Ratio one = wanted.times(ratio_[fork].bottom, ratio_[fork].top);
    const Ratio other = ratio_[arc.to.star].times(ratio_[fork].bottom, ratio_[fork].top);
    const int64_t base = cappedLcm(one.bottom, other.bottom);
    const auto count = [&](Ratio ratio) { return cappedProduct(ratio.top, base / ratio.bottom); };
    std::vector<std::string> notes{
        fmt::format("for {} firing{} of '{}', '{}' needs {} by way of {}, but {} {}", base, base == 1 ? "" : "s",
                    name(fork), name(arc.to.star), count(one), describeWalk(graph_, fork, near), count(other),
                    far.empty() ? "to start with" : "by way of " + describeWalk(graph_, fork, far))};
    for (const int step : loop) {
      if (produced(step) == 1 && consumed(step) == 1) continue;
      const Graph::Arc& shown = graph_.arcs[step];
      notes.push_back(fmt::format("'{}' writes {} and '{}' reads {}", name(shown.from.star),
                                  toText(writingPort(graph_, shown).rate), name(shown.to.star),
                                  toText(readingPort(graph_, shown).rate)));
    }
    notes.emplace_back("hint: change one of these rates, or add a Repeat or a Downsample to one side");
    throw LoopError(loop, arc.where,
                    fmt::format("the graph is inconsistent: the rates around {} do not balance on the {} axis",
                                describeWalk(graph_, fork, loop), kAxisNames[axis_]),
                    std::move(notes));
  }

  const Graph& graph_;
  const Topology& topology_;
  Axis axis_;
  std::vector<Shape>& repetitions_;
  std::vector<Ratio> ratio_;  // Firings for each firing of the root.
  std::vector<int> treeArc_;
};

void checkVolumes(const Graph& graph, const std::vector<Shape>& repetitions) {
  for (size_t star = 0; star < graph.stars.size(); ++star) {
    const Graph::Instance& instance = graph.stars[star];
    const int64_t firings = cappedVolume(repetitions[star]);
    if (firings > kMaxCount)
      throw Error(instance.where, fmt::format("'{}' would fire more than 2^62 times in one iteration", instance.name));
    for (const Port& port : instance.star->outputs)
      if (cappedProduct(firings, volume(port.rate)) > kMaxCount)
        throw Error(instance.where, fmt::format("'{}.{}' would write more than 2^62 tokens in one iteration",
                                                instance.name, port.name));
  }
}

}  // namespace

std::vector<Shape> solveBalance(const Graph& graph, const Topology& topology) {
  // Messages read best when they start from a file.
  std::vector<int> roots(topology.parts, -1);
  for (int star = 0; star < static_cast<int>(graph.stars.size()); ++star) {
    int& root = roots[topology.partOf[star]];
    if (root < 0 || (graph.stars[star].star->file && !graph.stars[root].star->file)) root = star;
  }
  std::vector<Shape> repetitions(graph.stars.size(), kUnit);
  for (const Axis axis : kAxes) {
    AxisSolver solver(graph, topology, axis, repetitions);
    for (const int root : roots) solver.solvePartOf(root);
  }
  checkVolumes(graph, repetitions);
  return repetitions;
}

}  // namespace mdsdf
