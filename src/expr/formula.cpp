#include "expr/formula.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <limits>
#include <map>
#include <numbers>

#include "core/diagnostic.hpp"

namespace mdsdf::expr {
namespace {

/// Of numbers, names and operations.
constexpr size_t kMaxTerms = 100'000;

// In the order of Op.
constexpr std::string_view kNames[] = {"",     "",      "",      "-",    "not",   "abs",   "sqrt", "exp",  "log",
                                       "log2", "log10", "sin",   "cos",  "tan",   "asin",  "acos", "atan", "sinh",
                                       "cosh", "tanh",  "floor", "ceil", "round", "sign",  "real", "imag", "conj",
                                       "arg",  "+",     "-",     "*",    "/",     "%",     "^",    "<",    "<=",
                                       "==",   "!=",    "and",   "or",   "atan2", "hypot", "min",  "max",  "where"};
static_assert(std::size(kNames) == static_cast<size_t>(Op::Where) + 1);

constexpr bool isFunction(Op op) { return (op >= Op::Abs && op <= Op::Arg) || op >= Op::Atan2; }

enum Level { kOr, kAnd, kComparison, kSum, kProduct, kPower };

struct Infix {
  std::string_view text;
  Op op;
  Level level;
  bool swapped = false;
};

// A spelling comes before those that it starts with.
constexpr Infix kInfixes[] = {{"or", Op::Or, kOr},
                              {"||", Op::Or, kOr},
                              {"and", Op::And, kAnd},
                              {"&&", Op::And, kAnd},
                              {"<=", Op::LessEqual, kComparison},
                              {">=", Op::LessEqual, kComparison, true},
                              {"<", Op::Less, kComparison},
                              {">", Op::Less, kComparison, true},
                              {"==", Op::Equal, kComparison},
                              {"!=", Op::NotEqual, kComparison},
                              {"+", Op::Add, kSum},
                              {"-", Op::Subtract, kSum},
                              {"^", Op::Power, kPower},
                              {"**", Op::Power, kPower},
                              {"*", Op::Multiply, kProduct},
                              {"/", Op::Divide, kProduct},
                              {"%", Op::Modulo, kProduct}};

bool isDigit(char c) { return c >= '0' && c <= '9'; }
bool inName(char c) { return std::isalnum(static_cast<unsigned char>(c)) || c == '_'; }

class Parser {
 public:
  explicit Parser(std::string_view source) : text_(source) { formula_.source = source; }

  Formula run() {
    expression(kOr);
    if (at_ < text_.size()) expected(peek() == ')' ? "a '(' before this ')'" : "an operator");
    return std::move(formula_);
  }

 private:
  char peek() {
    while (at_ < text_.size() && std::isspace(static_cast<unsigned char>(text_[at_]))) ++at_;
    return charAt(at_);
  }
  char charAt(size_t at) const { return at < text_.size() ? text_[at] : '\0'; }
  bool sees(std::string_view token) {
    return peek() == token[0] && text_.substr(at_).starts_with(token) &&
           !(inName(token[0]) && inName(charAt(at_ + token.size())));
  }
  bool accept(std::string_view token) {
    const bool seen = sees(token);
    if (seen) at_ += token.size();
    return seen;
  }
  [[noreturn]] void expected(std::string_view what) {
    std::vector<std::string> notes;
    if (peek() == '=') notes.emplace_back("hint: equality is '=='");
    if (peek() == '&' || peek() == '|') notes.emplace_back("hint: write 'and' or 'or'");
    if (peek() == '?') notes.emplace_back("hint: write where(condition, a, b)");
    formula_.fail(at_, fmt::format("expected {}{}", what, at_ < text_.size() ? "" : ", but the expression ends"),
                  notes);
  }

  int add(const Term& term) {
    if (formula_.terms.size() == kMaxTerms)
      formula_.fail(term.column, fmt::format("the expression is longer than the limit of {} terms", kMaxTerms));
    formula_.terms.push_back(term);
    return static_cast<int>(formula_.terms.size()) - 1;
  }
  int nested(int& depth, Level level) {
    if (++depth > kMaxDepth) formula_.fail(at_, fmt::format("the expression is nested more than {} deep", kMaxDepth));
    const int term = expression(level);
    --depth;
    return term;
  }

  int expression(Level least) {
    int left = operand(), compared = -1;
    for (;;) {
      const Infix* infix = std::ranges::find_if(kInfixes, [&](auto& i) { return sees(i.text); });
      if (infix == std::end(kInfixes) || infix->level < least) return left;
      const size_t column = at_;
      at_ += infix->text.size();
      const int right = infix->level == kPower ? nested(operators_, kPower) : expression(Level(infix->level + 1));
      // As in Python, a < b < c means a < b and b < c.
      const bool chained = infix->level == kComparison && compared >= 0;
      const int first = chained ? compared : left;
      const int term = add({infix->op, {infix->swapped ? right : first, infix->swapped ? first : right}, {}, column});
      left = chained ? add({Op::And, {left, term}, {}, column}) : term;
      compared = infix->level == kComparison ? right : -1;
    }
  }

