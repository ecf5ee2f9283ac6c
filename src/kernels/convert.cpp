#include "kernels/convert.hpp"

#include <deque>

#include "core/parallel.hpp"
#include "kernels/lanes/pointwise.hpp"
#include "kernels/lanes/tokens.hpp"

namespace mdsdf::kernels {
namespace {

struct Conversion {
  Type from, to;
  Rounding rounding;
  Overflow overflow;
  friend bool operator==(const Conversion&, const Conversion&) = default;
};

lanes::Code codeFor(const Conversion& conversion) {
  const auto [from, to, rounding, overflow] = conversion;
  lanes::Code code;
  const auto [parts, misfit] = convertToken(code, loadToken(code, from), from, to, rounding, overflow);
  const bool widens = to.isInteger() && promote(from, to) == to;
  if (misfit != lanes::kNone && !widens)
    code.check(misfit, {{}, fmt::format("overflow: a {} value does not fit {}", toText(from), toText(to))});
  storeToken(code, parts, to);
  return code;
}

const lanes::Pointwise& compiled(const Conversion& wanted) {
  thread_local std::deque<std::pair<Conversion, lanes::Pointwise>> known;
  for (const auto& [conversion, pointwise] : known)
    if (conversion == wanted) return pointwise;
  return known.emplace_back(wanted, codeFor(wanted)).second;
}

}  // namespace

void convert(const View& from, const View& to, Rounding rounding, Overflow overflow) {
  compiled({from.type, to.type, rounding, overflow}).run({&from, 1}, to, nullptr, threadScratch());
}

}  // namespace mdsdf::kernels
