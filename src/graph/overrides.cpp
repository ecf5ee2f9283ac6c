#include "graph/overrides.hpp"

#include "graph/document.hpp"
#include "star/values.hpp"

namespace mdsdf {
namespace {

/// Anything else is taken as it stands, so that `!a && b`, `*.png` and `take #2.wav` need no second layer of quotes.
bool isYaml(std::string_view text) {
  for (const std::string_view pair : {"[]", "{}", "\"\"", "''"})
    if (text.size() > 1 && text.front() == pair[0] && text.back() == pair[1]) return true;
  return false;
}

}  // namespace

Overrides parseOverrides(const std::vector<std::string>& texts, Budget& budget, Faults& faults) {
  Overrides overrides;
  for (const std::string_view text : texts) {
    faults.attempt([&] {
      const Location where{std::make_shared<SourceText>(SourceText{"--set " + excerpt(text)})};
      const size_t equals = text.find('=');
      const std::string name(trimmed(text.substr(0, equals)));
      if (equals == std::string_view::npos || name.empty() || name.starts_with('.'))
        throw Error(where, "this must be NAME=VALUE, for a param, or STAR.SETTING=VALUE");
      const std::string value(trimmed(text.substr(equals + 1)));
      const size_t dot = name.rfind('.');
      Value entry{.kind = Value::Kind::Map, .where = where};
      addEntry(entry, scalarValue(name.substr(dot + 1), where),
               isYaml(value) ? parseYamlAt(value, where, budget) : scalarValue(value, where));
      const auto [place, isNew] = overrides.emplace(dot == std::string::npos ? "" : name.substr(0, dot), entry);
      if (!isNew) applyOverrides(place->second, std::move(entry));
    });
  }
  return overrides;
}

void applyOverrides(Value& map, Value overrides) {
  for (size_t i = 0; i < overrides.keys.size(); ++i) {
    if (const Value* old = findEntry(map, overrides.keys[i].text)) {
      map.items[old - map.items.data()] = std::move(overrides.items[i]);
    } else {
      addEntry(map, std::move(overrides.keys[i]), std::move(overrides.items[i]));
    }
  }
}

}  // namespace mdsdf
