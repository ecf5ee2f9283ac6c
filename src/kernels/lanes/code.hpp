// Straight-line arithmetic on lanes, in which each value is computed once.
#pragma once

#include <map>
#include <vector>

#include "core/diagnostic.hpp"
#include "kernels/lanes/step.hpp"

namespace mdsdf::kernels::lanes {

/// An index into `Code::instructions`.
using Value = int;
inline constexpr Value kNone = -1;

struct Instruction {
  Operation operation;
  std::array<Value, 4> args{kNone, kNone, kNone, kNone};
  int64_t immediate = 0;  ///< An input's index, a position's axis, a check's fault, or a constant as int64 or double.
  friend auto operator<=>(const Instruction&, const Instruction&) = default;  // NOLINT(modernize-use-nullptr)
};

class Code {
 public:
  Value input(Scalar type);
  /// In float64.
  Value position(Axis axis);
  Value constant(Scalar type, double value);
  Value integer(int64_t value);
  /// The operands have one type.
  Value apply(Primitive primitive, Value a, Value b = kNone, Value c = kNone);
  /// A value that is converted to an integer must be whole and fit it.
  Value convert(Value value, Scalar to);
  void output(Value value) { outputs_.push_back(value); }
  /// Fails the run where `flag` is not zero.
  void check(Value flag, Diagnostic fault);

  const Instruction& operator[](Value value) const { return instructions_[value]; }
  Scalar typeOf(Value value) const { return instructions_[value].operation.to; }
  bool is(Value value, Primitive primitive) const { return instructions_[value].operation.primitive == primitive; }
  /// The value of a floating constant.
  double numberOf(Value value) const;

  const std::vector<Instruction>& instructions() const { return instructions_; }
  const std::vector<Scalar>& inputs() const { return inputs_; }
  const std::vector<Value>& outputs() const { return outputs_; }
  const std::vector<Diagnostic>& faults() const { return faults_; }

 private:
  Value add(const Instruction& instruction);
  /// A cheaper way to the same value, or kNone.
  Value simplified(Primitive primitive, Value a, Value b);
  Value compareSquares(Primitive comparison, Value a, Value b);

  std::vector<Instruction> instructions_;
  std::map<Instruction, Value> known_;
  std::vector<Scalar> inputs_;
  std::vector<Value> outputs_;
  std::vector<Diagnostic> faults_;
};

}  // namespace mdsdf::kernels::lanes
