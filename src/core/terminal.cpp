#include "core/terminal.hpp"

#include <unistd.h>

#include <array>
#include <cctype>
#include <cstdlib>
#include <mutex>
#include <utility>

namespace mdsdf::terminal {
namespace {

constexpr std::string_view kBold = "\033[1m", kRed = "\033[1;31m", kYellow = "\033[1;33m", kGreen = "\033[1;32m",
                           kCyan = "\033[36m", kPlain = "\033[0m";
constexpr const char *kEraseLine = "\r\033[K", *kNoWrap = "\033[?7l", *kWrap = "\033[?7h";

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

std::string styled(std::string_view style, std::string_view text) {
  return std::string(style).append(text).append(kPlain);
}

std::string withoutControls(std::string_view text) {
  std::string safe;
  for (size_t at = 0; at < text.size(); ++at) {
    const auto byte = static_cast<unsigned char>(text[at]);
    const bool isWide = byte == 0xC2 && at + 1 < text.size() && (text[at + 1] & 0xE0) == 0x80;  // U+0080 to U+009F.
    if (isWide) ++at;
    if (isWide || (std::iscntrl(byte) != 0 && byte != '\n' && byte != '\t'))
      safe += "\uFFFD";
    else
      safe += text[at];
  }
  return safe;
}

std::string colourLines(std::FILE* stream, std::string_view given, std::string (*colour)(std::string_view)) {
  std::string plain = withoutControls(given);
  if (!isInteractive(stream) || !environment("NO_COLOR").empty()) return plain;
  std::string_view text = plain;
  std::string coloured;
  for (size_t end = 0; (end = text.find('\n')) != std::string_view::npos; text.remove_prefix(end + 1))
    coloured += colour(text.substr(0, end)) + '\n';
  return coloured + colour(text);
}

std::string diagnosticLine(std::string_view line) {
  constexpr std::string_view kHint = "  hint:", kGutter = "      |";
  if (line.starts_with(kHint)) return styled(kCyan, kHint).append(line.substr(kHint.size()));
  if (line.starts_with(kGutter)) return std::string(kGutter) + styled(kGreen, line.substr(kGutter.size()));
  if (line.starts_with(' ')) return std::string(line);
  for (const auto& [word, style] :
       {std::pair<std::string_view, std::string_view>{" error:", kRed}, {" warning:", kYellow}}) {
    const size_t at = line.find(word);
    if (at == std::string_view::npos) continue;
    return styled(kBold, line.substr(0, at)) + styled(style, word) + styled(kBold, line.substr(at + word.size()));
  }
  return std::string(line);
}

std::string headingLine(std::string_view line) {
  return line.ends_with(':') && !line.starts_with(' ') ? styled(kBold, line) : std::string(line);
}

struct StatusLine {
  std::mutex lock;
  std::array<std::string, 2> parts;
  bool isShown = false;
};

StatusLine& statusLine() {
  static StatusLine line;
  return line;
}

}  // namespace

bool isInteractive(std::FILE* stream) { return isatty(fileno(stream)) != 0 && environment("TERM") != "dumb"; }

std::string colourDiagnostics(std::string_view text) { return colourLines(stderr, text, diagnosticLine); }
std::string colourHeadings(std::string_view text) { return colourLines(stdout, text, headingLine); }

void showStatus(Status part, std::string_view text) {
  StatusLine& line = statusLine();
  const std::scoped_lock lock(line.lock);
  line.parts[static_cast<size_t>(part)] = withoutControls(text);
  const auto& [first, second] = line.parts;
  const std::string whole = first + (first.empty() || second.empty() ? "" : "  ") + second;
  // A line that wrapped could not be erased.
  if (!whole.empty())
    std::fprintf(stderr, "%s%s%s%s", kEraseLine, kNoWrap, whole.c_str(), kWrap);
  else if (line.isShown)
    std::fputs(kEraseLine, stderr);
  line.isShown = !whole.empty();
}

void writeAboveStatus(std::FILE* stream, std::string_view text) {
  StatusLine& line = statusLine();
  const std::scoped_lock lock(line.lock);
  if (line.isShown && isInteractive(stream)) {
    std::fputs(kEraseLine, stderr);
    line.isShown = false;
  }
  std::fputs(withoutControls(text).c_str(), stream);
  std::fflush(stream);
}

}  // namespace mdsdf::terminal
