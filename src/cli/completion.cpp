// Scripts that let a shell complete commands, options and their choices.
#include <fmt/format.h>

#include "cli/command.hpp"
#include "star/registry.hpp"

namespace mdsdf::cli {
namespace {

// As all three shells read it.
std::string shellWord(std::string_view text) {
  std::string safe = "'";
  for (const char c : text) safe += c == '\'' ? "'\\''" : std::string(1, c);
  return safe + "'";
}

std::string choicesOf(const Option& option) {
  std::vector<std::string> words = option.choices;
  if (option.valueName == "TYPE")
    for (const StarType& type : starTypes()) words.push_back(type.name);
  return fmt::format("{}", fmt::join(words, " "));
}

enum class Completes { Nothing, Choices, Folders, Files };

Completes completes(const Option& option) {
  if (!choicesOf(option).empty()) return Completes::Choices;
  if (option.valueName == "DIR") return Completes::Folders;
  return option.valueName == "FILE" || option.isPositional() ? Completes::Files : Completes::Nothing;
}

std::string bashAction(const Option& option) {
  switch (completes(option)) {
    case Completes::Choices: return "words=" + shellWord(choicesOf(option));
    case Completes::Folders: return "compopt -o dirnames";
    case Completes::Files: return "compopt -o default";
    default: return ":";
  }
}

std::string bashScript() {
  std::string commands, cases;
  for (const CommandType& type : commandTypes()) {
    std::string names, positional = ":";
    for (const Option& option : type.make()->options()) {
      if (option.isPositional()) {
        positional = bashAction(option);
        continue;
      }
      for (const std::string& name : option.spellings()) {
        names += name + " ";
        if (!option.isFlag()) cases += fmt::format("    {},{},*) {} ;;\n", type.name, name, bashAction(option));
      }
    }
    cases += fmt::format("    {0},*,-*) words='{1}--help' ;;\n    {0},*) {2} ;;\n", type.name, names, positional);
    commands += type.name + " ";
  }
  return fmt::format(R"(_mdsdf() {{
  local words= command=${{COMP_WORDS[1]}} word=$2 before=$3
  ((COMP_CWORD > 1)) || command=
  [[ $before == = ]] && before=${{COMP_WORDS[COMP_CWORD - 2]}}
  case $command,$before,$word in
    ,*) words='{}--help --version' ;;
{}  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}}
complete -F _mdsdf mdsdf
)",
                     commands, cases);
}

std::string zshAction(const Option& option) {
  switch (completes(option)) {
    case Completes::Choices: return "(" + choicesOf(option) + ")";
    case Completes::Folders: return "_files -/";
    case Completes::Files: return "_files";
    default: return " ";
  }
}

std::string zshArguments(const Option& option) {
  const std::string many = option.repeats() ? "*" : "";
  if (option.isPositional())
    return " \\\n      " + shellWord(fmt::format("{}:{}:{}", many, option.name, zshAction(option)));
  std::string help, text;
  for (const char c : option.help) help.append(c == '[' || c == ']' ? "\\" : "").push_back(c);
  const std::string value = option.isFlag() ? "" : fmt::format(":{}:{}", option.valueName, zshAction(option));
  for (const std::string& name : option.spellings())
    text += " \\\n      " + shellWord(fmt::format("{}{}[{}]{}", many, name, help, value));
  return text;
}

std::string zshScript() {
  std::string commands, cases;
  for (const CommandType& type : commandTypes()) {
    commands += "    " + shellWord(type.name + ":" + type.summary) + "\n";
    cases += fmt::format("    {}) _arguments '--help[Show this help]'", type.name);
    for (const Option& option : type.make()->options()) cases += zshArguments(option);
    cases += " ;;\n";
  }
  return fmt::format(R"(#compdef mdsdf
_mdsdf() {{
  local -a commands=(
{}  )
  if ((CURRENT == 2)); then _describe command commands; return; fi
  shift words
  ((CURRENT--))
  case $words[1] in
{}  esac
}}
if [[ $funcstack[1] == _mdsdf ]]; then _mdsdf "$@"; else compdef _mdsdf mdsdf; fi
)",
                     commands, cases);
}

std::string fishAction(const Option& option) {
  switch (completes(option)) {
    case Completes::Choices: return " -a " + shellWord(choicesOf(option));
    case Completes::Folders: return " -a '(__fish_complete_directories)'";
    case Completes::Files: return " -F";
    default: return "";
  }
}

std::string fishScript() {
  std::string text = "complete -c mdsdf -f\n";
  for (const CommandType& type : commandTypes()) {
    text += fmt::format("complete -c mdsdf -n __fish_use_subcommand -a {} -d {}\n", type.name, shellWord(type.summary));
    for (const Option& option : type.make()->options()) {
      text += fmt::format("complete -c mdsdf -n '__fish_seen_subcommand_from {}'", type.name);
      if (!option.isPositional()) {
        for (const std::string& name : option.spellings())
          text += name.starts_with("--") ? " -l " + name.substr(2) : " -s " + name.substr(1);
        text += fmt::format("{} -d {}",
                            option.isFlag()                         ? ""
                            : completes(option) == Completes::Files ? " -r"
                                                                    : " -x",
                            shellWord(option.help));
      }
      text += fishAction(option) + "\n";
    }
  }
  return text;
}

class Completion final : public Command {
 public:
  std::vector<Option> options() override {
    return {{"SHELL", &shell_, "The shell that will read the script", "", {"bash", "zsh", "fish"}}};
  }

  int run() override {
    fmt::print("{}", shell_ == "bash" ? bashScript() : shell_ == "zsh" ? zshScript() : fishScript());
    return 0;
  }

 private:
  std::string shell_;
};

const Registration<Completion> kCompletion("completion", "Print a script that makes a shell complete mdsdf's commands");

}  // namespace
}  // namespace mdsdf::cli
