// What a window sees outside its reader's space.
#pragma once

#include <optional>

#include "core/index.hpp"

namespace mdsdf {

enum class Border { Zero, Nearest, Reflect, Mirror, Wrap };
inline constexpr std::array<std::string_view, 5> kBorderNames{"zero", "nearest", "reflect", "mirror", "wrap"};

/// The position in [0, extent) whose token stands at `position`; none where that token is a zero.
constexpr std::optional<int64_t> applyBorder(Border border, int64_t position, int64_t extent) {
  if (position >= 0 && position < extent) return position;
  switch (border) {
    case Border::Zero: return std::nullopt;
    case Border::Nearest: return position < 0 ? 0 : extent - 1;
    case Border::Wrap: return floorMod(position, extent);
    case Border::Reflect: {
      const int64_t phase = floorMod(position, 2 * extent);
      return std::min(phase, 2 * extent - 1 - phase);
    }
    case Border::Mirror: {
      const int64_t phase = floorMod(position, std::max<int64_t>(2 * extent - 2, 1));
      return std::min(phase, 2 * extent - 2 - phase);
    }
  }
  return std::nullopt;
}

}  // namespace mdsdf
