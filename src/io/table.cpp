#include "io/table.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>
#include <optional>

#include "core/array.hpp"

namespace mdsdf::io {
namespace {

constexpr size_t kNone = std::string_view::npos, kLongestShownField = 40;
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF", kNoBreakSpace = "\xC2\xA0", kMinusSign = "\xE2\x88\x92";

using Fields = std::vector<std::string_view>;

struct Line {
  std::string_view text;
  int64_t number = 0;
};

bool isBlank(char c) { return c == ' ' || c == '\t'; }

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && (isBlank(text.front()) || text.starts_with(kNoBreakSpace)))
    text.remove_prefix(isBlank(text.front()) ? 1 : kNoBreakSpace.size());
  while (!text.empty() && (isBlank(text.back()) || text.ends_with(kNoBreakSpace)))
    text.remove_suffix(isBlank(text.back()) ? 1 : kNoBreakSpace.size());
  return text;
}

// Splits at `separator`, where a space stands for any run of blanks. Quotes, a comment and empty fields at the end go.
void split(std::string_view line, char separator, Fields& fields) {
  fields.clear();
  bool quoted = false;
  for (size_t start = 0, i = 0; i <= line.size(); ++i) {
    // A spreadsheet's "#N/A" is a word, not a comment.
    const bool ends =
        i == line.size() || (line[i] == '#' && !quoted && line.substr(i + 1, 1).find_first_not_of(' ') == kNone);
    if (!ends && line[i] == '"') quoted = !quoted;
    if (!ends && (quoted || (separator == ' ' ? !isBlank(line[i]) : line[i] != separator))) continue;
    std::string_view field = trimmed(line.substr(start, i - start));
    const bool isGap = separator == ' ' && field.empty();
    if (field.size() >= 2 && field.front() == '"' && field.back() == '"')
      field = trimmed(field.substr(1, field.size() - 2));
    if (!isGap) fields.push_back(field);
    if (ends) break;
    start = i + 1;
  }
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
}

std::optional<double> parseNumber(std::string_view field) {
  double value = 0;
  const auto parses = [&](std::string_view text) {
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    if (error != std::errc::result_out_of_range) return error == std::errc{} && end == text.end();
    value = std::strtod(std::string(text).c_str(), nullptr);  // Too small is zero; too large is no number.
    return end == text.end() && std::isfinite(value);
  };
  if (parses(field)) return value;
  std::string plain(field.substr(field.starts_with('+') && !field.starts_with("+-") ? 1 : 0));
  if (plain.starts_with(kMinusSign)) plain.replace(0, kMinusSign.size(), "-");
  std::ranges::replace(plain, ',', '.');
  return parses(plain) ? std::optional(value) : std::nullopt;
}

bool isNumber(std::string_view field) { return parseNumber(field).has_value(); }

