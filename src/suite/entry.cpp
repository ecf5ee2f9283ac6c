#include "suite/entry.hpp"

#include <algorithm>
#include <cmath>

#include "star/values.hpp"

namespace mdsdf::suite {
namespace {

std::string quotedText(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text)
    quoted += c == '"' || c == '\\' || (c >= 0 && c < ' ') ? fmt::format("\\x{:02x}", +c) : std::string(1, c);
  return quoted + '"';
}

std::string flowText(const Value& value) {
  if (value.kind == Value::Kind::Null) return "null";
  const auto isPlain = [](char c) { return isNameCharacter(c) || c == '.' || c == '-' || c == '+'; };
  if (isScalar(value)) {
    const bool plain = !value.text.empty() && value.text != "-" && std::ranges::all_of(value.text, isPlain);
    return plain ? value.text : quotedText(value.text);
  }
  std::string text;
  for (size_t i = 0; i < value.items.size(); ++i)
    text += (i > 0 ? ", " : "") + (isMap(value) ? flowText(value.keys[i]) + ": " : "") + flowText(value.items[i]);
  return isMap(value) ? "{" + text + "}" : "[" + text + "]";
}

io::Tolerance readTolerance(const Value& map, io::Tolerance tolerance) {
  for (const auto& [key, target] : {std::pair{"atol", &tolerance.absolute}, {"rtol", &tolerance.relative}}) {
    const Value* value = findEntry(map, key);
    if (value) *target = settingOf(key, *value).number();
    if (value && !(*target >= 0)) settingOf(key, *value).fail("must not be negative");
  }
  return tolerance;
}

int64_t readBytes(const Value& written) {
  Value number = written;
  double unit = 1;
  for (const auto& [suffix, bytes] : {std::pair<std::string_view, double>{"kib", 0x1p10},
                                      {"mib", 0x1p20},
                                      {"gib", 0x1p30},
                                      {"kb", 1e3},
                                      {"mb", 1e6},
                                      {"gb", 1e9},
                                      {"b", 1}}) {
    if (!lowerCase(number.text).ends_with(suffix)) continue;
    number = scalarValue(written.text.substr(0, written.text.size() - suffix.size()), written.where);
    unit = bytes;
    break;
  }
  const double bytes = settingOf("memory", number).number() * unit;
  if (!(bytes >= 0 && bytes <= static_cast<double>(kMaxCount)))
    settingOf("memory", written).fail("must be a size, such as 4096 or 64 KiB");
  return std::llround(bytes);
}

std::filesystem::path pathWithin(std::string_view folder, const Setting& setting) {
  std::filesystem::path path = std::filesystem::path(setting.text()).lexically_normal();
  if (!path.has_filename() || path.is_absolute() || *path.begin() == "..")
    throw Error(setting.where(), fmt::format("{} is no file in {}", describe(setting.value()), folder));
  return path;
}

ExpectedOutput readOutput(const Value& name, const Value* details, const io::Tolerance& tolerance, Faults& faults) {
  ExpectedOutput output{pathWithin("the case's output folder", settingOf("outputs", name)), tolerance};
  if (!details || details->kind == Value::Kind::Null) return output;
  expectKind(*details, Value::Kind::Map, "an output takes a map of 'atol', 'rtol', 'baseline' and 'reference'");
  faults.checkKeys(*details, {"atol", "rtol", "baseline", "reference"}, "key");
  output.tolerance = readTolerance(*details, tolerance);
  const Value *baseline = findEntry(*details, "baseline"), *reference = findEntry(*details, "reference");
  if (baseline && reference) throw Error(reference->where, "an output has a 'baseline' or a 'reference', not both");
  if (baseline) output.baseline = pathWithin("the folder of baselines", settingOf("baseline", *baseline));
  if (reference) output.reference = settingOf("reference", *reference).text();
  return output;
}

void readOutputs(const Value& outputs, Expectation& expect, Faults& faults) {
  expect.allOutputs = isScalar(outputs) && sameWord(outputs.text, "all");
  if (expect.allOutputs || (isScalar(outputs) && sameWord(outputs.text, "none"))) return;
  if (isMap(outputs)) {
    for (size_t i = 0; i < outputs.items.size(); ++i)
      expect.outputs.push_back(readOutput(outputs.keys[i], &outputs.items[i], expect.tolerance, faults));
  } else {
    for (const Value* name : itemsOf(outputs))
      expect.outputs.push_back(readOutput(*name, nullptr, expect.tolerance, faults));
  }
}

}  // namespace

Setting settingOf(std::string name, const Value& value) {
  static EmptyScope scope("a suite has no stars to measure");
  return {std::move(name), value, scope};
}

std::vector<const Value*> itemsOf(const Value& value) {
  if (value.kind != Value::Kind::List) return {&value};
  std::vector<const Value*> items;
  items.reserve(value.items.size());
  for (const Value& item : value.items) items.push_back(&item);
  return items;
}

std::string overrideText(const Value& value) {
  if (value.kind == Value::Kind::Null) throw Error(value.where, "a value is missing here");
  const bool standsAsItIs =
      isScalar(value) && trimmed(value.text) == value.text && value.text.find_first_of("[{\"'") != 0;
  return standsAsItIs ? value.text : flowText(value);
}

Expectation readExpectation(const Value& map, Faults& faults) {
  faults.checkKeys(map, {"outputs", "atol", "rtol", "repetitions", "memory", "error"}, "key");
  Expectation expect{.tolerance = readTolerance(map, {})};
  if (const Value* repetitions = findEntry(map, "repetitions")) {
    expectKind(*repetitions, Value::Kind::Map, "'repetitions' must map stars to shapes");
    for (size_t i = 0; i < repetitions->items.size(); ++i)
      expect.repetitions.emplace_back(repetitions->keys[i].text,
                                      settingOf("repetitions", repetitions->items[i]).shape());
  }
  if (const Value* memory = findEntry(map, "memory")) expect.memoryBytes = readBytes(*memory);
  const bool checksSchedule = expect.memoryBytes || !expect.repetitions.empty();
  const Value *outputs = findEntry(map, "outputs"), *error = findEntry(map, "error");
  if (error && (outputs || checksSchedule))
    throw Error(error->where, "a case that expects an error can expect nothing else");
  if (error)
    expect.error = settingOf("error", *error).text();
  else if (outputs)
    readOutputs(*outputs, expect, faults);
  else
    expect.allOutputs = !checksSchedule || findEntry(map, "atol") || findEntry(map, "rtol");
  expect.runs = !checksSchedule || expect.allOutputs || !expect.outputs.empty();
  return expect;
}

}  // namespace mdsdf::suite
