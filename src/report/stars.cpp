#include "report/stars.hpp"

#include <map>

#include "star/words.hpp"

namespace mdsdf::report {
namespace {

constexpr size_t kTerminalWidth = 100, kPageWidth = 120;

constexpr const char* kPageHead = R"(# Stars

`mdsdf stars --markdown` generates this page from the stars' declarations. `mdsdf stars NAME` shows one entry.
[The language](language.md#values) says how each kind of value is written.
)";

using Families = std::map<std::string, std::vector<const StarType*>>;

Families families() {
  Families byName;
  for (const StarType& type : starTypes()) byName[type.family].push_back(&type);
  return byName;
}

std::string kindText(const SettingSpec& spec) {
  switch (spec.kind) {
    case SettingKind::Number: return "number";
    case SettingKind::Integer: return "integer";
    case SettingKind::Flag: return "true or false";
    case SettingKind::Text: return "text";
    case SettingKind::Expression: return "expression";
    case SettingKind::Shape: return "shape";
    case SettingKind::Rate: return "rate";
    case SettingKind::Offset: return "offset";
    case SettingKind::Type: return "token type";
    case SettingKind::Matrix: return "matrix";
    case SettingKind::InputPath: return "input path";
    case SettingKind::OutputPath: return "output path";
    default: break;
  }
  const std::vector<std::string> words = settingWords(spec);
  std::string text;
  for (const std::string& word : words) text += (text.empty() ? "" : &word == &words.back() ? " or " : ", ") + word;
  return text;
}

/// `head`, and then `text` broken at spaces, with later lines indented as far as `head` is long.
std::string wrapped(std::string head, std::string_view text, size_t width) {
  const size_t indent = head.size();
  size_t column = indent;
  while (!(text = trimmed(text)).empty()) {
    const std::string_view word = text.substr(0, text.find_first_of(kBlanks));
    text.remove_prefix(word.size());
    // At the start of a line, Markdown would take a sign or a number for the mark of a list.
    const bool mayStartLine = word.find_first_not_of("+-*>=#.0123456789") != std::string_view::npos;
    if (column > indent && column + 1 + word.size() > width && mayStartLine) {
      head += "\n" + std::string(column = indent, ' ');
    } else if (column > indent) {
      head += ' ';
      ++column;
    }
    head += word;
    column += word.size();
  }
  return head + "\n";
}

/// Backticks keep their meaning; all else stays text, also in a table's cell.
std::string markdown(std::string_view text, bool inCell = false) {
  std::string escaped;
  bool inCode = false;
  for (const char c : text) {
    inCode ^= c == '`';
    if ((!inCode && (c == '*' || c == '<')) || (inCell && c == '|')) escaped += '\\';
    escaped += c == '\n' ? ' ' : c;
  }
  return escaped;
}

std::string markdownEntry(const StarType& type) {
  std::string text = fmt::format("\n### {}\n\n{}\n{}", type.name, wrapped("", markdown(type.summary), kPageWidth),
                                 wrapped("", "Ports: " + markdown(type.ports), kPageWidth));
  if (!type.settings.empty()) text += "\n| Setting | Value | Default | Meaning |\n|---|---|---|---|\n";
  for (const SettingSpec& spec : type.settings) {
    const std::string fallback = spec.fallback == kRequired   ? "required"
                                 : spec.fallback == kOptional ? ""
                                                              : "`" + spec.fallback + "`";
    text += fmt::format("| `{}` | {} | {} | {} |\n", spec.name, kindText(spec), fallback, markdown(spec.help, true));
  }
  if (!type.details.empty()) text += "\n" + wrapped("", markdown(type.details), kPageWidth);
  return text + fmt::format("\n```yaml\n{}\n```\n", type.example);
}

}  // namespace

std::vector<std::string> settingWords(const SettingSpec& spec) {
  if (spec.kind == SettingKind::Axis) return {kAxisNames.begin(), kAxisNames.end()};
  if (spec.kind == SettingKind::Border) return {kBorderNames.begin(), kBorderNames.end()};
  return spec.kind == SettingKind::Choice ? spec.choices : std::vector<std::string>{};
}

std::string starList() {
  size_t longest = 0;
  for (const StarType& type : starTypes()) longest = std::max(longest, type.name.size());
  std::string text;
  for (const auto& [family, types] : families()) {
    text += family + "\n";
    for (const StarType* type : types)
      text += wrapped(fmt::format("  {:<{}}  ", type->name, longest), type->summary, kTerminalWidth);
    text += "\n";
  }
  return text + "`mdsdf stars NAME` shows a star's ports and settings.\n";
}

std::string starHelp(const StarType& type) {
  std::string text = wrapped(type.name + ": ", type.summary, kTerminalWidth);
  text += "\nPorts\n" + wrapped("  ", type.ports, kTerminalWidth);
  if (!type.settings.empty()) text += "\nSettings\n";
  for (const SettingSpec& spec : type.settings) {
    const std::string kind = kindText(spec);
    const std::string fallback = spec.fallback == kRequired   ? "required"
                                 : spec.fallback == kOptional ? "optional"
                                                              : "default " + spec.fallback;
    text += wrapped("  " + spec.name + " ", fmt::format("({}{}{})", kind, kind.empty() ? "" : "; ", fallback),
                    kTerminalWidth);
    text += wrapped("      ", spec.help, kTerminalWidth);
  }
  if (!type.details.empty()) text += "\n" + wrapped("", type.details, kTerminalWidth);
  return text + "\nExample\n  " + type.example + "\n";
}

std::string starsMarkdown() {
  std::string index = "\n| Family | Stars |\n|---|---|\n", entries;
  for (const auto& [family, types] : families()) {
    entries += "\n## " + family + "\n";
    std::string links;
    for (const StarType* type : types) {
      links += fmt::format("{}[{}](#{})", links.empty() ? "" : ", ", type->name, lowerCase(type->name));
      entries += markdownEntry(*type);
    }
    index += fmt::format("| {} | {} |\n", family, links);
  }
  return kPageHead + index + entries;
}

}  // namespace mdsdf::report
