// Small helpers for the words that users type.
#pragma once

#include <algorithm>
#include <array>
#include <cctype>
#include <string>
#include <string_view>

#include "core/type.hpp"

namespace mdsdf {

/// The token types whose names are plain words: all but fixed point.
inline constexpr std::array kPlainTypes{kUInt8, kInt8, kInt16, kInt32, kFloat32, kFloat64, kComplex64, kComplex128};

inline constexpr std::string_view kBlanks = " \t\r\n";

inline bool isNameCharacter(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

inline std::string lowerCase(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return lower;
}

inline bool sameWord(std::string_view a, std::string_view b) {
  return a.size() == b.size() && lowerCase(a) == lowerCase(b);
}

inline std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

/// A user's text as one short line of a message.
inline std::string excerpt(std::string_view text) {
  size_t length = std::min<size_t>(text.size(), 80);
  while (length > 0 && length < text.size() && (text[length] & 0xC0) == 0x80) --length;  // Not within a character.
  std::string shown(text.substr(0, length));
  for (char& c : shown)
    if (std::iscntrl(static_cast<unsigned char>(c)) != 0) c = ' ';
  return length < text.size() ? shown + "..." : shown;
}

}  // namespace mdsdf
