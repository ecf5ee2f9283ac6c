#include "expr/token.hpp"

#include "core/array.hpp"

namespace mdsdf::expr {

Token Token::of(Complex128 number) {
  Token token{.type = leastTypeFor(denseView(&number, kComplex128, kUnit)), .number = number};
  if (token.type.isInteger()) token.bounds.least = token.bounds.most = static_cast<int64_t>(number.real());
  return token;
}

Token Token::of(Type type, lanes::Parts parts) {
  return {.type = type, .parts = parts, .bounds = type.isFloating() ? Bounds{} : Bounds::of(type)};
}

}  // namespace mdsdf::expr
