#include <CLI/CLI.hpp>
#include <algorithm>
#include <iostream>

#include "cli/command.hpp"
#include "core/diagnostic.hpp"
#include "core/terminal.hpp"

namespace mdsdf::cli {
namespace {

constexpr int kRunFailed = 1, kBadInput = 2;

// CLI11 would read 010 as octal.
std::string withoutLeadingZeros(std::string text) {
  return text.erase(0, std::min(text.find_first_not_of('0'), text.size() - 1));
}

void declare(CLI::App& app, const Option& option) {
  const bool positional = option.isPositional();
  std::visit(
      [&]<typename T>(T* target) {
        if constexpr (std::is_same_v<T, bool>) {
          app.add_flag(option.name, *target, option.help);
        } else {
          CLI::Option* added = app.add_option(option.name, *target, option.help)->type_name(option.valueName);
          if (positional) added->required(!option.mayBeLeftOut);
          if (!option.choices.empty()) added->transform(CLI::IsMember(option.choices, CLI::ignore_case));
          if constexpr (std::is_same_v<T, std::vector<std::string>>) {
            // Or `--set a=1 GRAPH` would swallow the graph.
            added->allow_extra_args(positional);
          } else {
            added->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
          }
          if constexpr (std::is_same_v<T, std::optional<std::int64_t>>) added->transform(withoutLeadingZeros);
          if constexpr (std::is_same_v<T, std::optional<std::int64_t>> || std::is_same_v<T, std::optional<double>>) {
            added->check([least = option.least](const std::string& text) {
              return std::strtod(text.c_str(), nullptr) >= least ? "" : fmt::format("it must be at least {}", least);
            });
          }
        }
      },
      option.target);
}

int dispatch(int argc, char** argv) {
  CLI::App app(kProgramSummary, "mdsdf");
  app.set_version_flag("--version", "mdsdf " MDSDF_VERSION);
  app.require_subcommand(0, 1);
  std::vector<CommandType>& types = commandTypes();
  std::ranges::sort(types, [](const auto& a, const auto& b) { return a.name < b.name; });
  std::vector<std::pair<CLI::App*, std::unique_ptr<Command>>> commands;
  for (const CommandType& type : types) {
    const auto& [parser, command] = commands.emplace_back(app.add_subcommand(type.name, type.summary), type.make());
    for (const Option& option : command->options()) declare(*parser, option);
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kBadInput;
  }
  for (const auto& [parser, command] : commands)
    if (parser->parsed()) return command->run();
  std::cerr << app.help();
  return kBadInput;
}

int report(std::string_view text, int status) {
  std::cerr << terminal::colourDiagnostics(text) << '\n';
  return status;
}

bool lostOutput() { return std::fflush(stdout) != 0 || std::ferror(stdout) != 0; }

}  // namespace

std::vector<CommandType>& commandTypes() {
  static std::vector<CommandType> types;
  return types;
}

}  // namespace mdsdf::cli

int main(int argc, char** argv) {
  using namespace mdsdf::cli;
  constexpr std::string_view kLostOutput = "mdsdf: error: cannot write to standard output";
  try {
    const int status = dispatch(argc, argv);
    return lostOutput() ? report(kLostOutput, kRunFailed) : status;
  } catch (const mdsdf::RunFailure& failure) {
    return report(failure.what(), kRunFailed);
  } catch (const mdsdf::Error& error) {
    return report(error.what(), kBadInput);
  } catch (const std::bad_alloc&) {
    return report("mdsdf: error: out of memory", kRunFailed);
  } catch (const std::exception& fault) {
    if (lostOutput()) return report(kLostOutput, kRunFailed);
    return report(std::string("mdsdf: internal error: ") + fault.what(), kRunFailed);
  }
}
