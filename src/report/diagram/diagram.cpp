#include "report/diagram/diagram.hpp"

#include <map>

#include "io/plot/markup.hpp"
#include "io/plot/svg.hpp"
#include "model/topology.hpp"
#include "star/words.hpp"

namespace mdsdf {
namespace {

constexpr std::string_view kRed = "#d01c1c", kLine = "#52606d";
// Or an arc that turns back would hug the star, and hide its arrowhead there.
constexpr std::string_view kRoomForFeedback = "shape=plaintext, margin=0.2, ";

// Graphviz replaces \N and its kin in every label.
std::string labelText(std::string_view text) {
  std::string safe;
  for (const char c : plot::escaped(text)) safe.append(c == '\\' ? 2 : 1, c);
  return safe;
}

std::string smallText(std::string_view text) {
  return fmt::format(R"(<font point-size="10" color="{}">{}</font>)", plot::kFaintInk, labelText(text));
}

std::string rateText(const Port& port) {
  std::string text = toText(port.rate);
  for (size_t at = 0; (at = text.find(std::to_string(kAll))) != std::string::npos;) text.replace(at, 2, "all");
  return text;
}

// Graphviz breaks no lines.
std::string wrapped(std::string_view text) {
  constexpr size_t kWidth = 90;
  std::string lines;
  for (size_t space = 0; (space = text.find(' ', kWidth)) != std::string_view::npos; text.remove_prefix(space + 1))
    lines += labelText(text.substr(0, space)) + "<br/>";
  return lines + labelText(text);
}

// The most stars in a row, leaving feedback aside.
int depthOf(const Graph& graph, const Topology& topology) {
  std::vector<int> depths(topology.components.size());
  for (size_t component = 0; component < depths.size(); ++component) {
    int before = 0;
    for (const int star : topology.components[component])
      for (const int arc : topology.arcsIn[star])
        before = std::max(before, depths[topology.componentOf[graph.arcs[arc].from.star]]);
    depths[component] = before + static_cast<int>(topology.components[component].size());
  }
  return depths.empty() ? 0 : std::ranges::max(depths);
}

class DotWriter {
 public:
  explicit DotWriter(const Diagram& diagram)
      : diagram_(diagram),
        graph_(*diagram.graph),
        topology_(graph_),
        downwards_(depthOf(graph_, topology_) > kMostAcross) {}

  std::string write(bool titled) && {
    text_ = fmt::format(
        "digraph mdsdf {{\n"
        "graph [rankdir={0}, fontname=Helvetica, fontsize=14, labelloc=t, nodesep=0.3, ranksep=0.35, pad=0.15{1}];\n"
        "node [shape=plain, fontname=Helvetica, fontsize=13, fontcolor=\"{2}\"];\n"
        "edge [color=\"{3}\", fontname=Helvetica, fontsize=10, arrowsize=0.7];\n",
        downwards_ ? "TB" : "LR", graph_.arcs.size() > kManyArcs ? ", nslimit=2, nslimit1=2, mclimit=0.2" : "",
        plot::kInk, kLine);
    Galaxy top;
    for (int star = 0; star < std::ssize(graph_.stars); ++star) top.find(galaxyOf(star)).lines += starLine(star);
    for (int arc = 0; arc < std::ssize(graph_.arcs); ++arc) addArc(arc, top);
    writeGalaxy(top);
    text_ += edges_;
    writeTitle(titled);
    return text_ + "}\n";
  }

 private:
  // People scroll down more easily than across.
  static constexpr int kMostAcross = 7;
  static constexpr size_t kManyArcs = 300;

  struct Galaxy {
    std::string name, lines;
    std::vector<Galaxy> inner;
    std::map<std::string, size_t> places;

    // `path` is "outer/inner/".
    Galaxy& find(std::string_view path) {
      if (path.empty()) return *this;
      const auto [entry, isNew] = places.try_emplace(std::string(path.substr(0, path.find('/'))), inner.size());
      if (isNew) inner.push_back({entry->first});
      return inner[entry->second].find(path.substr(entry->first.size() + 1));
    }
  };

  std::string_view galaxyOf(int star) const {
    const std::string_view name = graph_.stars[star].name;
    return name.substr(0, name.rfind('/') + 1);
  }

  std::string portsCell(const std::vector<Port>& ports, char side) const {
    if (ports.empty()) return "";
    std::string cells;
    for (size_t index = 0; const Port& port : ports) {
      std::string words = smallText((ports.size() > 1 ? excerpt(port.name) + " " : "") + rateText(port));
      if (const Shape window = port.before + port.rate + port.after; window != port.rate && port.rate[Row] != kAll)
        words += "<br/>" + smallText("sees " + toText(window));
      const char* align = downwards_ ? "center" : side == 'i' ? "left" : "right";
      const std::string cell =
          fmt::format(R"(<td port="{0}{1}" align="{2}" balign="{2}">{3}</td>)", side, index++, align, words);
      cells += downwards_ ? (cells.empty() ? "" : "<td></td>") + cell : "<tr>" + cell + "</tr>";
    }
    return fmt::format(R"(<td cellpadding="0"><table border="0" cellspacing="0" cellpadding="3">{}</table></td>)",
                       downwards_ ? "<tr>" + cells + "</tr>" : cells);
  }

