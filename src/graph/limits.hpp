// How large a graph may be. docs/limits.md states each limit.
#pragma once

#include <cstdint>

#include "core/value.hpp"

namespace mdsdf {

inline constexpr std::int64_t kMaxYamlBytes = 4 << 20, kMaxXmlBytes = 32 << 20;
/// Of lists and maps, and of galaxies.
inline constexpr int kMaxNesting = 100;
/// After galaxies are expanded; each use of a galaxy counts as a star.
inline constexpr std::int64_t kMaxStars = 100'000, kMaxArcs = 500'000;
/// Of a star's own name, without those of the galaxies around it.
inline constexpr size_t kMaxNameBytes = 256;
/// After aliases, params and galaxies are expanded.
inline constexpr std::int64_t kMaxValues = 2'000'000, kMaxTextBytes = 64 << 20;

/// An error after which loading stops at once, since going on would only meet it again.
class LimitError : public Error {
 public:
  using Error::Error;
};

/// Counts what expansion makes, before it is made.
class Budget {
 public:
  void spend(std::int64_t values, std::int64_t textBytes, const Location& where) {
    values_ += values;
    textBytes_ += textBytes;
    if (values_ > kMaxValues) refuse(where, fmt::format("{} values", kMaxValues));
    if (textBytes_ > kMaxTextBytes) refuse(where, bytesText(kMaxTextBytes) + " of text");
  }

  /// Pays for a copy of `value` that will lie `depth` lists or maps deep.
  void spendOnCopy(const Value& value, int depth, const Location& where) {
    checkDepth(depth, where);
    spend(1, value.arithmetic.size(), where);
    for (const Value& key : value.keys) spend(1, key.text.size(), where);
    for (const Value& item : value.items) spendOnCopy(item, depth + 1, where);
  }

  static void checkDepth(size_t depth, const Location& where) {
    if (depth > kMaxNesting)
      throw LimitError(where, fmt::format("lists and maps nest past the limit of {} levels", kMaxNesting));
  }

 private:
  [[noreturn]] static void refuse(const Location& where, std::string_view limit) {
    throw LimitError(
        where,
        fmt::format("the file, with what aliases, params and galaxies copy, expands past the limit of {}", limit),
        {"hint: a large matrix belongs in an array file"});
  }

  std::int64_t values_ = 0, textBytes_ = 0;
};

}  // namespace mdsdf
