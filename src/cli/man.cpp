// The manual page, in roff.
#include <fmt/core.h>

#include "cli/command.hpp"

namespace mdsdf::cli {
namespace {

constexpr const char* kDescription = R"(.SH DESCRIPTION
A graph is a YAML file of stars, which compute, and arcs, which carry tokens between them on up to four axes.
.B mdsdf schedule
proves that a graph can run for ever in fixed memory, and
.B mdsdf run
executes it.
Results go to standard output; errors, warnings and progress go to standard error.
)";

constexpr const char* kClosing = R"(.SH EXIT STATUS
.TP
.B 0
Success.
.TP
.B 1
A run, a comparison or a test failed.
.TP
.B 2
The command line, the graph or a data file is at fault.
.SH ENVIRONMENT
.TP
.B NO_COLOR
If it is set and not empty, nothing is coloured. Only a terminal gets colour in any case.
.TP
.B PATH
Where Graphviz's
.B dot
is found, for diagrams.
.SH SEE ALSO
.BR dot (1).
.B mdsdf stars
lists the star types.
)";

std::string roff(std::string_view text) {
  std::string safe = "\\&";
  for (const char c : text) safe += c == '\\' ? "\\e" : c == '-' ? "\\-" : c == '`' ? "\\(ga" : std::string(1, c);
  return safe;
}

std::string optionText(const Option& option) {
  std::string names, choices;
  for (const std::string& name : option.spellings())
    names += fmt::format("{}\\f{}{}\\fR", names.empty() ? "" : ", ", option.isPositional() ? 'I' : 'B', roff(name));
  if (!option.isPositional() && !option.isFlag()) names += fmt::format(" \\fI{}\\fR", roff(option.valueName));
  for (const std::string& choice : option.choices) choices += (choices.empty() ? "\nOne of: " : ", ") + roff(choice);
  return fmt::format(".TP\n{}\n{}.{}{}\n", names, roff(option.help), choices.empty() ? "" : choices + ".",
                     option.repeats() && !option.isPositional() ? "\nIt may be given several times." : "");
}

std::string commandText(const CommandType& type) {
  std::string usage = "mdsdf " + type.name, options;
  for (const Option& option : type.make()->options()) {
    options += optionText(option);
    if (!option.isPositional()) continue;
    const std::string name = option.name + (option.repeats() ? "..." : "");
    usage += " " + (option.mayBeLeftOut ? "[" + name + "]" : name);
  }
  return fmt::format(".SS \"{}\"\n{}.\n{}", usage, roff(type.summary), options);
}

class Man final : public Command {
 public:
  std::vector<Option> options() override { return {}; }

  int run() override {
    fmt::print(
        ".TH MDSDF 1 \"\" \"mdsdf {}\" \"User Commands\"\n.SH NAME\nmdsdf \\- {}\n"
        ".SH SYNOPSIS\n.B mdsdf\n.I COMMAND\n[\\fIARGUMENTS\\fR] [\\fIOPTIONS\\fR]\n{}.SH COMMANDS\n",
        MDSDF_VERSION, kProgramSummary, kDescription);
    for (const CommandType& type : commandTypes()) fmt::print("{}", commandText(type));
    fmt::print("{}", kClosing);
    return 0;
  }
};

const Registration<Man> kMan("man", "Print the manual page, in the format that man(1) reads");

}  // namespace
}  // namespace mdsdf::cli
