// Looking into a Value.
#pragma once

#include "core/value.hpp"
#include "star/words.hpp"

namespace mdsdf {

inline bool isScalar(const Value& value) { return value.kind == Value::Kind::Scalar; }
inline bool isMap(const Value& value) { return value.kind == Value::Kind::Map; }

inline Value scalarValue(const std::string& text, const Location& where) {
  return {.kind = Value::Kind::Scalar, .where = where, .text = text, .arithmetic = text};
}

/// The value under `key`, or null.
inline const Value* findEntry(const Value& map, std::string_view key) {
  for (size_t i = 0; i < map.items.size(); ++i)
    if (map.keys[i].text == key) return &map.items[i];
  return nullptr;
}

inline void addEntry(Value& map, Value key, Value item) {
  map.keys.push_back(std::move(key));
  map.items.push_back(std::move(item));
}

/// "'abc'", "a list": what stands where something else was expected.
inline std::string describe(const Value& value) {
  switch (value.kind) {
    case Value::Kind::Null: return "nothing";
    case Value::Kind::List: return value.items.empty() ? "an empty list" : "a list";
    case Value::Kind::Map: return "a map";
    default: return "'" + excerpt(value.text) + "'";
  }
}

/// "at graph.yaml:3:5", "by --set n=1"
inline std::string placeText(const Location& where) {
  return where.line > 0 ? fmt::format("at {}:{}:{}", where.source->name, where.line, where.column)
                        : "by " + where.source->name;
}

/// The names of the params that went into a scalar or a list, each placed where it got its value. They stand in
/// `keys`, which only a map needs otherwise.
inline const std::vector<Value>& paramsIn(const Value& value) {
  static const std::vector<Value> kNone;
  return isMap(value) ? kNone : value.keys;
}

inline void noteParam(Value& value, const Value& name) {
  constexpr size_t kMostNoted = 4;
  if (isMap(value) || value.keys.size() == kMostNoted) return;
  for (const Value& noted : value.keys)
    if (noted.text == name.text) return;
  value.keys.push_back(name);
}

}  // namespace mdsdf
