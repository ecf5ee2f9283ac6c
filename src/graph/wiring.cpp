#include "graph/wiring.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "graph/members.hpp"
#include "star/values.hpp"

namespace mdsdf {
namespace {

using ArcEntry = Outline::ArcEntry;

constexpr int64_t kDefaultTokenBytes = 4;

std::vector<Port>& portsOf(Star& star, Side side) { return side == Side::Input ? star.inputs : star.outputs; }
const char* usualName(Side side) { return side == Side::Input ? "in" : "out"; }

class Wiring {
 public:
  Wiring(Graph& graph, bool timeIsKnown, SettingScope& scope, Faults& faults)
      : graph_(graph), timeIsKnown_(timeIsKnown), scope_(scope), faults_(faults) {
    for (int star = 0; star < graph.stars.size(); ++star) {
      if (!isMade(star)) continue;
      for (const Side side : {Side::Input, Side::Output}) {
        const std::vector<Port>& ports = portsOf(*graph.stars[star].star, side);
        for (int port = 0; port < ports.size(); ++port) named_.emplace(PortName{star, side, ports[port].name}, port);
      }
    }
  }

  /// Tells whether it is known which input the arc feeds.
  bool add(const ArcEntry& entry) {
    Graph::Arc& arc = graph_.arcs.emplace_back(Graph::Arc{.where = entry.where});
    faults_.attempt([&] {
      if (!isMade(entry.from.star)) return;
      arc.from = {entry.from.star, findPort(entry.from, Side::Output)};
      stateOutput(entry, arc.from);
    });
    const bool found = !isMade(entry.to.star) || faults_.attempt([&] {
      arc.to = {entry.to.star, findPort(entry.to, Side::Input)};
      const Graph::Instance& reader = graph_.stars[arc.to.star];
      if (const auto [first, isNew] = fed_.emplace(std::pair(arc.to.star, arc.to.port), entry.to.where); !isNew)
        throw secondArcError(reader.name, reader.star->inputs[arc.to.port].name, entry.to.where, first->second);
      faults_.attempt([&] { stateInput(entry, arc.to); });
    });
    faults_.attempt([&] { readDelay(entry, arc); });
    faults_.attempt([&] {
      if (const auto capacity = option(entry, "capacity")) arc.capacity = capacity->integer(1);
    });
    return found;
  }

  /// Calls the ports that arcs left unnamed `in`, `in2` and so on, and `out` likewise.
  void nameNewPorts() {
    for (int star = 0; star < graph_.stars.size(); ++star) {
      if (!isMade(star)) continue;
      for (const Side side : {Side::Input, Side::Output}) {
        int count = 0;
        for (Port& port : portsOf(*graph_.stars[star].star, side)) {
          if (!port.name.empty()) continue;
          do {
            port.name = ++count == 1 ? usualName(side) : fmt::format("{}{}", usualName(side), count);
          } while (named_.contains({star, side, port.name}));
        }
      }
    }
  }

  void checkAllFed() {
    for (int star = 0; star < graph_.stars.size(); ++star) {
      if (!isMade(star)) continue;
      const Graph::Instance& instance = graph_.stars[star];
      const std::vector<Port>& inputs = instance.star->inputs;
      if (inputs.empty() && instance.star->traits.takesAnyInputs)
        faults_.add(missingArcError(instance.name, usualName(Side::Input), instance.where));
      for (int port = 0; port < inputs.size(); ++port)
        if (!fed_.contains({star, port}))
          faults_.add(missingArcError(instance.name, inputs[port].name, instance.where));
    }
  }

 private:
  using PortName = std::tuple<int, Side, std::string>;

  bool isMade(int star) const { return star != Terminal::kUnknown && graph_.stars[star].star; }

  std::optional<Setting> option(const ArcEntry& entry, const char* key) const {
    const Value* value = entry.options ? findEntry(*entry.options, key) : nullptr;
    return value != nullptr ? std::optional(Setting(key, *value, scope_)) : std::nullopt;
  }

