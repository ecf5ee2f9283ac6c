// Token types.
#pragma once

#include <complex>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace mdsdf {

using Complex64 = std::complex<float>;
using Complex128 = std::complex<double>;

/// How a token is stored. A fixed-point token is an int64 that counts steps of 2^-fractionBits.
enum class Scalar : std::uint8_t { UInt8, Int8, Int16, Int32, Fixed, Float32, Float64, Complex64, Complex128 };

struct Type {
  Scalar scalar = Scalar::Float32;
  int integerBits = 0, fractionBits = 0;  ///< Fixed point only; the sign is an integer bit.

  constexpr bool isInteger() const { return scalar <= Scalar::Int32; }
  constexpr bool isFixed() const { return scalar == Scalar::Fixed; }
  constexpr bool isFloating() const { return scalar >= Scalar::Float32; }  ///< Real or complex.
  constexpr bool isComplex() const { return scalar >= Scalar::Complex64; }
  constexpr bool isDouble() const { return scalar == Scalar::Float64 || scalar == Scalar::Complex128; }
  constexpr std::int64_t bytes() const {
    constexpr std::int64_t kBytes[] = {1, 1, 2, 4, 8, 4, 8, 8, 16};
    return kBytes[static_cast<int>(scalar)];
  }
  friend constexpr bool operator==(const Type&, const Type&) = default;
};

inline constexpr Type kUInt8{Scalar::UInt8}, kInt8{Scalar::Int8}, kInt16{Scalar::Int16}, kInt32{Scalar::Int32},
    kFloat32{Scalar::Float32}, kFloat64{Scalar::Float64}, kComplex64{Scalar::Complex64},
    kComplex128{Scalar::Complex128};
inline constexpr int kMaxFixedBits = 64;

constexpr Type fixedType(int integerBits, int fractionBits) { return {Scalar::Fixed, integerBits, fractionBits}; }
/// The real type of `type`'s precision: float32, unless `type` is double.
constexpr Type realOf(Type type) { return type.isDouble() ? kFloat64 : kFloat32; }
constexpr Type complexOf(Type type) { return type.isDouble() ? kComplex128 : kComplex64; }
/// `type` if it is floating, or else float32.
constexpr Type floatingOf(Type type) { return type.isFloating() ? type : kFloat32; }
/// The least fixed-point type that holds every token of an integer or fixed-point type.
Type fixedOf(Type type);

/// The type that mixed inputs take: the widest kind and the widest floating precision.
Type promote(Type a, Type b);

std::string toText(Type type);
std::optional<Type> parseType(std::string_view name);

/// Returns `visit(T{})` for the C++ type T that stores `type`.
template <typename Visit>
decltype(auto) visitType(Type type, Visit&& visit) {
  switch (type.scalar) {
    case Scalar::UInt8: return visit(std::uint8_t{});
    case Scalar::Int8: return visit(std::int8_t{});
    case Scalar::Int16: return visit(std::int16_t{});
    case Scalar::Int32: return visit(std::int32_t{});
    case Scalar::Fixed: return visit(std::int64_t{});
    case Scalar::Float32: return visit(float{});
    case Scalar::Float64: return visit(double{});
    case Scalar::Complex64: return visit(Complex64{});
    default: return visit(Complex128{});
  }
}

}  // namespace mdsdf
