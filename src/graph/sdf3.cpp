// Turns SDF3's XML into the Values of the graph file that would mean the same.
#include <algorithm>
#include <charconv>
#include <map>
#include <pugixml.hpp>

#include "graph/document.hpp"
#include "star/registry.hpp"
#include "star/values.hpp"

namespace mdsdf {
namespace {

using Kind = Value::Kind;
using Element = pugi::xml_node;
using ElementsByName = std::map<std::string, Element>;

/// The type that stands for an actor is the one that can be told how its firings overlap.
const std::string& actorTypeName() {
  for (const StarType& type : starTypes())
    for (const SettingSpec& spec : type.settings)
      if (spec.name == "reentrant") return type.name;
  throw std::logic_error("no star type stands for an actor");
}

class Translator {
 public:
  explicit Translator(std::shared_ptr<const SourceText> source) : source_(std::move(source)) {
    const std::string& text = source_->text;
    for (size_t end = text.find('\n'); end != std::string::npos; end = text.find('\n', end + 1))
      lineStarts_.push_back(end + 1);
  }

  Value translate() {
    pugi::xml_document document;
    const pugi::xml_parse_result parsed = document.load_buffer(source_->text.data(), source_->text.size());
    if (!parsed) throw Error(locate(parsed.offset), fmt::format("this is not valid XML: {}", parsed.description()));
    const Element root = child(document, "sdf3");
    if (sameWord(root.attribute("type").value(), "csdf") || !root.child("applicationGraph").child("csdf").empty())
      throw Error(locate(root), "this graph is cyclo-static, and only synchronous dataflow (type=\"sdf\") can be read");
    const Element application = child(root, "applicationGraph"), graph = child(application, "sdf");
    const Element properties = application.child("sdfProperties");
    actors_ = byAttribute(graph, "actor", "name");
    actorProperties_ = byAttribute(properties, "actorProperties", "actor");
    tokenSizes_ = byAttribute(properties, "channelProperties", "channel");
    for (auto& [channel, element] : tokenSizes_) element = element.child("tokenSize");

    Value stars = mapAt(graph), arcs{.kind = Kind::List, .where = locate(graph)};
    for (const Element actor : graph.children("actor")) {
      const std::string name = attribute(actor, "name");
      ports_[name] = byAttribute(actor, "port", "name");
      addEntry(stars, literal(name, actor), star(actor));
    }
    for (const Element channel : graph.children("channel")) arcs.items.push_back(arc(channel));
    Value top = mapAt(root);
    put(top, "name", literal(application.attribute("name").as_string(graph.attribute("name").value()), application));
    put(top, "stars", std::move(stars));
    put(top, "arcs", std::move(arcs));
    return top;
  }

 private:
  Location locate(ptrdiff_t offset) const {
    const size_t at = std::max<ptrdiff_t>(offset, 0);
    const auto next = std::ranges::upper_bound(lineStarts_, at);
    return {source_, static_cast<int>(next - lineStarts_.begin()), static_cast<int>(at - next[-1]) + 1};
  }
  Location locate(Element element) const { return locate(element.offset_debug() - 1); }

  Element child(Element parent, const char* name) const {
    if (const Element found = parent.child(name)) return found;
    throw Error(locate(parent), fmt::format("this is no SDF3 graph: the element <{}> is missing", name));
  }

  std::string attribute(Element element, const char* name) const {
    if (const pugi::xml_attribute found = element.attribute(name)) return std::string(trimmed(found.value()));
    throw Error(locate(element), fmt::format("<{}> lacks the attribute '{}'", element.name(), name));
  }

  int64_t count(Element element, const char* name, int64_t least) const {
    const std::string text = attribute(element, name);
    int64_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error == std::errc{} && end == text.data() + text.size() && number >= least && number <= kMaxCount)
      return number;
    throw Error(locate(element),
                fmt::format("'{}' must be a whole number from {} to 2^62, not '{}'", name, least, excerpt(text)));
  }

  /// Reads it once, since an element may be long, and any number of channels may refer to it.
  int64_t sharedCount(Element element, const char* name, int64_t least) {
    const auto [entry, isNew] = sharedCounts_.try_emplace(element);
    if (isNew) entry->second = count(element, name, least);
    return entry->second;
  }

