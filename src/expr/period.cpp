#include "expr/period.hpp"

#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

#include "expr/constant.hpp"

namespace mdsdf::expr {
namespace {

// How a term depends on `col`.
struct Course {
  enum Kind { Other, Constant, Line, Periodic } kind = Other;
  Complex128 value;  // A constant's; a line's slope.
  int64_t period = 1;
};

// The least count of columns that make a whole number of turns.
Course turning(double radians, int64_t limit) {
  const double turns = std::abs(radians) / (2 * std::numbers::pi);
  // The denominators of the continued fraction.
  double rest = turns, period = 1, earlier = 0;
  while (period <= static_cast<double>(limit)) {
    if (std::abs(turns * period - std::round(turns * period)) <= 0x1p-50 * turns * period)
      return {Course::Periodic, {}, static_cast<int64_t>(period)};
    rest = 1 / (rest - std::floor(rest));
    earlier = std::exchange(period, std::floor(rest) * period + earlier);
  }
  return {};
}

Course follow(Op op, const Course& a, const Course& b, int64_t limit) {
  const auto slope = [](const Course& course) { return course.kind == Course::Line ? course.value : 0; };
  if (a.kind == Course::Other || b.kind == Course::Other || op == Op::Where) return {};
  if (a.kind == Course::Constant && b.kind == Course::Constant) return {Course::Constant, fold(op, {a.value, b.value})};
  const bool sum = op == Op::Add || op == Op::Subtract || op == Op::Negate;
  const bool scaled = op == Op::Divide && b.kind == Course::Constant;
  if (a.kind != Course::Line && b.kind != Course::Line) {
    const bool squared = op == Op::Power && b.kind == Course::Constant && b.value == 2.0;
    const int64_t period = std::lcm(a.period, b.period);
    return (sum || scaled || squared || op == Op::Multiply) && period <= limit ? Course{Course::Periodic, {}, period}
                                                                               : Course{};
  }
  if (a.kind == Course::Periodic || b.kind == Course::Periodic) return {};
  if (sum) return {Course::Line, fold(op, {slope(a), slope(b)})};
  if (scaled || (op == Op::Multiply && a.kind != b.kind)) return {Course::Line, fold(op, {a.value, b.value})};
  if ((op == Op::Sin || op == Op::Cos) && a.value.imag() == 0) return turning(a.value.real(), limit);
  return op == Op::Exp && a.value.real() == 0 ? turning(a.value.imag(), limit) : Course{};
}

}  // namespace

std::optional<int64_t> periodAlongRow(const Formula& formula, int64_t limit) {
  std::vector<Course> courses;
  for (const Term& term : formula.terms) {
    if (term.op == Op::Number)
      courses.push_back({Course::Constant, term.number});
    else if (arity(term.op) == 0)
      courses.push_back(term.op == Op::Position && term.args[0] == Col ? Course{Course::Line, 1} : Course{});
    else
      courses.push_back(follow(term.op, courses[term.args[0]],
                               arity(term.op) > 1 ? courses[term.args[1]] : Course{Course::Constant}, limit));
  }
  return courses.back().kind == Course::Periodic ? std::optional(courses.back().period) : std::nullopt;
}

}  // namespace mdsdf::expr
