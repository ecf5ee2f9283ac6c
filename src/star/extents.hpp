// `rows(star)`, `cols(star)` and `planes(star)` within arithmetic.
#pragma once

#include <optional>
#include <string_view>

#include "core/index.hpp"
#include "star/words.hpp"

namespace mdsdf {

struct ExtentCall {
  Axis axis;
  size_t begin, argument;  ///< Where its name starts, and what follows its parenthesis.
};

/// The first call in `text` that starts at or after `from`.
inline std::optional<ExtentCall> findExtentCall(std::string_view text, size_t from = 0) {
  for (size_t begin = from, end = from; begin < text.size(); begin = std::max(end, begin + 1)) {
    for (end = begin; end < text.size() && isNameCharacter(text[end]);) ++end;
    const std::string_view word = text.substr(begin, end - begin);
    for (const Axis axis : {Row, Col, Plane}) {
      if (!word.ends_with('s') || word.substr(0, word.size() - 1) != kAxisNames[axis]) continue;
      const size_t open = text.find_first_not_of(kBlanks, end);
      if (open != std::string_view::npos && text[open] == '(') return ExtentCall{axis, begin, open + 1};
    }
  }
  return std::nullopt;
}

}  // namespace mdsdf
