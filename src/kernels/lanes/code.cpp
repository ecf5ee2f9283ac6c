#include "kernels/lanes/code.hpp"

#include <bit>

namespace mdsdf::kernels::lanes {

using enum Primitive;

Value Code::add(const Instruction& instruction) {
  const auto [entry, isNew] = known_.emplace(instruction, instructions_.size());
  if (isNew) instructions_.push_back(instruction);
  return entry->second;
}

Value Code::input(Scalar type) {
  inputs_.push_back(type);
  return add({.operation = {Input, type, type}, .immediate = std::ssize(inputs_) - 1});
}

Value Code::position(Axis axis) {
  return add({.operation = {Position, Scalar::Float64, Scalar::Float64}, .immediate = axis});
}

Value Code::constant(Scalar type, double value) {
  if (type == kInt64) return integer(static_cast<int64_t>(value));
  if (type == Scalar::Float32) value = static_cast<float>(value);
  return add({.operation = {Constant, type, type}, .immediate = std::bit_cast<int64_t>(value)});
}

Value Code::integer(int64_t value) { return add({.operation = {Constant, kInt64, kInt64}, .immediate = value}); }

double Code::numberOf(Value value) const { return std::bit_cast<double>(instructions_[value].immediate); }

Value Code::apply(Primitive primitive, Value a, Value b, Value c) {
  if (const Value shorter = simplified(primitive, a, b); shorter != kNone) return shorter;
  if ((primitive == Add || primitive == Multiply) && b < a) std::swap(a, b);
  const Type from{typeOf(a)};
  const Type to = primitive == Complex ? complexOf(from) : from.isComplex() ? realOf(from) : from;
  return add({{primitive, from.scalar, to.scalar}, {a, b, c, kNone}});
}

Value Code::simplified(Primitive primitive, Value a, Value b) {
  const Scalar type = typeOf(a);
  switch (primitive) {
    case Multiply: return b == constant(type, 1) ? a : a == constant(type, 1) ? b : kNone;
    case Divide: {
      int exponent = 0;
      const bool byPowerOfTwo = is(b, Constant) && std::abs(std::frexp(numberOf(b), &exponent)) == 0.5;
      return byPowerOfTwo && std::abs(exponent) < 100 ? apply(Multiply, a, constant(type, 1 / numberOf(b))) : kNone;
    }
    case Hypot: {
      const bool ofOneNumber = b != kNone && is(a, Real) && is(b, Imag) && (*this)[a].args == (*this)[b].args;
      return ofOneNumber ? apply(Hypot, (*this)[a].args[0]) : kNone;
    }
    case Log10: return is(a, Hypot) ? apply(Log10Hypot, (*this)[a].args[0], (*this)[a].args[1]) : kNone;
    case Less:
    case LessEqual: return compareSquares(primitive, a, b);
    default: return kNone;
  }
}

// Square roots are rounded monotonically, so comparing a hypot with a number needs none, and gives the same answer.
Value Code::compareSquares(Primitive comparison, Value a, Value b) {
  const bool hypotFirst = is(a, Hypot);
  const Value hypot = hypotFirst ? a : b, level = hypotFirst ? b : a;
  const Value x = (*this)[hypot].args[0], y = (*this)[hypot].args[1];
  if (!is(hypot, Hypot) || y == kNone || !is(level, Constant) ||
      !(numberOf(level) > 0x1p-40 && numberOf(level) < 0x1p40))
    return kNone;
  // The last square, going up or down, whose root is the level.
  const bool upward = hypotFirst == (comparison == LessEqual);
  const auto lastSquare = [&]<typename T>(T root) -> double {
    T square = root * root;
    while (std::sqrt(std::nextafter(square, upward ? 2 * square : 0)) == root)
      square = std::nextafter(square, upward ? 2 * square : 0);
    return square;
  };
  const Scalar type = typeOf(level);
  const Value limit = constant(
      type, type == Scalar::Float32 ? lastSquare(static_cast<float>(numberOf(level))) : lastSquare(numberOf(level)));
  const Value xx = apply(Multiply, x, x), yy = apply(Multiply, y, y), sum = apply(Add, xx, yy);
  return hypotFirst ? apply(comparison, sum, limit) : apply(comparison, limit, sum);
}

Value Code::convert(Value value, Scalar to) {
  const Scalar from = typeOf(value);
  if (from == to) return value;
  const bool floats = Type{from}.isFloating() && Type{to}.isFloating();
  if (floats && is(value, Constant)) return constant(to, numberOf(value));
  if (floats && is(value, Convert)) {
    // Skip a conversion that lost nothing.
    const Value origin = (*this)[value].args[0];
    if (bytesOf(typeOf(origin)) < bytesOf(from)) return convert(origin, to);
  }
  if ((from == kInt64) != (to == kInt64) && from != Scalar::Float64 && to != Scalar::Float64)
    return convert(convert(value, Scalar::Float64), to);
  return add({{Convert, from, to}, {value, kNone, kNone, kNone}});
}

void Code::check(Value flag, Diagnostic fault) {
  const Scalar type = typeOf(flag);
  const Value zero = constant(type, 0);
  add({{Check, type, type},
       is(flag, Outside) ? (*this)[flag].args : std::array{flag, zero, zero, kNone},
       std::ssize(faults_)});
  faults_.push_back(std::move(fault));
}

}  // namespace mdsdf::kernels::lanes