  int findPort(const Terminal& terminal, Side side) {
    const Graph::Instance& instance = graph_.stars[terminal.star];
    const Traits& traits = instance.star->traits;
    std::vector<Port>& ports = portsOf(*instance.star, side);
    const bool takesAny = side == Side::Input && traits.takesAnyInputs;
    const bool unnamed = terminal.port.empty() || (takesAny && terminal.port == usualName(side));
    if (const auto found = named_.find({terminal.star, side, terminal.port}); found != named_.end())
      return found->second;
    if (traits.isAbstract || (takesAny && unnamed)) {
      if (!unnamed) named_.emplace(PortName{terminal.star, side, terminal.port}, ports.size());
      ports.push_back(
          {.name = unnamed ? "" : terminal.port, .tokenBytes = side == Side::Output ? kDefaultTokenBytes : 0});
      return static_cast<int>(ports.size()) - 1;
    }
    if (takesAny) {
      throw Error(terminal.where, fmt::format("'{}' has no input '{}'", instance.name, excerpt(terminal.port)),
                  {"hint: its inputs have no names, and each arc into it makes one"});
    }
    if (unnamed && ports.size() == 1) return 0;
    std::vector<std::string> names;
    names.reserve(ports.size());
    for (const Port& port : ports) names.push_back(port.name);
    throw portError(instance.name, terminal, side, names);
  }

  void stateOutput(const ArcEntry& entry, const Endpoint& end) {
    Star& star = *graph_.stars[end.star].star;
    Port& port = star.outputs[end.port];
    const auto stateOnce = [&](const char* key, bool mayChange, auto& field, auto read) {
      const auto setting = option(entry, key);
      if (!setting) return;
      const auto value = read(*setting);
      if (mayChange && stated_.insert({end.star, end.port, key}).second) field = value;
      if (field == value) return;
      if (!mayChange) refuseChange(*setting, end);
      setting->fail(
          fmt::format("differs from that of an earlier arc from '{}.{}'", graph_.stars[end.star].name, port.name));
    };
    stateOnce("produce", star.traits.isAbstract, port.rate, [](const Setting& s) { return s.shape(); });
    stateOnce("bytes", star.traits.isAbstract || star.traits.passesTokenOn, port.tokenBytes,
              [](const Setting& s) { return s.integer(1); });
  }

  void stateInput(const ArcEntry& entry, const Endpoint& end) const {
    Star& star = *graph_.stars[end.star].star;
    Port& port = star.inputs[end.port];
    const auto state = [&](const char* key, Index& field, Index (*read)(const Setting&)) {
      const auto setting = option(entry, key);
      if (!setting) return;
      const Index value = read(*setting);
      if (!star.traits.isAbstract && value != field) refuseChange(*setting, end);
      field = value;
    };
    const auto margin = [](const Setting& setting) {
      const Index value = setting.offset();
      if (*std::ranges::min_element(value) < 0) setting.fail("cannot be negative");
      return value;
    };
    state("consume", port.rate, [](const Setting& s) { return s.rate(); });
    state("before", port.before, margin);
    state("after", port.after, margin);
  }

  /// An arc may repeat what an ordinary star says of its port, but not contradict it.
  [[noreturn]] void refuseChange(const Setting& setting, const Endpoint& end) const {
    const Graph::Instance& instance = graph_.stars[end.star];
    setting.fail(fmt::format("cannot change a port of {} '{}', which sets its own", instance.type, instance.name));
  }

  void readDelay(const ArcEntry& entry, Graph::Arc& arc) const {
    const auto delay = option(entry, "delay"), initial = option(entry, "initial");
    if (delay) arc.delay = delay->offset(graph_.time);
    if (delay && arc.delay[graph_.time] < 0 && (timeIsKnown_ || !delay->isList())) {
      delay->fail(fmt::format("cannot be negative along time, which is the {} axis", kAxisNames[graph_.time]),
                  {"hint: delay the other path instead"});
    }
    if (initial && !delay) initial->fail("has no effect without a 'delay'");
    if (initial) arc.initial = initial->matrix();
  }

  Graph& graph_;
  bool timeIsKnown_;
  SettingScope& scope_;
  Faults& faults_;
  std::map<PortName, int> named_;
  std::map<std::pair<int, int>, Location> fed_;
  std::set<std::tuple<int, int, std::string_view>> stated_;  ///< The star, the output and the arc's key.
};

}  // namespace

void wireArcs(const Outline& outline, Graph& graph, bool timeIsKnown, SettingScope& scope, Faults& faults) {
  Wiring wiring(graph, timeIsKnown, scope, faults);
  bool hasAllArcs = outline.hasAllArcs;
  for (const ArcEntry& entry : outline.arcs) hasAllArcs &= wiring.add(entry);
  wiring.nameNewPorts();
  if (hasAllArcs) wiring.checkAllFed();
}

}  // namespace mdsdf
