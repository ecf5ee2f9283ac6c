// One value's way into an integer or fixed-point type, exact for all 64 bits.
#pragma once

#include <cmath>
#include <optional>

#include "kernels/convert.hpp"

namespace mdsdf::kernels {

__extension__ using Int128 = __int128;

/// The counts of steps that an integer or fixed-point type holds.
struct Counts {
  int64_t least, most;

  explicit Counts(Type type) {
    const int bits = type.isFixed() ? type.integerBits + type.fractionBits : 8 * static_cast<int>(type.bytes());
    least = type == kUInt8 ? 0 : static_cast<int64_t>(~std::uint64_t{0} << (bits - 1));
    most = type == kUInt8 ? 255 : ~least;
  }

  std::optional<int64_t> fit(Int128 count, Overflow overflow) const {
    if (count >= least && count <= most) return count;
    if (overflow == Overflow::Fail) return std::nullopt;
    if (overflow == Overflow::Saturate) return count < least ? least : most;
    return least + ((count - least) & (Int128{most} - least));
  }
};

/// `count` * 2^`shift`, where `shift` lies within [-63, 63].
inline Int128 rescale(int64_t count, int shift, Rounding rounding) {
  if (shift >= 0) return count * (Int128{1} << shift);
  return (count + (rounding == Rounding::Nearest ? Int128{1} << (-shift - 1) : 0)) >> -shift;
}

/// A value that is counted in steps already. NaN becomes 0, as infinities do when they wrap.
inline std::optional<int64_t> quantize(double steps, const Counts& counts, Rounding rounding, Overflow overflow) {
  constexpr double kHuge = 0x1p120;  // From here on, the low 64 bits are zero.
  if (std::isnan(steps)) return overflow == Overflow::Fail ? std::nullopt : std::optional<int64_t>(0);
  const double whole = std::floor(std::clamp(steps, -kHuge, kHuge));
  const bool up = rounding == Rounding::Nearest && std::abs(steps) < kHuge && steps >= whole + 0.5 && steps != whole;
  return counts.fit(static_cast<Int128>(whole) + (up ? 1 : 0), overflow);
}

}  // namespace mdsdf::kernels
