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
  const Scalar from = typeOf(a);
  if (primitive == Multiply || primitive == Divide) {
    const Value one = constant(from, 1);
    if (b == one) return a;
    if (a == one && primitive == Multiply) return b;
  }
  int exponent = 0;
  if (primitive == Divide && is(b, Constant) && std::abs(std::frexp(numberOf(b), &exponent)) == 0.5 &&
      std::abs(exponent) < 100)
    return apply(Multiply, a, constant(from, 1 / numberOf(b)));
  if (primitive == Log10 && is(a, Hypot)) return apply(Log10Hypot, (*this)[a].args[0], (*this)[a].args[1]);
  if ((primitive == Add || primitive == Multiply) && b < a) std::swap(a, b);

  Scalar to = from;
  if (primitive == Complex) to = complexOf(Type{from}).scalar;
  if (primitive == Real || primitive == Imag) to = realOf(Type{from}).scalar;
  return add({{primitive, from, to}, {a, b, c, kNone}});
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
  add({{Check, typeOf(flag), typeOf(flag)}, {flag, kNone, kNone, kNone}, std::ssize(faults_)});
  faults_.push_back(std::move(fault));
}

}  // namespace mdsdf::kernels::lanes
