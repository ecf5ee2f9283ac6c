#include <nlohmann/json.hpp>

#include "report/stars.hpp"
#include "star/words.hpp"

namespace mdsdf::report {
namespace {

using Json = nlohmann::json;

/// All but what the declarations of star types give. Any string may be arithmetic, so any string may be a number.
constexpr const char* kFrame = R"json({
  "$schema": "http://json-schema.org/draft-07/schema#",
  "title": "mdsdf graph",
  "type": "object",
  "required": ["stars"],
  "additionalProperties": false,
  "properties": {
    "name": {"$ref": "#/definitions/text"},
    "description": {"$ref": "#/definitions/text"},
    "params": {"type": ["object", "null"], "description": "Each param's default. One without a value must be given."},
    "iterations": {"$ref": "#/definitions/integer"},
    "inputs": {"type": ["object", "null"], "description": "A galaxy's inputs: the star.port, or the list, that each feeds.",
               "additionalProperties": {"type": ["string", "array"], "items": {"type": "string"}}},
    "outputs": {"type": ["object", "null"], "description": "A galaxy's outputs: the star.port behind each.",
                "additionalProperties": {"type": "string"}},
    "platform": {"type": ["object", "string"], "description": "Cores and memories, for mdsdf explore."},
    "stars": {"type": "object", "minProperties": 1,
              "additionalProperties": {"if": {"type": "string"}, "then": {"$ref": "#/definitions/param"},
                                       "else": {"$ref": "#/definitions/star"}}},
    "arcs": {"type": ["array", "string", "null"], "pattern": "\\$",
             "items": {"if": {"type": "object"}, "then": {"$ref": "#/definitions/arc"},
                       "else": {"type": ["string", "null"], "pattern": "->|\\$"}}}
  },
  "definitions": {
    "param": {"type": "string", "pattern": "\\$"},
    "text": {"type": ["string", "number", "boolean"]},
    "number": {"type": ["number", "string"]},
    "integer": {"type": ["integer", "string"]},
    "flag": {"type": ["boolean", "string", "integer"], "minimum": 0, "maximum": 1},
    "shape": {"type": ["integer", "string", "array"], "minimum": 1, "minItems": 1, "maxItems": 4,
              "items": {"type": ["integer", "string"], "minimum": 1}},
    "offset": {"type": ["integer", "string", "array"], "minItems": 1, "maxItems": 4,
               "items": {"$ref": "#/definitions/integer"}},
    "matrix": {"type": ["number", "string", "array"], "minItems": 1, "items": {"$ref": "#/definitions/matrix"}},
    "arc": {
      "required": ["from", "to"],
      "additionalProperties": false,
      "properties": {
        "from": {"$ref": "#/definitions/text"}, "to": {"$ref": "#/definitions/text"},
        "delay": {"$ref": "#/definitions/offset"}, "initial": {"$ref": "#/definitions/matrix"},
        "capacity": {"$ref": "#/definitions/integer"}, "bytes": {"$ref": "#/definitions/integer"},
        "produce": {"$ref": "#/definitions/shape"}, "consume": {"$ref": "#/definitions/shape"},
        "before": {"$ref": "#/definitions/offset"}, "after": {"$ref": "#/definitions/offset"}
      }
    },
    "star": {"type": "object", "required": ["type"]}
  }
})json";

Json definition(const std::string& name) { return {{"$ref", "#/definitions/" + name}}; }

/// JSON Schema's patterns have no flag for this.
std::string inAnyCase(std::string_view word) {
  std::string pattern;
  for (const unsigned char c : word)
    pattern += std::isalpha(c) != 0 ? fmt::format("[{:c}{:c}]", std::toupper(c), std::tolower(c)) : std::string(1, c);
  return pattern;
}

/// The list lets editors complete a word. The pattern admits other letter cases, params, and what `extra` matches.
Json oneOfWords(const std::vector<std::string>& words, const std::string& extra = "") {
  std::string pattern = "\\$" + (extra.empty() ? "" : "|" + extra);
  Json choices = Json::array();
  for (const std::string& word : words) {
    pattern += "|^" + inAnyCase(word) + "$";
    const Json number = Json::parse(word, nullptr, false);  // YAML reads `depth: 16` as a number.
    choices.push_back(number.is_number() ? number : Json(word));
  }
  return {{"anyOf", Json::array({{{"enum", choices}}, {{"type", "string"}, {"pattern", pattern}}})}};
}

Json valueSchema(const SettingSpec& spec) {
  switch (spec.kind) {
    case SettingKind::Number: return definition("number");
    case SettingKind::Integer: return definition("integer");
    case SettingKind::Flag: return definition("flag");
    case SettingKind::Shape:
    case SettingKind::Rate: return definition("shape");
    case SettingKind::Offset: return definition("offset");
    case SettingKind::Matrix: return definition("matrix");
    case SettingKind::Type: return definition("dtype");
    case SettingKind::Choice:
    case SettingKind::Axis:
    case SettingKind::Border: return oneOfWords(settingWords(spec));
    case SettingKind::Other: return Json::object();
    default: return definition("text");
  }
}

Json starSchema(const StarType& type) {
  Json settings{{"additionalProperties", false}, {"properties", {{"type", {{"description", type.summary}}}}}};
  for (const SettingSpec& spec : type.settings) {
    // Draft 7 ignores whatever stands beside a reference.
    settings["properties"][spec.name] = {{"description", spec.help}, {"allOf", Json::array({valueSchema(spec)})}};
    if (spec.fallback == kRequired) settings["required"].push_back(spec.name);
  }
  const Json isType{{"type", "string"}, {"pattern", "^" + inAnyCase(type.name) + "$"}};
  return {{"if", {{"required", Json::array({"type"})}, {"properties", {{"type", isType}}}}}, {"then", settings}};
}

}  // namespace

std::string graphSchema() {
  Json schema = Json::parse(kFrame);
  schema["properties"]["time"] = valueSchema({.kind = SettingKind::Axis});
  std::vector<std::string> tokenTypes, names;
  for (const Type type : kPlainTypes) tokenTypes.push_back(toText(type));
  schema["definitions"]["dtype"] = oneOfWords(tokenTypes, "^" + inAnyCase("fixed") + "[0-9]+\\.[0-9]+$");
  Json& star = schema["definitions"]["star"];
  for (const StarType& type : starTypes()) {
    names.push_back(type.name);
    star["allOf"].push_back(starSchema(type));
  }
  star["properties"]["type"] = oneOfWords(names, "[./]");
  return schema.dump(1) + "\n";
}

}  // namespace mdsdf::report
