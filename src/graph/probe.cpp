#include "graph/probe.hpp"

#include "graph/star_maker.hpp"
#include "io/file.hpp"
#include "star/registry.hpp"
#include "star/values.hpp"

namespace mdsdf {
namespace {

struct Signal {
  std::string name;  ///< "star.port"
  Graph::Arc arc;    ///< All but its reader.
};

std::vector<Signal> signalsOf(const Graph& graph, int index) {
  const Graph::Instance& instance = graph.stars[index];
  std::vector<Signal> signals;
  for (int port = 0; const Port& output : instance.star->outputs)
    signals.push_back({instance.name + "." + output.name, {.from = {index, port++}}});
  for (const Graph::Arc& arc : graph.arcs) {
    if (arc.to.star != index) continue;
    signals.push_back({instance.name + "." + instance.star->inputs[arc.to.port].name,
                       {.from = arc.from, .delay = arc.delay, .initial = arc.initial}});
  }
  return signals;
}

// The outputs by which tokens leave the galaxy `name`, if there is one.
std::vector<std::string> galaxyOutputs(const Graph& graph, const std::string& name) {
  const auto isInside = [&](int star) { return graph.stars[star].name.starts_with(name + "/"); };
  std::vector<std::string> outputs;
  for (const Graph::Arc& arc : graph.arcs) {
    if (!isInside(arc.from.star) || isInside(arc.to.star)) continue;
    const Graph::Instance& writer = graph.stars[arc.from.star];
    const std::string note = fmt::format("hint: a probe names a star inside a galaxy, such as {}.{}", writer.name,
                                         writer.star->outputs[arc.from.port].name);
    if (!std::ranges::contains(outputs, note)) outputs.push_back(note);
  }
  return outputs;
}

Signal findSignal(const Graph& graph, const std::string& name, const Location& where) {
  const std::string owner = name.substr(0, name.rfind('.'));
  std::vector<std::string> stars, ports;
  for (int index = 0; index < std::ssize(graph.stars); ++index) {
    const Graph::Instance& instance = graph.stars[index];
    stars.push_back(instance.name);
    if (instance.name != name && instance.name != owner) continue;
    const std::vector<Signal> signals = signalsOf(graph, index);
    if (instance.name == name && (instance.star->outputs.size() == 1 || signals.size() == 1)) return signals[0];
    for (const Signal& signal : signals) {
      if (signal.name == name) return signal;
      ports.push_back(signal.name);
    }
  }
  if (!ports.empty()) throw Error(where, fmt::format("'{}' names no port", excerpt(name)), suggestName(name, ports));
  const std::vector<std::string> inner = galaxyOutputs(graph, owner);
  if (!inner.empty()) throw Error(where, fmt::format("'{}' is a galaxy", owner), inner);
  throw Error(where, fmt::format("unknown star '{}'", excerpt(owner)), suggestName(owner, stars));
}

Graph::Instance makeSink(const std::string& name, const Value& path) {
  std::string known;
  for (const StarType& type : starTypes()) {
    for (const SettingSpec& spec : type.settings) {
      if (spec.kind != SettingKind::OutputPath) continue;
      for (const std::string& extension : spec.choices) known += " " + extension;
      if (!std::ranges::contains(spec.choices, io::extensionOf(path.text))) continue;
      Value given{.kind = Value::Kind::Map, .where = path.where};
      addEntry(given, scalarValue(spec.name, path.where), path);
      // Nothing is known of an inner signal's values, so a sink that scales them must not clip.
      if (std::ranges::contains(type.settings, "range", &SettingSpec::name))
        addEntry(given, scalarValue("range", path.where), scalarValue("auto", path.where));
      EmptyScope scope("a probe measures no file");
      return {name, type.name, path.where,
              type.make(Settings(name, type.settings, given, defaultSettings(type), scope))};
    }
  }
  throw Error(path.where, fmt::format("no star writes a file such as '{}'", excerpt(path.text)),
              {"hint: its name must end in one of" + known});
}

}  // namespace

void addProbe(Graph& graph, const std::string& probe) {
  const Location where{std::make_shared<const SourceText>(SourceText{"--probe " + excerpt(probe)})};
  const size_t equals = probe.find('=');
  Signal signal = findSignal(graph, probe.substr(0, equals), where);

  Value path = scalarValue(signal.name + ".npy", where);
  std::ranges::replace(path.text, '/', '.');
  if (equals != std::string::npos) {
    path = scalarValue(probe.substr(equals + 1), where);
    path.fromCommandLine = true;
  }
  std::string name = "probe " + signal.name;
  std::ranges::replace(name, '/', '.');
  while (std::ranges::contains(graph.stars, name, &Graph::Instance::name)) name += '\'';

  Graph::Instance sink = makeSink(name, path);
  if (sink.star->inputs.empty()) sink.star->inputs = {{"in"}};
  signal.arc.to = {static_cast<int>(graph.stars.size()), 0};
  signal.arc.where = where;
  graph.stars.push_back(std::move(sink));
  graph.arcs.push_back(std::move(signal.arc));
}

}  // namespace mdsdf
