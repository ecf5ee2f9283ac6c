#include "core/type.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

namespace mdsdf {
namespace {

constexpr std::array<std::string_view, 9> kNames{"uint8",   "int8",    "int16",     "int32",     "fixed",
                                                 "float32", "float64", "complex64", "complex128"};

std::optional<int> parseBits(std::string_view text) {
  int bits = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), bits);
  if (error != std::errc{} || end != text.end() || bits < 0 || bits > kMaxFixedBits) return std::nullopt;
  return bits;
}

std::optional<Type> parseFixed(std::string_view bits) {
  const size_t point = bits.find('.');
  if (point == std::string_view::npos) return std::nullopt;
  const auto integer = parseBits(bits.substr(0, point)), fraction = parseBits(bits.substr(point + 1));
  if (!integer || !fraction || *integer < 1 || *integer + *fraction > kMaxFixedBits) return std::nullopt;
  return fixedType(*integer, *fraction);
}

}  // namespace

Type fixedOf(Type type) {
  if (type.isFixed()) return type;
  return fixedType(type == kUInt8 ? 9 : 8 * static_cast<int>(type.bytes()), 0);
}

Type promote(Type a, Type b) {
  if (a.isFloating() || b.isFloating()) {
    const Type precision = a.isDouble() || b.isDouble() ? kFloat64 : kFloat32;
    return a.isComplex() || b.isComplex() ? complexOf(precision) : precision;
  }
  if (a.isFixed() || b.isFixed()) {
    const Type x = fixedOf(a), y = fixedOf(b);
    return fixedType(std::max(x.integerBits, y.integerBits), std::max(x.fractionBits, y.fractionBits));
  }
  return a == b ? a : Type{std::max({a.scalar, b.scalar, Scalar::Int16})};
}

std::string toText(Type type) {
  if (type.isFixed()) return fmt::format("fixed{}.{}", type.integerBits, type.fractionBits);
  return std::string(kNames[static_cast<size_t>(type.scalar)]);
}

std::optional<Type> parseType(std::string_view name) {
  constexpr std::string_view kFixed = "fixed";
  if (name.starts_with(kFixed)) return parseFixed(name.substr(kFixed.size()));
  const auto found = std::ranges::find(kNames, name);
  if (found == kNames.end()) return std::nullopt;
  return Type{static_cast<Scalar>(found - kNames.begin())};
}

}  // namespace mdsdf
