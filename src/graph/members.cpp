#include "graph/members.hpp"

#include "star/values.hpp"

namespace mdsdf {

const std::vector<std::string> kArcKeys{"from",    "to",      "delay",  "initial", "capacity",
                                        "produce", "consume", "before", "after",   "bytes"};

namespace {

constexpr std::string_view kArrow = "->";

std::vector<Value> splitChain(const Value& chain) {
  std::vector<Value> ends;
  const std::string_view text = chain.text;
  for (size_t start = 0; start <= text.size();) {
    const size_t arrow = std::min(text.find(kArrow, start), text.size());
    const std::string_view end = trimmed(text.substr(start, arrow - start));
    Location where = chain.where;
    if (paramsIn(chain).empty()) where.column += end.data() - text.data();
    if (end.empty()) throw Error(where, "an arrow needs a star on each side");
    ends.push_back(scalarValue(std::string(end), where));
    start = arrow + kArrow.size();
  }
  if (ends.size() < 2) throw Error(chain.where, fmt::format("an arc is written a -> b, not {}", describe(chain)));
  return ends;
}

}  // namespace

Error portError(std::string_view star, const Terminal& terminal, Side side, const std::vector<std::string>& ports) {
  if (ports.empty()) return {terminal.where, fmt::format("'{}' has no {}s", star, sideName(side))};
  if (!terminal.port.empty()) {
    return {terminal.where, fmt::format("'{}' has no {} '{}'", star, sideName(side), excerpt(terminal.port)),
            suggestName(terminal.port, ports)};
  }
  std::vector<std::string> notes{fmt::format("hint: write {}.{}", star, ports[0])};
  for (size_t i = 1; i < ports.size() && notes[0].size() < 200; ++i)
    notes[0] += fmt::format(" or {}.{}", star, ports[i]);
  if (side == Side::Output) notes.emplace_back("hint: a chain can name an output only at its start");
  return {terminal.where, fmt::format("'{}' has several {}s, so the arc must name one", star, sideName(side)), notes};
}

Error secondArcError(std::string_view star, std::string_view port, const Location& second, const Location& first) {
  return {second,
          fmt::format("the input '{}.{}' takes one arc, and this is its second", star, port),
          {"the first is " + placeText(first)}};
}

Diagnostic missingArcError(std::string_view star, std::string_view port, const Location& where) {
  return {where, fmt::format("the input '{}.{}' has no arc", star, port)};
}

void Members::add(Member member) {
  if (!indices_.emplace(member.name, members_.size()).second)
    throw Error(member.where, fmt::format("the star '{}' is given twice", member.name));
  members_.push_back(std::move(member));
}

void Members::addArcs(const Value& arcs) {
  outline_.hasAllArcs &= faults_.attempt([&] {
    const Value whole = isScalar(arcs) ? params_.expand(arcs) : Value{};
    const Value& list = isScalar(arcs) ? whole : arcs;
    expectKind(list, Value::Kind::List, "'arcs' must be a list, with '- ' before each arc");
    for (const Value& written : list.items) {
      if (written.kind == Value::Kind::Null) continue;
      outline_.hasAllArcs &= faults_.attempt([&] {
        Value arc = isScalar(arcs) ? written : params_.expand(written);
        if (isScalar(arc)) return addChain(arc);
        expectKind(arc, Value::Kind::Map, "an arc must be a chain a -> b or a map {from: a, to: b}");
        addMapArc(std::move(arc));
      });
    }
  });
}

void Members::addChain(const Value& chain) {
  budget_.spend(std::count(chain.text.begin(), chain.text.end(), '>'), 0, chain.where);
  const std::vector<Value> ends = splitChain(chain);
  for (size_t i = 1; i < ends.size(); ++i) addArc(ends[i - 1], ends[i], i > 1, nullptr, ends[i - 1].where);
}

void Members::addMapArc(Value arc) {
  const auto options = std::make_shared<const Value>(std::move(arc));
  if (!options->keys.empty() && options->keys[0].text.contains(kArrow))
    throw Error(options->where, "a chain takes no options", {"hint: write {from: a, to: b, delay: 1}"});
  if (!faults_.checkKeys(*options, kArcKeys, "key")) throw alreadyReported();
  const Value *from = findEntry(*options, "from"), *to = findEntry(*options, "to");
  if (from == nullptr || to == nullptr)
    throw Error(options->where, fmt::format("the arc lacks '{}'", from == nullptr ? "from" : "to"));
  addArc(*from, *to, false, options, options->where);
}

void Members::addArc(const Value& from, const Value& to, bool fromIsMiddle, const std::shared_ptr<const Value>& options,
                     const Location& where) {
  Terminal writer;
  std::vector<Terminal> readers(1);
  faults_.attempt([&] { writer = resolve(from, Side::Output, fromIsMiddle)[0]; });
  outline_.hasAllArcs &= faults_.attempt([&] { readers = resolve(to, Side::Input); });
  if (outline_.arcs.size() + readers.size() > kMaxArcs)
    throw LimitError(where, fmt::format("the graph expands past the limit of {} arcs", kMaxArcs));
  budget_.spend(0, writer.port.size() * readers.size(), where);
  for (Terminal& reader : readers) outline_.arcs.push_back({writer, std::move(reader), options, where});
}

std::pair<Member*, std::string> Members::findMember(const Value& end) {
  expectKind(end, Value::Kind::Scalar, "an arc's end must be a star or star.port");
  const std::string& text = end.text;
  // Names in SDF3 files may hold dots.
  size_t dot = text.size() <= kMaxNameBytes ? text.size() : text.rfind('.', kMaxNameBytes);
  for (; dot != std::string::npos && dot > 0; dot = text.rfind('.', dot - 1)) {
    const auto found = indices_.find(text.substr(0, dot));
    if (found != indices_.end() && dot + 1 != text.size())
      return {&members_[found->second], text.substr(std::min(dot + 1, text.size()))};
  }
  const std::string name = text.substr(0, text.rfind('.', text.size() - 2));
  std::vector<std::string> names;
  names.reserve(members_.size());
  for (const Member& member : members_) names.push_back(member.name);
  throw Error(end.where, fmt::format("unknown star '{}'", excerpt(name)),
              !name.contains('/')
                  ? suggestName(name, names)
                  : std::vector<std::string>{"hint: arcs reach into a galaxy only through its inputs and outputs"});
}

std::vector<Terminal> Members::resolve(const Value& end, Side side, bool ignorePort) {
  const auto [member, port] = findMember(end);
  const Terminal terminal{member->star, ignorePort ? "" : port, end.where};
  if (!member->isGalaxy) return {terminal};

  GalaxyPorts& ports = side == Side::Input ? member->inputs : member->outputs;
  const auto found = terminal.port.empty() && ports.size() == 1 ? ports.begin() : ports.find(terminal.port);
  if (found == ports.end()) {
    std::vector<std::string> names;
    for (const auto& entry : ports) names.push_back(entry.first);
    throw portError(member->name, terminal, side, names);
  }
  GalaxyPort& inner = found->second;
  if (side == Side::Input && inner.fedAt) throw secondArcError(member->name, found->first, end.where, *inner.fedAt);
  inner.fedAt = end.where;
  for (const Terminal& each : inner.terminals) budget_.spend(1, each.port.size(), end.where);
  return inner.terminals;
}

bool Members::mapPorts(const Value& written, Side side, GalaxyPorts& ports) {
  const bool sound = faults_.attempt([&] {
    const Value map = params_.expand(written);
    expectKind(map, Value::Kind::Map, fmt::format("'{}s' must be a map such as {{name: star.port}}", sideName(side)));
    for (size_t i = 0; i < map.keys.size(); ++i) {
      const Value& item = map.items[i];
      const bool feedsSeveral = side == Side::Input && item.kind == Value::Kind::List && !item.items.empty();
      std::vector<Terminal>& terminals = ports[map.keys[i].text].terminals;
      for (const Value& end : feedsSeveral ? std::span(item.items) : std::span(&item, 1)) {
        outline_.hasAllArcs &= faults_.attempt([&] {
          for (Terminal& terminal : resolve(end, side)) terminals.push_back(std::move(terminal));
        });
      }
      if (terminals.empty()) terminals.emplace_back();
    }
  });
  outline_.hasAllArcs &= sound;
  return sound;
}

void Members::checkGalaxyInputs() {
  for (const Member& member : members_) {
    for (const auto& [name, port] : member.inputs) {
      if (port.fedAt) continue;
      if (outline_.hasAllArcs) faults_.add(missingArcError(member.name, name, member.where));
      for (const Terminal& terminal : port.terminals) outline_.arcs.push_back({{}, terminal, nullptr, member.where});
    }
  }
}

}  // namespace mdsdf