  std::string starLine(int index) const {
    const Graph::Instance& instance = graph_.stars[index];
    const Star& star = *instance.star;
    std::string middle = fmt::format("<b>{}</b>{}{}", labelText(excerpt(instance.name.substr(galaxyOf(index).size()))),
                                     downwards_ ? "  " : "<br/>", smallText(instance.type));
    if (!diagram_.repetitions.empty())
      middle += fmt::format("<br/><font point-size=\"11\" color=\"{}\">\u00D7 {}</font>", plot::seriesColour(0),
                            toText(diagram_.repetitions[index]));
    std::string rows;
    for (const std::string& cell :
         {portsCell(star.inputs, 'i'), "<td>" + middle + "</td>", portsCell(star.outputs, 'o')})
      rows += downwards_ && !cell.empty() ? "<tr>" + cell + "</tr>" : cell;
    const bool isRed = diagram_.redStars.contains(index), isEnd = star.inputs.empty() || star.outputs.empty();
    return fmt::format(
        R"(s{} [{}label=<<table style="rounded" border="{}" color="{}" bgcolor="{}" cellborder="0" cellspacing="0" )"
        R"(cellpadding="4">{}</table>>];)"
        "\n",
        index, topology_.onLoop[index] ? kRoomForFeedback : "", isRed ? 2 : 1, isRed ? kRed : kLine,
        isRed   ? "#fdeeee"
        : isEnd ? "#fdf6e3"
                : "#eef5fb",
        downwards_ ? rows : "<tr>" + rows + "</tr>");
  }

  void addArc(int index, Galaxy& top) {
    const Graph::Arc& arc = graph_.arcs[index];
    const bool isRed = diagram_.redArcs.contains(index);
    const Diagram::Arc known = diagram_.arcs.empty() ? Diagram::Arc{} : diagram_.arcs[index];
    std::string style = isRed ? fmt::format("color=\"{}\" penwidth=2 ", kRed) : known.isFused ? "style=dashed " : "";
    const std::string label = known.tokens.empty()
                                  ? ""
                                  : fmt::format("label=<  {}{}{}  >", labelText(known.tokens),
                                                downwards_ ? ", " : "  <br/>  ", labelText(known.size));
    std::string from = fmt::format("s{}:o{}:{}", arc.from.star, arc.from.port, downwards_ ? 's' : 'e');
    const std::string to = fmt::format("s{}:i{}:{}", arc.to.star, arc.to.port, downwards_ ? 'n' : 'w');
    if (arc.delay == Index{}) {
      edges_ += fmt::format("{} -> {} [{}{}];\n", from, to, style, label);
      return;
    }
    std::string_view shared = galaxyOf(arc.from.star);
    while (!galaxyOf(arc.to.star).starts_with(shared))
      shared = shared.substr(0, shared.rfind('/', shared.size() - 2) + 1);
    top.find(shared).lines += fmt::format(
        "d{} [shape=diamond, style=filled, fillcolor=white, color=\"{}\", fontsize=10, margin=0.05, width=0, "
        "height=0.4, label=\"{}\"];\n",
        index, isRed ? kRed : kLine, toText(arc.delay, 0));
    edges_ += fmt::format("{0} -> d{1} [{2}arrowhead=none {3}];\nd{1} -> {4} [{2}];\n", from, index, style, label, to);
  }

  void writeGalaxy(const Galaxy& galaxy) {
    text_ += galaxy.lines;
    for (const Galaxy& inner : galaxy.inner) {
      text_ += fmt::format(
          "subgraph cluster{} {{\ngraph [label=<{}>, labeljust=l, fontsize=12, margin=12, style=\"rounded,filled\", "
          "color=\"#9aa5b1\", fillcolor=\"#9aa5b118\"];\n",
          clusters_++, labelText(excerpt(inner.name)));
      writeGalaxy(inner);
      text_ += "}\n";
    }
  }

  // After the galaxies, which would inherit it.
  void writeTitle(bool titled) {
    std::string title = titled && !graph_.name.empty() ? "<b>" + labelText(excerpt(graph_.name)) + "</b>" : "";
    if (!diagram_.fault.empty())
      title += fmt::format(R"({}<font point-size="12" color="{}">{}</font>)", title.empty() ? "" : "<br/>", kRed,
                           wrapped(diagram_.fault));
    if (!title.empty()) text_ += fmt::format("label=<{}<br/> >;\n", title);
  }

  const Diagram& diagram_;
  const Graph& graph_;
  Topology topology_;
  bool downwards_;
  std::string text_, edges_;
  int clusters_ = 0;
};

}  // namespace

Diagram diagramOf(const Schedule& schedule) {
  const Model& model = schedule.model;
  const Graph& graph = *model.graph;
  Diagram diagram{model.graph, model.repetitions, std::vector<Diagram::Arc>(graph.arcs.size())};
  std::set<int> fused;
  for (const Node& node : model.nodes) fused.insert(node.fused.begin(), node.fused.end());
  for (size_t arc = 0; arc < graph.arcs.size(); ++arc)
    diagram.arcs[arc].isFused = fused.contains(graph.arcs[arc].from.star);
  for (size_t index = 0; const Channel& channel : model.channels) {
    const Buffer& buffer = schedule.buffers[index++];
    const bool isTyped =
        !model.nodes[channel.from.star].star->traits.isAbstract && channel.tokenBytes == channel.type.bytes();
    diagram.arcs[model.links[channel.links[0]].hops[0].arc] = {
        isTyped ? toText(channel.type) : fmt::format("{} \u00D7 {} B", buffer.tokens, channel.tokenBytes),
        bytesText(buffer.bytes)};
  }
  return diagram;
}

void showFault(Diagram& diagram, const Error& error) {
  diagram.fault = error.diagnostics().front().message;
  const auto* loop = dynamic_cast<const LoopError*>(&error);
  if (loop == nullptr) return;
  for (const int arc : loop->arcs) {
    diagram.redArcs.insert(arc);
    diagram.redStars.insert({diagram.graph->arcs[arc].from.star, diagram.graph->arcs[arc].to.star});
  }
}

std::string dotText(const Diagram& diagram, bool titled) { return DotWriter(diagram).write(titled); }

}  // namespace mdsdf
