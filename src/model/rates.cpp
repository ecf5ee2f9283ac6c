// Replaces each `all` by what reaches its port in one least iteration of the stars upstream.
#include <algorithm>
#include <numeric>

#include "model/balance.hpp"
#include "model/model.hpp"

namespace mdsdf {
namespace {

bool saysAll(const Port& port) { return std::ranges::contains(port.rate, kAll); }

class RateSettler {
 public:
  explicit RateSettler(Graph& graph)
      : graph_(graph),
        topology_(graph),
        least_(graph.stars.size(), kUnit),
        settled_(graph.stars.size()),
        sized_(graph.stars.size()) {}

  void settle() {
    // A star whose rates are at fault spoils only what lies downstream of it.
    ErrorList errors;
    for (const std::vector<int>& component : topology_.components)
      if (!followsFailure(component) && !errors.attempt([&] { settleComponent(component); }))
        settled_[component[0]] = false;
    errors.throwIfAny();
    solveBalance(graph_, topology_);
  }

 private:
  bool followsFailure(const std::vector<int>& component) const {
    for (const int star : component) {
      for (const int arc : topology_.arcsIn[star]) {
        const int upstream = topology_.componentOf[graph_.arcs[arc].from.star];
        if (upstream != topology_.componentOf[star] && !settled_[topology_.components[upstream][0]]) return true;
      }
    }
    return false;
  }

  void settleComponent(const std::vector<int>& component) {
    std::vector<int> waiting;
    for (const int star : component) {
      const std::vector<Port>& inputs = graph_.stars[star].star->inputs;
      if (std::ranges::any_of(inputs, saysAll)) {
        waiting.push_back(star);
      } else {
        settleStar(star);
        sized_[star] = inputs.empty() || hasBlocks(*graph_.stars[star].star);
      }
    }
    spread(component);
    while (!waiting.empty()) {
      const auto ready = std::ranges::find_if(waiting, [&](int star) { return !unsizedInput(star); });
      if (ready == waiting.end()) failUnfixed(waiting[0]);
      settleStar(*ready);
      waiting.erase(ready);
      spread(component);
    }
  }

  static bool hasBlocks(const Star& star) {
    const auto isBlock = [](const Port& port) { return port.rate != kUnit; };
    return std::ranges::any_of(star.inputs, isBlock) || std::ranges::any_of(star.outputs, isBlock);
  }

  // An input that says `all` while nothing has yet fixed what reaches it.
  const Port* unsizedInput(int star) const {
    for (const int arc : topology_.arcsIn[star]) {
      const Port& port = readingPort(graph_, graph_.arcs[arc]);
      if (saysAll(port) && !sized_[graph_.arcs[arc].from.star]) return &port;
    }
    return nullptr;
  }

  [[noreturn]] void failUnfixed(int star) const {
    const Graph::Instance& instance = graph_.stars[star];
    const std::string& port = unsizedInput(star)->name;
    throw Error(instance.where,
                fmt::format("'{}' reads `all` on a feedback loop whose other stars do not fix its size", instance.name),
                {fmt::format("hint: give a number, such as {}: [64, 64]", port)});
  }

  int64_t arriving(const Graph::Arc& arc, Axis axis) const {
    return cappedProduct(least_[arc.from.star][axis], writingPort(graph_, arc).rate[axis]);
  }

  void settleStar(int index) {
    const Graph::Instance& instance = graph_.stars[index];
    Star& star = *instance.star;
    if (graph_.time == Col && !star.traits.signalsNeed.empty())
      throw Error(instance.where,
                  fmt::format("'{}' needs {}, since time is col", instance.name, star.traits.signalsNeed));
    for (size_t input = 0; input < star.inputs.size(); ++input) {
      Port& port = star.inputs[input];
      if (port.allByDefault && graph_.time != Frame)
        throw Error(instance.where,
                    fmt::format("'{}' needs the setting '{}', since time is {}", instance.name, port.name,
                                kAxisNames[graph_.time]),
                    {fmt::format("hint: give the size of its block, such as {}: 1024", port.name)});
      const bool wantsWholeSignal = graph_.time == Col && port.rate[Col] == kAll;
      for (const Axis axis : kAxes)
        if (port.rate[axis] == kAll) port.rate[axis] = arriving(graph_.arcs[topology_.arcsIn[index][input]], axis);
      if (wantsWholeSignal && port.rate[Col] == 1) {
        warn({instance.where,
              fmt::format("`all` is a single sample at '{}.{}', since they come one at a time", instance.name,
                          port.name),
              {"hint: for a whole file, give its source `out: all`"}});
      }
      checkBlock(instance, port);
    }
    onBehalfOf(instance.name, instance.where, [&] { star.deriveRates(); });
    for (const Port& port : star.outputs) checkBlock(instance, port);
    if (star.file)
      for (const Axis axis : kAxes)
        if (axis != graph_.time) least_[index][axis] = ceilDiv(star.file->extent[axis], star.outputs[0].rate[axis]);
    settled_[index] = true;
  }

  static void checkBlock(const Graph::Instance& instance, const Port& port) {
    if (cappedVolume(port.rate) > kMaxCount)
      throw Error(instance.where,
                  fmt::format("the block of '{}.{}' holds more than 2^62 tokens", instance.name, port.name));
  }

  // Raises each settled star's count until it takes in whole iterations of its writers. A balanced loop comes to rest;
  // an unbalanced one is left for the balance equations to report.
  void spread(const std::vector<int>& component) {
    std::vector<int> queue(component.begin(), component.end());
    const size_t mostVisits = 200 * component.size();
    for (size_t i = 0; i < std::min(queue.size(), mostVisits); ++i) {
      const int star = queue[i];
      if (!settled_[star] || !absorbInputs(star)) continue;
      for (const int arc : topology_.arcsOut[star]) {
        const int reader = graph_.arcs[arc].to.star;
        if (topology_.componentOf[reader] == topology_.componentOf[star]) queue.push_back(reader);
      }
    }
  }

  bool absorbInputs(int star) {
    const std::pair<Shape, bool> before(least_[star], sized_[star]);
    for (const int index : topology_.arcsIn[star]) {
      const Graph::Arc& arc = graph_.arcs[index];
      if (!settled_[arc.from.star]) continue;
      if (sized_[arc.from.star]) sized_[star] = true;
      for (const Axis axis : kAxes) {
        const int64_t tokens = arriving(arc, axis);
        least_[star][axis] =
            cappedLcm(least_[star][axis], tokens / std::gcd(tokens, readingPort(graph_, arc).rate[axis]));
      }
    }
    return before != std::pair<Shape, bool>(least_[star], sized_[star]);
  }

  Graph& graph_;
  Topology topology_;
  std::vector<Shape> least_;  // Firings in one least iteration of a star and all upstream of it.
  std::vector<bool> settled_;
  std::vector<bool> sized_;  // Whether a source or a stated block has a say in `least_`.
};

}  // namespace

std::shared_ptr<const Graph> settleRates(Graph graph) {
  RateSettler(graph).settle();
  return std::make_shared<const Graph>(std::move(graph));
}

}  // namespace mdsdf
