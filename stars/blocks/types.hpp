// Rules on token types that the stars which compare or add up tokens share.
#pragma once

#include <bit>

#include "core/diagnostic.hpp"
#include "core/type.hpp"

namespace mdsdf {

inline void requireReal(Type type) {
  if (type.isComplex())
    throw Error({}, fmt::format("{} tokens have no order", toText(type)),
                {"hint: take abs(z) or real(z) with an Expr first"});
}

/// The fixed-point type that holds any sum of `count` values with these bits.
inline Type fixedSum(int integerBits, int fractionBits, std::uint64_t count) {
  const Type type = fixedType(integerBits + std::bit_width(count - 1), fractionBits);
  if (type.integerBits + type.fractionBits > kMaxFixedBits)
    throw Error({},
                fmt::format("the exact result would be {}, which has more than {} bits", toText(type), kMaxFixedBits),
                {"hint: Cast the input to fewer bits"});
  return type;
}

}  // namespace mdsdf
