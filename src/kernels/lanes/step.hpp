// The steps that pointwise arithmetic is made of. Each is one vector loop over arrays of lanes.
#pragma once

#include <cmath>

#include "core/index.hpp"
#include "core/type.hpp"

namespace mdsdf::kernels::lanes {

/// Steps run on a multiple of this many lanes.
inline constexpr int64_t kLaneGroup = 16;

/// Arithmetic is done in float32, float64 and int64 lanes. int64 wraps round.
inline constexpr Scalar kInt64 = Scalar::Fixed;

// clang-format off
enum class Primitive : std::uint8_t {
  Input, Position, Constant,
  Convert,  // Between a floating lane and an integer or the other precision; int64 pairs with float64 only.
  Real, Imag, Complex,  // Hypot and Log10Hypot also take one complex operand.
  Check,  // Reports a lane that lies outside two constants.
  Copy, Negate, Abs, Add, Subtract, Multiply, Min, Max, Less, LessEqual, Equal, NotEqual, Select,
  Saturate,  // Clamps its first operand between the other two; NaN becomes 0.
  Outside,   // Whether Saturate would change it.
  // int64 only. Scramble is SplitMix64's bijection.
  ShiftRight, Scramble,
  // Floating lanes only.
  Divide, Modulo, Floor, Ceil, Round, Sqrt, Hypot, Log10Hypot,
  Exp, Log, Log2, Log10, Sin, Cos, Tan, Asin, Acos, Atan, Sinh, Cosh, Tanh, Power, Atan2,
};
// clang-format on

constexpr bool isArithmetic(Primitive p) { return p >= Primitive::Add && p <= Primitive::Multiply; }
constexpr int64_t bytesOf(Scalar scalar) { return Type{scalar}.bytes(); }

struct Operation {
  Primitive primitive = Primitive::Copy;
  Scalar from = Scalar::Float32, to = Scalar::Float32;
  /// A step may compute an operand on the way, from two others: see `absorbs`.
  Primitive left = Primitive::Copy, right = Primitive::Copy;
  friend auto operator<=>(const Operation&, const Operation&) = default;  // NOLINT(modernize-use-nullptr)
};

/// Whether a step can compute its operand number `side` in passing.
constexpr bool absorbs(const Operation& outer, int side, Primitive inner) {
  using enum Primitive;
  if (outer.from == kInt64) return false;
  if (isArithmetic(outer.primitive)) return isArithmetic(inner);
  if (side > 0) return false;
  if (outer.primitive == Max) return inner == Multiply;
  return outer.primitive == Convert && outer.to == Scalar::UInt8 && (inner == Less || inner == LessEqual);
}

/// Lane i lies at `bases[base] + offset`, plus `i & mask` lanes.
struct Operand {
  int base = -1;
  int mask = -1;  ///< 0 where all lanes are alike, and a cache line of them is stored.
  int64_t offset = 0;
  friend bool operator==(const Operand&, const Operand&) = default;
};

/// What a Check writes to.
struct Status {
  int64_t first = 0, last = 0;  ///< Only lanes in [first, last) count.
  int fault = -1;               ///< Of the first Check that failed.
  int64_t lane = 0;
};

struct Step;
using StepKernel = void (*)(const Step& step, std::byte* const* bases, int64_t count);

struct Step {
  StepKernel run = nullptr;
  Operand out;
  std::array<Operand, 4> in;
  Operation operation;
  int fault = 0;  ///< A Check's.
};

StepKernel kernelFor(const Operation& operation);

/// Writes `first`, `first + step`, ... to `count` lanes, rounded up to a group.
void fillRamp(double* lanes, double first, double step, int64_t count);

/// The remainder that has the divisor's sign, as in Python.
template <typename T>
T modulo(T a, T b) {
  const T rest = std::fmod(a, b);
  return rest == 0 ? 0 : (rest < 0) != (b < 0) ? rest + b : rest;
}

}  // namespace mdsdf::kernels::lanes
