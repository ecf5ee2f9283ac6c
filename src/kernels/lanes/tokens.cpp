#include "kernels/lanes/tokens.hpp"

namespace mdsdf::kernels::lanes {
namespace {

using enum Primitive;

int bitsOf(Type type) {
  return type.isFixed() ? type.integerBits + type.fractionBits : 8 * static_cast<int>(type.bytes());
}

Value scaled(Code& code, Value value, int exponent) {
  return code.apply(Multiply, value, code.constant(code.typeOf(value), std::ldexp(1.0, exponent)));
}

Value shiftRight(Code& code, Value value, int bits) {
  return bits == 0 ? value : code.apply(ShiftRight, value, code.integer(bits));
}

Converted quantizeFloating(Code& code, Value value, bool isWhole, Type to, Rounding rounding, Overflow overflow) {
  const bool wide = laneFor(to) == kInt64;
  const Scalar lane = wide ? Scalar::Float64 : wider(code.typeOf(value), laneFor(to));
  Value count = scaled(code, code.convert(value, lane), to.fractionBits);
  if (!isWhole) count = code.apply(rounding == Rounding::Nearest ? Round : Floor, count);
  if (overflow == Overflow::Wrap) {
    const Value turns = code.apply(to == kUInt8 ? Floor : Round, scaled(code, count, -bitsOf(to)));
    count = code.apply(Subtract, count, scaled(code, turns, bitsOf(to)));
  }
  const auto [least, most] = countsOf(to);
  const auto lo = static_cast<double>(least), hi = static_cast<double>(most);
  Converted result;
  // In a wide type `hi` has been rounded up, past the greatest count.
  if (overflow == Overflow::Fail)
    result.misfit =
        code.apply(Outside, count, code.constant(lane, lo), code.constant(lane, wide ? std::nextafter(hi, 0) : hi));
  else
    count = code.apply(Saturate, count, code.constant(lane, lo), code.constant(lane, hi));
  result.parts.re =
      wide ? code.apply(Min, code.convert(count, kInt64), code.integer(most)) : scaled(code, count, -to.fractionBits);
  return result;
}

// Turns a count in int64 lanes into one that has `shift` more fraction bits.
Converted quantizeCount(Code& code, Value count, int shift, Type to, Rounding rounding, Overflow overflow) {
  if (shift < 0 && rounding == Rounding::Floor) count = shiftRight(code, count, -shift);
  if (shift < 0 && rounding == Rounding::Nearest) {
    const Value halves = shiftRight(code, count, -shift - 1);
    count = code.apply(Subtract, halves, shiftRight(code, halves, 1));
  }
  shift = std::max(shift, 0);
  const auto [least, most] = countsOf(to);
  const Value lo = code.integer(least >> shift), hi = code.integer(most >> shift);
  Converted result;
  Value fitted = shiftLeft(code, count, shift);
  if (overflow == Overflow::Fail) {
    result.misfit = code.apply(Outside, count, lo, hi);
  } else if (overflow == Overflow::Saturate) {
    fitted = code.apply(Select, code.apply(Less, hi, count), code.integer(most),
                        shiftLeft(code, code.apply(Max, count, lo), shift));
  } else if (const int bits = bitsOf(to); to == kUInt8) {
    fitted = code.apply(Subtract, fitted, shiftLeft(code, shiftRight(code, fitted, bits), bits));
  } else {
    fitted = shiftRight(code, shiftLeft(code, fitted, 64 - bits), 64 - bits);
  }
  result.parts.re = toLane(code, fitted, laneFor(to), to.fractionBits);
  return result;
}

}  // namespace

std::pair<int64_t, int64_t> countsOf(Type type) {
  if (type == kUInt8) return {0, 255};
  const auto least = static_cast<int64_t>(~std::uint64_t{0} << (bitsOf(type) - 1));
  return {least, ~least};
}

Scalar laneForCounts(double size) {
  return size <= 0x1p24 ? Scalar::Float32 : size <= 0x1p53 ? Scalar::Float64 : kInt64;
}

Scalar laneFor(Type type) {
  return type.isFloating() ? realOf(type).scalar : laneForCounts(std::ldexp(1.0, bitsOf(type) - 1));
}

Scalar wider(Scalar a, Scalar b) { return a == kInt64 || b == kInt64 ? kInt64 : std::max(a, b); }

Parts loadToken(Code& code, Type type) {
  const Value stored = code.input(type.scalar);
  if (type.isComplex()) return {code.apply(Real, stored), code.apply(Imag, stored)};
  return {
      toLane(code, stored, type.isFixed() ? wider(laneFor(type), Scalar::Float64) : laneFor(type), type.fractionBits)};
}

void storeToken(Code& code, Parts parts, Type type) {
  if (!type.isComplex()) return code.output(toLane(code, parts.re, type.scalar, type.fractionBits));
  const Scalar lane = realOf(type).scalar;
  code.output(code.apply(Complex, code.convert(parts.re, lane),
                         parts.im == kNone ? code.constant(lane, 0) : code.convert(parts.im, lane)));
}

Value toLane(Code& code, Value value, Scalar lane, int fractionBits) {
  if (code.typeOf(value) == lane) return value;
  if (code.typeOf(value) == kInt64) value = scaled(code, code.convert(value, Scalar::Float64), -fractionBits);
  return code.convert(lane == kInt64 ? scaled(code, value, fractionBits) : value, lane);
}

Value shiftLeft(Code& code, Value value, int bits) {
  return code.apply(Multiply, value, code.integer(static_cast<int64_t>(std::uint64_t{1} << bits)));
}

Converted convertToken(Code& code, Parts parts, Type from, Type to, Rounding rounding, Overflow overflow) {
  if (to.isFloating()) {
    Value re = toLane(code, parts.re, laneFor(to), from.fractionBits);
    // Exact tokens have no negative zero, though their lanes may; adding zero clears it.
    const bool fresh = code.is(parts.re, Convert) && code.is(code[parts.re].args[0], Input);
    const bool truth = code[parts.re].operation.primitive >= Less && code[parts.re].operation.primitive <= NotEqual;
    if (!from.isFloating() && !fresh && !truth) re = code.apply(Add, re, code.constant(laneFor(to), 0));
    return {{re, to.isComplex() && parts.im != kNone ? code.convert(parts.im, laneFor(to)) : kNone}};
  }
  if (code.typeOf(parts.re) == kInt64)
    return quantizeCount(code, parts.re, to.fractionBits - from.fractionBits, to, rounding, overflow);
  const bool isWhole = !from.isFloating() && to.fractionBits >= from.fractionBits;
  return quantizeFloating(code, parts.re, isWhole, to, rounding, overflow);
}

}  // namespace mdsdf::kernels::lanes