bool isSpreadsheetFault(std::string_view text) {
  for (const char* fault : {"#N/A", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!", "#NAME?", "#NULL!"})
    if (text.starts_with(fault)) return true;
  return false;
}

// Such as "12%", "<0.1", "1O", "1.0D+00" or "n/a": no title or name of a column.
bool standsForNumber(std::string_view field) {
  for (const char* gap : {"NA", "N/A", "n/a", "null", "NULL", "None", "-", "?"})
    if (field == gap) return true;
  const auto isLetter = [](unsigned char c) { return std::isalpha(c) || c >= 0x80; };
  const size_t digit = field.find_first_of("0123456789");
  return isSpreadsheetFault(field) || (digit != kNone && std::ranges::none_of(field.substr(0, digit), isLetter) &&
                                       std::ranges::count_if(field, isLetter) <= 1);
}

// Such as "1,234" or "-12.500", in which the mark might group thousands.
bool mayBeGrouped(std::string_view field, size_t mark) {
  const size_t first = field.find_first_of("0123456789");
  return first < mark && mark - first <= 3 && field[first] != '0' && field.size() == mark + 4 &&
         field.find_first_not_of("0123456789", mark + 1) == kNone;
}

std::string shown(std::string_view field) {
  std::string text(field.substr(0, kLongestShownField));
  std::ranges::replace_if(text, [](unsigned char c) { return std::iscntrl(c); }, '?');
  return "'" + text + (field.size() > text.size() ? "...'" : "'");
}

class TableParser {
 public:
  TableParser(std::string_view text, const std::filesystem::path& path) : rest_(text), path_(path) {
    if (rest_.starts_with(kByteOrderMark)) rest_.remove_prefix(kByteOrderMark.size());
  }

  Table parse() {
    std::vector<Line> above;
    bool found = false;
    while (nextLine() && !(found = findSeparator())) above.push_back(line_);
    if (!found) failWithoutNumbers(above);
    for (const std::string_view field : fields_) used_.push_back(!field.empty());
    first_ = line_;
    table_.cols = std::count(used_.begin(), used_.end(), true);
    checkSkipped(above);
    mayBeOneColumn_ = separator_ == ',' && used_.size() == 2 && (above.empty() || above.back().text.find(',') == kNone);
    do addRow();
    while (nextLine());
    checkDecimalMarks();
    return std::move(table_);
  }

 private:
  struct Sighting {
    Line line;
    std::string_view field;
  };

  // Moves to the next line that holds more than separators or a comment.
  bool nextLine() {
    while (!rest_.empty()) {
      const size_t end = std::ranges::find_if(rest_, [](char c) { return c == '\n' || c == '\r'; }) - rest_.begin();
      line_ = {rest_.substr(0, end), line_.number + 1};
      rest_.remove_prefix(std::min(end + (rest_.substr(end).starts_with("\r\n") ? 2 : 1), rest_.size()));
      const std::string_view text = trimmed(line_.text);
      if (text == R"("")" && table_.cols == 1 && !gap_) gap_ = line_;
      if (text.find_first_not_of(",; \t\"\x1A") != kNone && (!text.starts_with('#') || isSpreadsheetFault(text)))
        return true;
    }
    return false;
  }

  // Whether some separator splits the line into numbers.
  bool findSeparator() {
    for (const char separator : {';', '\t', ',', ' '}) {
      split(line_.text, separator, fields_);
      if (separator != ' ' && line_.text.substr(0, line_.text.find('#')).find(separator) == kNone) continue;
      separator_ = separator;
      const auto fits = [](std::string_view field) { return field.empty() || isNumber(field); };
      if (!fields_.empty() && std::ranges::all_of(fields_, fits)) return true;
    }
    return false;
  }

  // A first row with a slip in it must not pass for a header.
  void checkSkipped(const std::vector<Line>& above) {
    for (const Line& line : above) {
      split(line.text, separator_, fields_);
      const bool isLast = &line == &above.back();
      const bool hasRemark = isLast && used_.size() > 1 && fields_.size() > used_.size() &&
                             std::all_of(fields_.begin(), fields_.begin() + std::ssize(used_), isNumber);
      if (fields_.size() != used_.size() && !hasRemark) continue;
      const auto word = std::ranges::find_if_not(fields_, [](auto f) { return f.empty() || isNumber(f); });
      if (word == fields_.end()) continue;
      const bool hasNumber = std::ranges::any_of(fields_, isNumber);
      const bool isData = std::all_of(word, fields_.end(), [](auto f) { return f.empty() || standsForNumber(f); });
      if (isNumber(fields_[0]) || (isLast && (isData || (hasNumber && separator_ != ' ')))) {
        fail(line, fmt::format("{} is not a number", shown(*word)),
             {"hint: if this line is a title or a header, put a # before it"});
      }
    }
  }

  [[noreturn]] void failWithoutNumbers(const std::vector<Line>& lines) {
    if (lines.empty()) failToRead(path_, "it holds no numbers");
    const std::string_view last = lines.back().text;
    const size_t separator = std::min({last.find(';'), last.find('\t')});
    split(last, separator != kNone ? last[separator] : last.find(',') != kNone ? ',' : ' ', fields_);
    const auto word = std::ranges::find_if_not(fields_, isNumber);
    fail(lines.back(), fmt::format("{} is not a number, and no line holds only numbers",
                                   shown(word == fields_.end() ? last : *word)));
  }

  void addRow() {
    if (gap_) fail(*gap_, "the field is empty");
    split(line_.text, separator_, fields_);
    for (size_t i = 0; i < fields_.size(); ++i) {
      const std::string_view field = fields_[i];
      const bool used = i < used_.size() && used_[i];
      if (field.empty()) {
        if (used) fail(line_, fmt::format("field {} is empty", i + 1));
        continue;
      }
      const std::optional<double> value = parseNumber(field);
      if (!value) fail(line_, fmt::format("{} is not a number", shown(field)));
      if (!used && i < used_.size()) fail(first_, fmt::format("field {} is empty", i + 1));
      noteDecimalMark(field);
      table_.values.push_back(*value);
    }
    if (fields_.size() != used_.size())
      fail(line_, fmt::format("the row has {} fields, but that on line {} has {}", fields_.size(), first_.number,
                              used_.size()));
    if (mayBeOneColumn_ && (fields_[0] == "-0" || (fields_[1].size() > 1 && fields_[1][0] == '0')))
      paddedPair_ = paddedPair_.value_or(line_);
    ++table_.rows;
  }

  void noteDecimalMark(std::string_view field) {
    const auto mark = std::ranges::find_if(field, [](char c) { return c == '.' || c == ','; });
    if (mark == field.end()) return;
    std::optional<Sighting>& sighting = *mark == '.' ? point_ : comma_;
    if (!sighting) sighting = {line_, field};
    if (!mayBeGrouped(field, mark - field.begin())) markIsDecimal_ = true;
  }

  void checkDecimalMarks() const {
    if (paddedPair_ && !point_) {
      fail(*paddedPair_, fmt::format("{} may be two numbers, or one with a decimal comma", shown(paddedPair_->text)),
           {"hint: save one column with decimal points, or give two columns a header such as a,b"});
    }
    // Semicolons come from countries where a point groups thousands.
    if (separator_ == ';' && point_ && !markIsDecimal_) {
      fail(point_->line, fmt::format("the point in {} may mark decimals or thousands", shown(point_->field)),
           {"hint: save the numbers without separators of thousands, or the fields with commas between them"});
    }
    if (!comma_) return;
    const std::vector<std::string> hint{
        "hint: save the numbers with decimal points, and without separators of thousands"};
    if (point_) {
      fail(comma_->line,
           fmt::format("{} has a comma, but {} on line {} has a decimal point", shown(comma_->field),
                       shown(point_->field), point_->line.number),
           hint);
    }
    if (separator_ != ';' && !markIsDecimal_)
      fail(comma_->line, fmt::format("the comma in {} may mark decimals or thousands", shown(comma_->field)), hint);
  }

  [[noreturn]] void fail(const Line& line, std::string_view problem, std::vector<std::string> notes = {}) const {
    failToRead(path_, fmt::format("line {}: {}", line.number, problem), std::move(notes));
  }

  std::string_view rest_;
  const std::filesystem::path& path_;
  Line line_, first_;
  char separator_ = ' ';
  Fields fields_;
  std::vector<bool> used_;  ///< False for a column that is empty throughout.
  std::optional<Sighting> point_, comma_;
  bool markIsDecimal_ = false;
  bool mayBeOneColumn_ = false;     ///< One column with decimal commas has no semicolon to tell it by.
  std::optional<Line> paddedPair_;  ///< Such as "3,05", which two whole numbers seldom are.
  std::optional<Line> gap_;         ///< In one column, quotes are how a missing value differs from an empty row.
  Table table_;
};

template <typename T>
void appendNumber(std::string& text, T value) {
  // "-0,5" would read back as one number with a decimal comma.
  if (value == 0 && std::signbit(value)) return void(text += "-0.0");
  char digits[32];
  text.append(digits, std::to_chars(std::begin(digits), std::end(digits), value).ptr);
}

template <typename T>
void appendNumber(std::string& text, std::complex<T> value) {
  appendNumber(text, value.real());
  if (!std::signbit(value.imag())) text += '+';
  appendNumber(text, value.imag());
  text += 'j';
}

}  // namespace

Table parseTable(std::string_view text, const std::filesystem::path& path) { return TableParser(text, path).parse(); }

void appendToken(std::string& text, const View& view, const Index& at) {
  if (view.type.isFixed()) return appendNumber(text, valueAt(view, at).real());
  visitType(view.type, [&]<typename T>(T) { appendNumber(text, *view.at<const T>(at)); });
}

}  // namespace mdsdf::io
