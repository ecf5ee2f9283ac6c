// A value in an expression: its type, what is known of it, and the lanes that hold it.
#pragma once

#include "kernels/lanes/tokens.hpp"

namespace mdsdf::expr {

namespace lanes = kernels::lanes;
__extension__ using Int128 = __int128;

/// Bounds on an integer or fixed-point token, in steps. They decide its lanes, and whether it can overflow.
struct Bounds {
  Int128 least = 0, most = 0;

  static Bounds of(Type type) {
    const auto [least, most] = lanes::countsOf(type);
    return {least, most};
  }
  bool within(const Bounds& outer) const { return least >= outer.least && most <= outer.most; }
  Int128 size() const { return std::max(-least, most); }
};

struct Token {
  enum Fault { kOverflow, kZeroDivisor, kFaultKinds };

  Type type;
  lanes::Parts parts;
  /// A number has no lanes yet: it takes the precision of whatever it meets.
  std::optional<Complex128> number;
  Bounds bounds;
  /// Lanes that are not zero where computing this token failed. They are values, so that `where` can drop them.
  std::array<lanes::Value, kFaultKinds> faults{lanes::kNone, lanes::kNone};

  /// A number, as the least type that holds it.
  static Token of(Complex128 number);
  /// Any token of `type`.
  static Token of(Type type, lanes::Parts parts);
  /// A new input of `code`.
  static Token load(lanes::Code& code, Type type) { return of(type, loadToken(code, type)); }
};

}  // namespace mdsdf::expr
