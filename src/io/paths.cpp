#include "io/paths.hpp"

#include <glob.h>

#include <algorithm>
#include <cstring>

#include "core/diagnostic.hpp"

namespace mdsdf::io {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view kDigits = "0123456789";

// Sorts as people do: letters without their case, and each run of digits by its length, then its digits.
std::string naturalKey(std::string_view name) {
  std::string key;
  while (!name.empty()) {
    std::string_view digits = name.substr(0, name.find_first_not_of(kDigits));
    if (digits.empty()) key += static_cast<char>(std::tolower(static_cast<unsigned char>(name[0])));
    name.remove_prefix(std::max<size_t>(digits.size(), 1));
    if (digits.empty()) continue;
    digits.remove_prefix(std::min(digits.find_first_not_of('0'), digits.size()));
    key += fmt::format("{:03}{}", digits.size(), digits);
  }
  return key;
}

std::string escapeGlob(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (std::strchr("*?[\\", c)) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

}  // namespace

fs::path realPath(const fs::path& path) {
  std::error_code error;
  fs::path real = fs::absolute(path.empty() ? "." : path, error);
  // The first pass drops "missing/..", which can bring a link to light that it did not follow.
  for (int pass = 0; pass < 2 && !error; ++pass) real = fs::weakly_canonical(real, error);
  if (error) throw Error(fmt::format("cannot use the path '{}': {}", path.string(), error.message()));
  return real;
}

bool liesWithin(const fs::path& path, const fs::path& folder) {
  const fs::path relative = path.lexically_relative(folder);
  return !relative.empty() && *relative.begin() != "..";
}

bool isGlob(const fs::path& folder, const std::string& pattern) {
  std::error_code ignored;
  return pattern.find_first_of("*?[") != std::string::npos && !fs::exists(folder / pattern, ignored);
}

std::vector<fs::path> expandGlob(const fs::path& folder, const std::string& pattern) {
  // Leading folders that exist are meant literally, such as "take [2]" in "take [2]/*.png".
  fs::path literal = folder / pattern, rest;
  std::error_code ignored;
  do {
    rest = rest.empty() ? literal.filename() : literal.filename() / rest;
    literal = literal.parent_path();
  } while (literal.has_relative_path() && !fs::is_directory(literal, ignored));

  glob_t found{};
  glob((escapeGlob(literal.string()) / rest).c_str(), GLOB_NOSORT | GLOB_MARK, nullptr, &found);
  std::vector<std::pair<std::string, std::string>> keyed;
  for (size_t i = 0; i < found.gl_pathc; ++i) {
    const std::string_view name = found.gl_pathv[i];
    if (!name.ends_with('/')) keyed.emplace_back(naturalKey(name), name);
  }
  globfree(&found);

  std::ranges::sort(keyed);
  std::vector<fs::path> paths;
  paths.reserve(keyed.size());
  for (const auto& [key, name] : keyed) paths.emplace_back(name);
  return paths;
}

NumberedPath::NumberedPath(std::string_view pattern) {
  constexpr size_t kMostWidthDigits = 3;
  for (size_t i = 0; i < pattern.size(); ++i) {
    const size_t end = pattern[i] == '%' ? pattern.find_first_not_of(kDigits, i + 1) : std::string_view::npos;
    if (end != std::string_view::npos && pattern[end] == 'd' && end - i - 1 <= kMostWidthDigits) {
      widths_.push_back(std::stoi("0" + std::string(pattern.substr(i + 1, end - i - 1))));
      texts_.emplace_back();
      i = end;
    } else {
      texts_.back() += pattern[i];
      if (pattern.substr(i).starts_with("%%")) ++i;
    }
  }
}

fs::path NumberedPath::with(std::int64_t number) const {
  std::string text = texts_[0];
  for (size_t i = 0; i < widths_.size(); ++i)
    text += fmt::format("{:0{}}{}", number, std::max(widths_[i], 1), texts_[i + 1]);
  return text;
}

}  // namespace mdsdf::io