  int operand() {
    const char first = peek();
    const size_t column = at_;
    if (accept("-")) return add({Op::Negate, {nested(operators_, kPower)}, {}, column});
    if (accept("+")) return nested(operators_, kPower);
    if (accept("not") || accept("!")) return add({Op::Not, {nested(operators_, kComparison)}, {}, column});
    if (accept("(")) {
      const int term = nested(parentheses_, kOr);
      if (!accept(")")) expected("an operator or ')'");
      return term;
    }
    if (isDigit(first) || (first == '.' && isDigit(charAt(at_ + 1)))) return number();
    if (!inName(first) || sees("and") || sees("or")) expected("a number, a name or '('");
    while (inName(charAt(at_))) ++at_;
    const std::string_view word = text_.substr(column, at_ - column);
    return accept("(") ? call(word, column) : name(word, column);
  }

  int number() {
    const size_t column = at_;
    double value = 0;
    const auto [end, error] = std::from_chars(text_.data() + at_, text_.data() + text_.size(), value);
    if (error != std::errc{}) formula_.fail(column, "the number is beyond the range of float64");
    at_ = end - text_.data();
    const bool imaginary = charAt(at_) == 'j' && !inName(charAt(at_ + 1));
    at_ += imaginary ? 1 : 0;
    return add({Op::Number, {}, imaginary ? Complex128(0, value) : value, column});
  }

  int name(std::string_view word, size_t column) {
    if (word == "pi") return add({Op::Number, {}, std::numbers::pi, column});
    if (word == "j") return add({Op::Number, {}, {0, 1}, column});
    if (word == "inf") return add({Op::Number, {}, std::numeric_limits<double>::infinity(), column});
    if (word == "nan") return add({Op::Number, {}, std::numeric_limits<double>::quiet_NaN(), column});
    for (const Axis axis : kAxes)
      if (word == kAxisNames[axis]) return add({Op::Position, {axis}, {}, column});
    const auto [entry, isNew] = variables_.emplace(word, variables_.size());
    if (isNew) formula_.variables.emplace_back(word);
    return add({Op::Variable, {entry->second}, {}, column});
  }

  Op function(std::string_view word, size_t column) const {
    std::vector<std::string> known;
    for (size_t i = 0; i < std::size(kNames); ++i) {
      if (!isFunction(static_cast<Op>(i))) continue;
      if (kNames[i] == word) return static_cast<Op>(i);
      known.emplace_back(kNames[i]);
    }
    formula_.fail(column, fmt::format("unknown function '{}'", word), suggestName(word, known));
  }

  int call(std::string_view word, size_t column) {
    const Op op = function(word, column);
    std::vector<int> args;
    do args.push_back(nested(parentheses_, kOr));
    while (accept(","));
    if (!accept(")")) expected("an operator, ',' or ')'");
    const bool takesMore = op == Op::Min || op == Op::Max;
    if (args.size() < arity(op) || (args.size() > arity(op) && !takesMore))
      formula_.fail(column, fmt::format("'{}' takes {}{} argument{}, not {}", word, takesMore ? "at least " : "",
                                        arity(op), arity(op) > 1 ? "s" : "", args.size()));
    Term term{op, {}, {}, column};
    std::copy_n(args.begin(), arity(op), term.args.begin());
    int result = add(term);
    for (size_t i = arity(op); i < args.size(); ++i) result = add({op, {result, args[i]}, {}, column});
    return result;
  }

  std::string_view text_;
  size_t at_ = 0;
  int parentheses_ = 0, operators_ = 0;  // How deep each kind is nested.
  std::map<std::string_view, int> variables_;
  Formula formula_;
};

}  // namespace

std::string_view nameOf(Op op) { return kNames[static_cast<size_t>(op)]; }

bool Formula::usesPositions() const {
  return std::ranges::any_of(terms, [](const Term& term) { return term.op == Op::Position; });
}

void Formula::fail(size_t column, std::string problem, std::vector<std::string> notes) const {
  constexpr size_t kContext = 40;
  const size_t start = column - std::min(column, kContext);
  std::string shown = source.substr(start, 2 * kContext);
  std::ranges::replace_if(shown, [](unsigned char c) { return std::iscntrl(c); }, ' ');
  const std::string_view lead = start > 0 ? "in: ..." : "in: ";
  notes.insert(notes.begin(), {fmt::format("{}{}{}", lead, shown, start + shown.size() < source.size() ? "..." : ""),
                               std::string(lead.size() + column - start, ' ') + '^'});
  throw Error({}, std::move(problem), std::move(notes));
}

Formula parse(std::string_view source) { return Parser(source).run(); }

}  // namespace mdsdf::expr
