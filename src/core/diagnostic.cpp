#include "core/diagnostic.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <numeric>

namespace mdsdf {
namespace {

constexpr size_t kShownColumns = 120, kMostErrors = 50, kMostListedNames = 12, kLongestComparedName = 100;
// Of characters. Among very many long names, a hint is not worth the wait.
constexpr size_t kMostComparedPairs = 5'000'000;

std::string_view lineOf(std::string_view text, int line) {
  for (; line > 1; --line) {
    const size_t end = text.find('\n');
    if (end == std::string_view::npos) return {};
    text.remove_prefix(end + 1);
  }
  return text.substr(0, text.find_first_of("\r\n"));
}

std::string showLine(const Location& where) {
  const std::string_view whole = lineOf(where.source->text, where.line);
  if (whole.empty()) return {};
  const size_t caret = std::min<size_t>(std::max(where.column, 1) - 1, whole.size());
  const size_t start = caret < kShownColumns ? 0 : caret - kShownColumns / 2;
  std::string shown(whole.substr(start, kShownColumns));
  std::ranges::replace_if(shown, [](unsigned char c) { return std::iscntrl(c); }, ' ');
  const auto characters =
      std::count_if(shown.begin(), shown.begin() + (caret - start), [](unsigned char c) { return (c & 0xC0) != 0x80; });
  return fmt::format("\n{:>5} | {}{}\n      | {:>{}}", where.line, shown,
                     start + shown.size() < whole.size() ? "..." : "", '^', characters + 1);
}

// Counts insertions, deletions, changes and swaps of neighbours, ignoring case.
size_t editDistance(std::string_view a, std::string_view b) {
  const auto same = [](unsigned char x, unsigned char y) { return std::tolower(x) == std::tolower(y); };
  std::vector<size_t> older(b.size() + 1), last(b.size() + 1), row(b.size() + 1);
  std::ranges::iota(last, 0);
  for (size_t i = 1; i <= a.size(); ++i) {
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + (same(a[i - 1], b[j - 1]) ? 0 : 1)});
      if (i > 1 && j > 1 && same(a[i - 1], b[j - 2]) && same(a[i - 2], b[j - 1]))
        row[j] = std::min(row[j], older[j - 2] + 1);
    }
    older.swap(last);
    last.swap(row);
  }
  return last[b.size()];
}

std::string renderAll(const std::vector<Diagnostic>& diagnostics) {
  std::string text;
  for (size_t i = 0; i < std::min(diagnostics.size(), kMostErrors); ++i)
    text += (i > 0 ? "\n" : "") + render(diagnostics[i], "error");
  if (diagnostics.size() > kMostErrors) text += fmt::format("\nand {} more errors", diagnostics.size() - kMostErrors);
  return text;
}

}  // namespace

std::string render(const Diagnostic& diagnostic, std::string_view severity) {
  const Location& where = diagnostic.where;
  const bool hasLine = where.source && where.line > 0;
  std::string text = where.source ? where.source->name : "mdsdf";
  if (hasLine) text += fmt::format(":{}:{}", where.line, std::max(where.column, 1));
  text += fmt::format(": {}: {}", severity, diagnostic.message);
  if (hasLine) text += showLine(where);
  for (const std::string& note : diagnostic.notes) text += "\n  " + note;
  return text;
}

Error::Error(std::vector<Diagnostic> diagnostics)
    : diagnostics_(std::move(diagnostics)), text_(renderAll(diagnostics_)) {}

Error::Error(Location where, std::string message, std::vector<std::string> notes)
    : Error(std::vector<Diagnostic>{{std::move(where), std::move(message), std::move(notes)}}) {}

void Error::locate(const Location& where, std::string_view prefix) {
  for (Diagnostic& diagnostic : diagnostics_) {
    if (diagnostic.where.source) continue;
    diagnostic.where = where;
    diagnostic.message.insert(0, prefix);
  }
  text_ = renderAll(diagnostics_);
}

void ErrorList::add(const Error& error) {
  diagnostics_.insert(diagnostics_.end(), error.diagnostics().begin(), error.diagnostics().end());
}

void ErrorList::throwIfAny() const {
  if (!diagnostics_.empty()) throw Error(diagnostics_);
}

std::vector<std::string> suggestName(std::string_view name, const std::vector<std::string>& valid) {
  if (valid.empty()) return {};
  const std::string* nearest = nullptr;
  size_t least = std::string::npos;
  size_t work = 0;
  for (const std::string& candidate : valid) {
    const std::string_view a = name.substr(0, kLongestComparedName),
                           b = std::string_view(candidate).substr(0, kLongestComparedName);
    work += a.size() * b.size();
    if (work > kMostComparedPairs) return {};
    const size_t distance = editDistance(a, b);
    if (distance < least) std::tie(least, nearest) = std::pair(distance, &candidate);
  }
  if (least > std::max<size_t>(name.size() / 3, 1) && valid.size() <= kMostListedNames)
    return {fmt::format("hint: the choices are {}", fmt::join(valid, ", "))};
  return {fmt::format("hint: did you mean '{}'?", *nearest)};
}

std::string bytesText(long long bytes) {
  if (bytes < 1024) return fmt::format("{} B", bytes);
  double size = static_cast<double>(bytes) / 1024;
  const char* prefix = "KMGTPE";
  for (; size >= 1024; size /= 1024) ++prefix;
  return fmt::format("{:.1f} {}iB", size, *prefix);
}

}  // namespace mdsdf
