#include "model/types.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <set>

#include "kernels/convert.hpp"

namespace mdsdf {
namespace {

class TypeFlow {
 public:
  TypeFlow(const Graph& graph, const Topology& topology)
      : graph_(graph), topology_(topology), signatures_(graph.stars.size()), visits_(graph.stars.size()) {}

  std::vector<Signature> infer() && {
    ErrorList errors;
    for (const std::vector<int>& component : topology_.components)
      if (!followsFailure(component) && !errors.attempt([&] { settle(component); }))
        for (const int star : component) visits_[star] = 0;
    errors.throwIfAny();
    return std::move(signatures_);
  }

 private:
  // Each change widens a type, and there are only so many, unless fixed point grows without end.
  static constexpr int kMostChanges = 4 * kMaxFixedBits;

  bool known(int arc) const { return visits_[graph_.arcs[arc].from.star] > 0; }

  bool followsFailure(const std::vector<int>& component) const {
    for (const int star : component)
      for (const int arc : topology_.arcsIn[star])
        if (!known(arc) && topology_.componentOf[graph_.arcs[arc].from.star] != topology_.componentOf[star])
          return true;
    return false;
  }

  void settle(const std::vector<int>& component) {
    std::deque<int> queue;
    for (const int star : component) {
      const std::vector<int>& arcs = topology_.arcsIn[star];
      if (std::ranges::any_of(arcs, [&](int arc) { return known(arc); })) queue.push_back(star);
    }
    if (queue.empty()) queue.push_back(component[0]);
    std::set<int> waiting(queue.begin(), queue.end());
    for (; !queue.empty(); queue.pop_front()) {
      const int star = queue.front();
      waiting.erase(star);
      if (!update(star)) continue;
      for (const int arc : topology_.arcsOut[star]) {
        const int reader = graph_.arcs[arc].to.star;
        if (topology_.componentOf[reader] == topology_.componentOf[star] && waiting.insert(reader).second)
          queue.push_back(reader);
      }
    }
  }

  // An input that comes round a loop starts from the least type: uint8, or that of an exact input beside it, since
  // uint8 would widen an int8 or a fixed-point number.
  std::vector<Type> offeredTo(int star) const {
    const auto written = [&](int arc) {
      const Endpoint from = graph_.arcs[arc].from;
      return signatures_[from.star].outputs[from.port];
    };
    Type least = kUInt8;
    for (const int arc : topology_.arcsIn[star])
      if (known(arc) && (written(arc) == kInt8 || written(arc).isFixed())) least = written(arc);
    std::vector<Type> offered;
    for (const int arc : topology_.arcsIn[star]) {
      const Graph::Arc& in = graph_.arcs[arc];
      const bool guessedFixed = !known(arc) && least.isFixed();
      offered.push_back(guessedFixed ? least : offeredType(in, known(arc) ? written(arc) : least));
    }
    return offered;
  }

  bool update(int star) {
    const Graph::Instance& instance = graph_.stars[star];
    const std::vector<Type> offered = offeredTo(star);
    Signature signature = onBehalfOf(instance.name, instance.where, [&] { return instance.star->types(offered); });
    const auto tooWide = [](Type type) { return type.integerBits + type.fractionBits > kMaxFixedBits; };
    if (visits_[star] > kMostChanges || std::ranges::any_of(signature.outputs, tooWide))
      throw Error(instance.where,
                  fmt::format("the fixed-point type of '{}' grows {}", instance.name,
                              topology_.onLoop[star] ? "round a feedback loop" : "past 64 bits"),
                  {"hint: add a Cast, to say how it is rounded"});
    const bool changed = visits_[star] == 0 || signature.outputs != signatures_[star].outputs;
    signatures_[star] = std::move(signature);
    visits_[star] += changed ? 1 : 0;
    return changed;
  }

  const Graph& graph_;
  const Topology& topology_;
  std::vector<Signature> signatures_;
  std::vector<int> visits_;  // How often a star's outputs have changed; 0 while they are unknown.
};

void checkFits(const Graph::Arc& arc, Type fixed) {
  const double limit = std::ldexp(1, fixed.integerBits - 1), half = std::ldexp(0.5, -fixed.fractionBits);
  forEachIndex({{}, arc.initial.shape()}, [&](const Index& at) {
    const double value = valueAt(arc.initial.view(), at).real();
    if (!(value + half >= -limit && value + half < limit))
      throw Error(arc.where, fmt::format("the initial value {} does not fit this arc's {}", value, toText(fixed)));
  });
}

}  // namespace

Type offeredType(const Graph::Arc& arc, Type written) {
  if (arc.initial.empty()) return written;
  const Type needed = leastTypeFor(arc.initial.view());
  if (written.isFixed() && !needed.isComplex()) {
    checkFits(arc, written);
    return written;
  }
  if (written == kInt8 && needed == kUInt8) {
    bool fits = true;
    forEachIndex({{}, arc.initial.shape()},
                 [&](const Index& at) { fits &= valueAt(arc.initial.view(), at).real() <= INT8_MAX; });
    if (fits) return written;
  }
  return promote(written, needed);
}

Array initialTokens(const Array& initial, Type written, Type read) {
  if (initial.empty()) return initial;
  // An initial value is first a token of the arc, and so is rounded to fixed point if that is the arc's type.
  const bool isRounded = written.isFixed() && !initial.type().isComplex();
  return kernels::converted((isRounded ? kernels::converted(initial.view(), written) : initial).view(), read);
}

std::vector<Signature> inferTypes(const Graph& graph, const Topology& topology) {
  return TypeFlow(graph, topology).infer();
}

}  // namespace mdsdf
