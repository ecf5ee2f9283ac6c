#include "star/settings.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "expr/constant.hpp"
#include "io/array_file.hpp"
#include "star/extents.hpp"
#include "star/values.hpp"

namespace mdsdf {
namespace {

constexpr std::array<std::string_view, 6> kFlagWords{"false", "true", "no", "yes", "off", "on"};
/// Arithmetic such as 0.1 * 30 misses a whole number by rounding alone.
constexpr double kWholeTolerance = 1e-9;

template <typename T>
std::optional<T> parsePlain(std::string_view text) {
  T number{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc{} && end == text.end() ? std::optional(number) : std::nullopt;
}

std::optional<double> parsePlainReal(std::string_view text) {
  if (sameWord(text, ".inf") || sameWord(text, ".nan")) text.remove_prefix(1);
  return parsePlain<double>(sameWord(text, "-.inf") ? "-inf" : text);
}

[[noreturn]] void failExpecting(const Setting& setting, std::string_view expected,
                                std::vector<std::string> notes = {}) {
  setting.fail(fmt::format("must be {}, not {}", expected, describe(setting.value())), std::move(notes));
}

template <typename Words>
size_t wordIndex(const Setting& setting, const Words& words, std::string_view what) {
  for (size_t i = 0; i < words.size(); ++i)
    if (setting.is(words[i])) return i;
  failExpecting(setting, what, suggestName(setting.value().text, {words.begin(), words.end()}));
}

/// YAML reads `[1 -1]` as one item, which arithmetic would quietly take for a difference.
void refuseMissingComma(const Setting& setting, std::string_view text) {
  int depth = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    depth += static_cast<int>(text[i] == '(') - static_cast<int>(text[i] == ')');
    const bool endsNumber = isNameCharacter(text[i]) || text[i] == ')' || text[i] == '.';
    if (depth != 0 || !endsNumber) continue;
    const size_t next = text.find_first_not_of(kBlanks, i + 1);
    if (next == i + 1 || next == std::string_view::npos) continue;
    const std::string_view before = text.substr(0, i + 1), rest = text.substr(next);
    if (before.ends_with("and") || before.ends_with("or") || before.ends_with("not")) continue;
    const bool isSigned = rest.size() > 1 && (rest[0] == '-' || rest[0] == '+') && rest[1] != ' ';
    const bool isNumber = std::isdigit(static_cast<unsigned char>(rest[0])) != 0 || rest[0] == '.';
    if (isSigned || isNumber || (rest[0] == '(' && std::isalpha(static_cast<unsigned char>(text[i])) == 0)) {
      setting.fail(fmt::format("seems to lack a comma in {}", describe(setting.value())),
                   {"hint: write a list as [1, -1], and a difference as 1 - 1"});
    }
  }
}

/// A list of up to four numbers padded with `padding`, or a bare number along `bareAxis`.
template <typename Read>
Index readIndex(const Setting& setting, int64_t padding, Axis bareAxis, Read read) {
  Index index{padding, padding, padding, padding};
  if (!setting.isList()) return with(index, bareAxis, read(setting));
  const std::vector<Setting> items = setting.items();
  if (items.empty() || items.size() > index.size())
    setting.fail(fmt::format("must list 1 to 4 numbers (row, col, plane, frame), not {}", items.size()));
  std::transform(items.begin(), items.end(), index.begin(), read);
  return index;
}

Shape readShape(const Setting& setting, bool mayBeAll) {
  if (mayBeAll && setting.is("all")) return {kAll, kAll, 1, 1};
  const Shape shape = readIndex(setting, 1, Col, [&](const Setting& extent) {
    if (!extent.is("all")) return extent.integer(1);
    if (!mayBeAll) extent.fail("needs numbers: it cannot be 'all'");
    return kAll;
  });
  Shape known = shape;
  std::ranges::replace(known, kAll, int64_t{1});
  if (cappedVolume(known) > kMaxCount) setting.fail("holds more than 2^62 tokens");
  return shape;
}

/// Appends the numbers of nested lists, whose lengths must be `lengths`, in the order that they are written.
void gatherNumbers(const Setting& setting, std::span<const int64_t> lengths, std::vector<Complex128>& numbers) {
  if (lengths.empty()) return numbers.push_back(setting.complex());
  if (!setting.isList()) setting.fail(fmt::format("has {} where a list belongs", describe(setting.value())));
  const std::vector<Setting> items = setting.items();
  if (items.size() != lengths[0])
    setting.fail(fmt::format("is ragged: this list has length {}, and the first has {}", items.size(), lengths[0]));
  for (const Setting& item : items) gatherNumbers(item, lengths.subspan(1), numbers);
}

Array readWrittenMatrix(const Setting& setting) {
  std::vector<int64_t> lengths;
  for (Setting first = setting; first.isList(); first = first.items()[0]) {
    if (first.value().items.empty()) first.fail("has an empty list where numbers belong");
    if (lengths.size() == kAxes.size()) first.fail("nests lists more than 4 deep");
    lengths.push_back(first.value().items.size());
  }
  std::vector<Complex128> numbers;
  gatherNumbers(setting, lengths, numbers);

  if (lengths.size() == 1) lengths.insert(lengths.begin(), 1);
  if (lengths.size() == 4) std::ranges::rotate(lengths, lengths.begin() + 1);
  Shape shape = kUnit;
  std::ranges::copy(lengths, shape.begin());
  const bool complex = std::ranges::any_of(numbers, [](Complex128 z) { return z.imag() != 0; });
  Array matrix(complex ? kComplex128 : kFloat64, shape);
  auto next = numbers.begin();
  forEachIndex({{}, shape}, [&](const Index& at) {
    if (complex) {
      *matrix.view().at<Complex128>(at) = *next++;
    } else {
      *matrix.view().at<double>(at) = next++->real();
    }
  });
  return matrix;
}

/// Decides which error to give for a scalar that is no sound arithmetic.
bool looksLikePath(const Value& value) {
  const std::string extension = std::filesystem::path(value.text).extension();
  const bool named = extension.size() > 1 && std::isalpha(static_cast<unsigned char>(extension[1])) != 0;
  std::error_code ignored;
  return named || std::filesystem::is_regular_file(value.folder / value.text, ignored);
}

std::string pathText(const Setting& setting) {
  const Value& value = setting.value();
  if (!isScalar(value) || value.text.empty() || value.text.contains('\0')) failExpecting(setting, "a path");
  return value.text;
}

const SettingSpec& declared(const std::vector<SettingSpec>& specs, std::string_view name) {
  for (const SettingSpec& spec : specs)
    if (spec.name == name) return spec;
  throw std::logic_error(fmt::format("the setting '{}' is not declared", name));
}

}  // namespace

bool Setting::is(std::string_view word) const { return isScalar(*value_) && sameWord(value_->text, word); }

std::vector<Setting> Setting::items() const {
  if (!isList() && !isMap(*value_)) failExpecting(*this, "a list");
  std::vector<Setting> items;
  items.reserve(value_->items.size());
  for (const Value& item : value_->items) {
    items.emplace_back(name_, item, *scope_, spec_);
    if (isList() && isScalar(item)) refuseMissingComma(items.back(), item.arithmetic);
  }
  return items;
}

void Setting::fail(std::string_view problem, std::vector<std::string> notes) const {
  std::string params;
  for (const Value& param : paramsIn(*value_)) {
    params += fmt::format("{}'{}'", params.empty() ? "" : ", ", param.text);
    if (param.where.source != where().source || param.where.line != where().line)
      notes.push_back(fmt::format("the param '{}' is set {}", param.text, placeText(param.where)));
  }
  if (!params.empty()) params = fmt::format(" (from the param{} {})", paramsIn(*value_).size() > 1 ? "s" : "", params);
  throw Error(where(), fmt::format("'{}'{} {}", name_, params, problem), std::move(notes));
}

Complex128 Setting::complex() const {
  if (!isScalar(*value_) || trimmed(value_->text).empty()) failExpecting(*this, "a number");
  if (const auto plain = parsePlainReal(value_->text)) return *plain;
  const std::string source = expression();
  Complex128 number;
  try {
    number = expr::evaluateConstant(source);
  } catch (const Error& error) {
    const Diagnostic& fault = error.diagnostics().front();
    fail(fmt::format("must be a number, not {}: {}", describe(*value_), fault.message), fault.notes);
  }
  if (!std::isfinite(number.real()) || !std::isfinite(number.imag())) failExpecting(*this, "a finite number");
  return number;
}

double Setting::number() const {
  const Complex128 number = complex();
  if (!std::isfinite(number.real())) failExpecting(*this, "a finite number");
  if (number.imag() != 0) failExpecting(*this, "a real number");
  return number.real();
}

int64_t Setting::integer(int64_t least, int64_t most) const {
  std::optional<int64_t> whole = parsePlain<int64_t>(value_->text);
  if (!whole) {
    const double real = number();
    if (std::abs(real - std::round(real)) > kWholeTolerance) fail(fmt::format("must be a whole number, not {}", real));
    if (std::abs(real) > static_cast<double>(kMaxCount)) fail(fmt::format("is {}, which is beyond 2^62", real));
    whole = std::llround(real);
  }
  if (*whole < least) fail(fmt::format("must be at least {}, not {}", least, *whole));
  if (*whole > most) fail(fmt::format("must be at most {}, not {}", most, *whole));
  return *whole;
}

bool Setting::flag() const {
  const std::string& text = value_->text;
  if (std::ranges::all_of(text, [](unsigned char c) { return std::isalpha(c); }))
    return wordIndex(*this, kFlagWords, "true or false") % 2 == 1;
  const double truth = number();
  if (truth != 0 && truth != 1) failExpecting(*this, "true or false");
  return truth == 1;
}

std::string Setting::text() const {
  if (!isScalar(*value_)) failExpecting(*this, "text");
  return value_->text;
}

std::string Setting::expression() const {
  if (!isScalar(*value_)) failExpecting(*this, "an expression");
  const std::string_view source = value_->arithmetic;
  std::string result;
  size_t done = 0;
  while (const auto call = findExtentCall(source, done)) {
    size_t end = call->argument;
    for (int depth = 1; depth > 0; ++end) {
      if (end == source.size()) fail(fmt::format("lacks a ')' in {}", describe(*value_)));
      depth += static_cast<int>(source[end] == '(') - static_cast<int>(source[end] == ')');
    }
    const Shape extent = scope_->fileExtent(trimmed(source.substr(call->argument, end - 1 - call->argument)), where());
    result += fmt::format("{}({})", source.substr(done, call->begin - done), extent[call->axis]);
    done = end;
  }
  return result.append(source.substr(done));
}

size_t Setting::choice() const { return wordIndex(*this, spec_->choices, "one of its choices"); }
Shape Setting::shape() const { return readShape(*this, false); }
Shape Setting::rate() const { return readShape(*this, true); }
Axis Setting::axis() const { return kAxes[wordIndex(*this, kAxisNames, "an axis")]; }
Border Setting::border() const { return static_cast<Border>(wordIndex(*this, kBorderNames, "a kind of border")); }

Index Setting::offset(Axis bareAxis) const {
  return readIndex(*this, 0, bareAxis, [](const Setting& item) { return item.integer(); });
}

Type Setting::type() const {
  const std::string name = lowerCase(value_->text);
  if (const auto type = parseType(name)) return *type;
  if (name.starts_with("fixed"))
    failExpecting(*this, "a token type", {"hint: fixedI.F has I >= 1 integer bits, F fractional bits, and 64 at most"});
  std::vector<std::string> names{"fixed2.14"};
  for (const Type type : kPlainTypes) names.push_back(toText(type));
  failExpecting(*this, "a token type", suggestName(name, names));
}

Array Setting::matrix() const {
  if (!isScalar(*value_)) return readWrittenMatrix(*this);
  try {
    refuseMissingComma(*this, value_->text);
    return readWrittenMatrix(*this);
  } catch (const Error&) {
    if (!looksLikePath(*value_)) throw;
  }
  try {
    return io::readArray(inputPath());
  } catch (Error& error) {
    error.locate(where(), fmt::format("'{}': ", name_));
    throw;
  }
}

std::filesystem::path Setting::inputPath() const {
  std::filesystem::path path = value_->folder / pathText(*this);
  scope_->noteInput(path);
  return path;
}

io::OutputPath Setting::outputPath() const { return {pathText(*this), where(), value_->fromCommandLine}; }

bool Settings::has(std::string_view name) const { return findEntry(given_, name) != nullptr; }

Setting Settings::operator[](std::string_view name) const {
  const SettingSpec& spec = declared(specs_, name);
  const Value* value = findEntry(has(name) ? given_ : defaults_, name);
  if (value == nullptr) throw Error(where(), fmt::format("the setting '{}' is missing", name), {"hint: " + spec.help});
  return {spec.name, *value, scope_, &spec};
}

Port Settings::input(std::string_view name) const {
  if (has(name) || !declared(specs_, name).fallback.empty())
    return {.name = std::string(name), .rate = (*this)[name].rate()};
  return {.name = std::string(name), .rate = {kAll, kAll, 1, 1}, .allByDefault = true};
}

}  // namespace mdsdf
