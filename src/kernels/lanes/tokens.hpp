// How tokens of each type stand in lanes.
//
// Floating lanes hold integers and fixed point exactly, by value, wherever their mantissa is long enough, so that one
// set of steps serves every type. Wider fixed point stands in int64 lanes as its count of steps.
#pragma once

#include "kernels/convert.hpp"
#include "kernels/lanes/code.hpp"

namespace mdsdf::kernels::lanes {

struct Parts {
  Value re = kNone, im = kNone;  ///< No imaginary part means zero.
};

/// The least and greatest count of steps that an integer or fixed-point type holds.
std::pair<int64_t, int64_t> countsOf(Type type);

/// The narrowest lane that holds every whole number up to this size.
Scalar laneForCounts(double size);
/// The narrowest lane that holds a part of every token of `type`.
Scalar laneFor(Type type);
/// The lane that holds more whole numbers.
Scalar wider(Scalar a, Scalar b);

/// A new input.
Parts loadToken(Code& code, Type type);
/// A new output. The parts must hold a token of `type`.
void storeToken(Code& code, Parts parts, Type type);

/// `value` in another lane. Where either is int64, it counts steps of 2^-fractionBits.
Value toLane(Code& code, Value value, Scalar lane, int fractionBits);
/// An int64 value times 2^bits.
Value shiftLeft(Code& code, Value value, int bits);

struct Converted {
  Parts parts;
  Value misfit = kNone;  ///< Under Overflow::Fail, 1 where the token does not fit.
};
Converted convertToken(Code& code, Parts parts, Type from, Type to, Rounding rounding, Overflow overflow);

}  // namespace mdsdf::kernels::lanes
