#include "graph/params.hpp"

#include <algorithm>

#include "graph/faults.hpp"
#include "star/extents.hpp"
#include "star/values.hpp"

namespace mdsdf {
namespace {

struct Reference {
  std::string_view name;  ///< Empty for a dollar sign that stands for itself.
  size_t length;
};

/// Reads what starts with a dollar sign.
Reference readReference(std::string_view text, const Location& where) {
  if (text.starts_with("$$")) return {{}, 2};
  if (text.starts_with("$(") || text.starts_with("${")) {
    const size_t end = text.find(')');
    if (text[1] == '{' || end == std::string_view::npos || trimmed(text.substr(2, end - 2)).empty()) {
      throw Error(where, fmt::format("'{}' names no param", excerpt(text)),
                  {"hint: write $name or $(name), and $$ for a dollar sign"});
    }
    return {trimmed(text.substr(2, end - 2)), end + 1};
  }
  const size_t end = std::find_if_not(text.begin() + 1, text.end(), isNameCharacter) - text.begin();
  if (end == 1 || std::isdigit(static_cast<unsigned char>(text[1])) != 0) return {{}, 1};
  return {text.substr(1, end - 1), end};
}

std::string operand(const Value& param) {
  if (sameWord(param.text, "true")) return "(1)";
  return sameWord(param.text, "false") ? "(0)" : "(" + param.arithmetic + ")";
}

void noteEverywhere(Value& value, const Value& name) {
  noteParam(value, name);
  for (Value& item : value.items) noteEverywhere(item, name);
}

/// A path that starts with a param's folder, as `$folder/a.png` does, is that param's to place.
void inheritFolder(Value& path, const Value& leading) {
  const std::string_view text = path.text;
  if (leading.text.empty() || !text.substr(0, leading.text.size() + 1).contains('/')) return;
  path.folder = leading.folder;
  // The file may not climb out of the folder that the command line gave.
  const size_t climb = text.find("..", leading.text.size() - 1);
  path.fromCommandLine |= leading.fromCommandLine && climb == std::string_view::npos;
}

}  // namespace

void Params::define(const std::string& name, std::optional<Value> value) {
  if (value) noteEverywhere(*value, scalarValue(name, value->where));
  params_[name] = {true, std::move(value)};
}

const Value& Params::lookUp(std::string_view name, const Location& where) const {
  const auto found = params_.find(std::string(name));
  if (found == params_.end()) {
    std::vector<std::string> names;
    names.reserve(params_.size());
    for (const auto& entry : params_) names.push_back(entry.first);
    std::ranges::sort(names);
    throw Error(where, fmt::format("unknown param '{}'", excerpt(name)),
                names.empty()
                    ? std::vector<std::string>{"hint: declare it under 'params', or write $$ for a dollar sign"}
                    : suggestName(name, names));
  }
  const Param& param = found->second;
  if (!param.isDefined)
    throw Error(where, fmt::format("the param '{}' has no value yet", name),
                {"hint: a param may use earlier ones only"});
  if (!param.value) throw alreadyReported();
  return *param.value;
}

Value Params::expand(const Value& written, bool fromCommandLine, int depth) const {
  budget_.spend(1, 0, written.where);
  if (isScalar(written)) return expandScalar(written, fromCommandLine, depth);
  Value value{.kind = written.kind, .where = written.where};
  value.items.reserve(written.items.size());
  for (const Value& item : written.items) value.items.push_back(expand(item, fromCommandLine, depth + 1));
  for (const Value& key : written.keys) {
    const Value name = expand(key, fromCommandLine, depth + 1);
    expectKind(name, Value::Kind::Scalar, "a key must be a word");
    value.keys.push_back(scalarValue(name.text, key.where));
  }
  return value;
}

Value Params::expandScalar(const Value& written, bool fromCommandLine, int depth) const {
  Value value{.kind = Value::Kind::Scalar, .where = written.where, .fromCommandLine = fromCommandLine};
  // A matrix has many numbers, and a folder is costly to copy.
  const bool isListedNumber = depth > 1 && written.text.find_first_not_of("0123456789+-.e") == std::string::npos;
  if (!fromCommandLine && !isListedNumber) value.folder = folder_;

  const Value* leading = nullptr;
  std::string_view rest = written.text;
  for (size_t dollar = rest.find('$'); dollar != std::string_view::npos; dollar = rest.find('$')) {
    appendLiteral(value, rest.substr(0, dollar));
    const auto [name, length] = readReference(rest.substr(dollar), written.where);
    rest.remove_prefix(dollar + length);
    if (name.empty()) {
      appendLiteral(value, "$");
      continue;
    }
    const Value& param = lookUp(name, written.where);
    budget_.spendOnCopy(param, depth, written.where);
    if (length == written.text.size()) {
      value = param;
      if (isScalar(param)) value.arithmetic = operand(param);
      return value;
    }
    if (!isScalar(param))
      throw Error(written.where, fmt::format("the param '{}' is {}, so it must stand alone", name, describe(param)));
    if (value.text.empty()) leading = &param;
    value.text += param.text;
    value.arithmetic += operand(param);
    for (const Value& used : paramsIn(param)) noteParam(value, used);
  }
  appendLiteral(value, rest);
  if (leading != nullptr) inheritFolder(value, *leading);
  return value;
}

/// `rows(x)` gets the star's full name here, since the value may be handed to a galaxy with an `x` of its own.
void Params::appendLiteral(Value& scalar, std::string_view literal) const {
  budget_.spend(0, literal.size(), scalar.where);
  scalar.text += literal;
  while (const auto call = prefix_.empty() ? std::nullopt : findExtentCall(literal)) {
    budget_.spend(0, prefix_.size(), scalar.where);
    scalar.arithmetic.append(literal.substr(0, call->argument)).append(prefix_);
    literal.remove_prefix(std::min(literal.find_first_not_of(kBlanks, call->argument), literal.size()));
  }
  scalar.arithmetic += literal;
}

}  // namespace mdsdf