  ElementsByName byAttribute(Element parent, const char* tag, const char* key) const {
    ElementsByName elements;
    for (const Element element : parent.children(tag)) {
      const std::string name = attribute(element, key);
      if (!elements.emplace(name, element).second)
        throw Error(locate(element), fmt::format("<{}> '{}' is given twice", tag, excerpt(name)));
    }
    return elements;
  }

  /// The element among `elements` that an attribute of `user` names.
  Element named(const ElementsByName& elements, Element user, const char* key) const {
    const std::string name = attribute(user, key);
    if (const auto found = elements.find(name); found != elements.end()) return found->second;
    std::vector<std::string> names;
    for (const auto& entry : elements) names.push_back(entry.first);
    throw Error(locate(user), fmt::format("unknown {} '{}'", key, excerpt(name)), suggestName(name, names));
  }

  Value mapAt(Element element) const { return {.kind = Kind::Map, .where = locate(element)}; }
  Value number(int64_t value, Element element) const { return scalarValue(std::to_string(value), locate(element)); }
  /// Text in which a dollar sign names no param.
  Value literal(std::string_view text, Element element) const {
    std::string escaped;
    for (const char c : text) escaped.append(c == '$' ? 2 : 1, c);
    return scalarValue(escaped, locate(element));
  }
  void put(Value& map, const std::string& key, Value item) {
    budget_.spend(2, 0, map.where);
    addEntry(map, scalarValue(key, map.where), std::move(item));
  }

  Value star(Element actor) {
    std::vector<Element> processors;
    size_t lastDefault = 0;
    for (const Element processor : actorProperties_[attribute(actor, "name")].children("processor")) {
      if (processor.attribute("default").as_bool()) lastDefault = processors.size();
      processors.push_back(processor);
    }
    if (lastDefault > 0)
      std::rotate(processors.begin(), processors.begin() + lastDefault, processors.begin() + lastDefault + 1);
    Value times = mapAt(actor);
    ElementsByName seen;
    for (const Element processor : processors) {
      const std::string type = attribute(processor, "type");
      const Element time = processor.child("executionTime");
      if (seen.emplace(type, processor).second)
        put(times, literal(type, processor).text, number(time.empty() ? 0 : count(time, "time", 0), processor));
    }
    Value star = mapAt(actor);
    put(star, "type", literal(actorTypeName(), actor));
    put(star, "reentrant", literal("true", actor));
    put(star, "time", times.items.empty() ? number(0, actor) : std::move(times));
    return star;
  }

  Value arc(Element channel) {
    Value arc = mapAt(channel);
    const auto putEnd = [&](const char* actorKey, const char* portKey, const char* end, const char* rate) {
      named(actors_, channel, actorKey);
      const std::string actor = attribute(channel, actorKey);
      const Element port = named(ports_[actor], channel, portKey);
      put(arc, end, literal(actor + "." + attribute(channel, portKey), channel));
      put(arc, rate, number(sharedCount(port, "rate", 1), port));
    };
    putEnd("srcActor", "srcPort", "from", "produce");
    putEnd("dstActor", "dstPort", "to", "consume");
    if (!channel.attribute("initialTokens").empty())
      put(arc, "delay", number(count(channel, "initialTokens", 0), channel));
    const std::string name(trimmed(channel.attribute("name").value()));
    if (const Element size = tokenSizes_[name])
      put(arc, "bytes", number(std::max<int64_t>(ceilDiv(sharedCount(size, "sz", 0), 8), 1), size));
    return arc;
  }

  std::shared_ptr<const SourceText> source_;
  std::vector<size_t> lineStarts_{0};
  ElementsByName actors_, actorProperties_, tokenSizes_;
  std::map<std::string, ElementsByName> ports_;
  std::map<Element, int64_t> sharedCounts_;
  Budget budget_;
};

}  // namespace

Value parseSdf3(const std::shared_ptr<const SourceText>& source) { return Translator(source).translate(); }

}  // namespace mdsdf
