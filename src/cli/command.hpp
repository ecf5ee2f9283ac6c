// Each command is one file that registers itself, and that describes its options without seeing the parser.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace mdsdf::cli {

inline constexpr const char* kProgramSummary = "Schedule and run multidimensional synchronous dataflow graphs";

struct Option {
  std::string name;  ///< "--flag", "-o,--out", or a word in capitals for a required positional argument.
  std::variant<bool*, std::string*, std::vector<std::string>*, std::optional<std::int64_t>*, std::optional<double>*>
      target;
  std::string help;
  std::string valueName;             ///< Such as "FILE".
  std::vector<std::string> choices;  ///< For a text, what it may be.
  std::int64_t least = 0;            ///< For a number, the least that it may be.
  bool mayBeLeftOut = false;         ///< For a positional argument.

  bool isPositional() const { return !name.starts_with('-'); }
  bool isFlag() const { return std::holds_alternative<bool*>(target); }
  bool repeats() const { return std::holds_alternative<std::vector<std::string>*>(target); }
  /// "-o" and "--out".
  std::vector<std::string> spellings() const {
    const size_t comma = name.find(',');
    if (comma == std::string::npos) return {name};
    return {name.substr(0, comma), name.substr(comma + 1)};
  }
};

class Command {
 public:
  virtual ~Command() = default;
  /// Options that point into this object.
  virtual std::vector<Option> options() = 0;
  /// Returns the exit status, or throws an Error.
  virtual int run() = 0;
};

struct CommandType {
  std::string name, summary;
  std::function<std::unique_ptr<Command>()> make;
};

std::vector<CommandType>& commandTypes();

/// `const Registration<Run> kRun("run", "Execute a graph");`
template <typename C>
struct Registration {
  Registration(std::string name, std::string summary) {
    commandTypes().push_back({std::move(name), std::move(summary), [] { return std::make_unique<C>(); }});
  }
};

}  // namespace mdsdf::cli
