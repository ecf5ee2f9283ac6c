// Errors and warnings for users. Any other exception is a fault in mdsdf.
#pragma once

#include <fmt/core.h>

#include <exception>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace mdsdf {

/// A text that users wrote: a file, or an argument of the command line.
struct SourceText {
  std::string name, text;
};

struct Location {
  std::shared_ptr<const SourceText> source;  ///< Null where the place is not known.
  int line = 0, column = 0;                  ///< From 1; 0 means the text as a whole.
};

struct Diagnostic {
  Location where;
  std::string message;
  std::vector<std::string> notes;  ///< Lines under the source line. Advice starts with "hint: ".
};

/// "FILE:LINE:COLUMN: SEVERITY: MESSAGE", the line with a caret under it, and the notes.
std::string render(const Diagnostic& diagnostic, std::string_view severity);

/// The command line, the graph or a data file is at fault: exit status 2. It may hold several independent faults.
class Error : public std::exception {
 public:
  explicit Error(std::vector<Diagnostic> diagnostics);
  explicit Error(std::string message) : Error({}, std::move(message)) {}
  Error(Location where, std::string message, std::vector<std::string> notes = {});

  const std::vector<Diagnostic>& diagnostics() const { return diagnostics_; }
  /// Gives the faults that lack a place this one, and puts `prefix` before their messages.
  void locate(const Location& where, std::string_view prefix = {});
  const char* what() const noexcept override { return text_.c_str(); }

 private:
  std::vector<Diagnostic> diagnostics_;
  std::string text_;
};

/// A sound graph failed while it ran (an overflow, an assertion, a full disk): exit status 1.
class RunFailure : public Error {
 public:
  using Error::Error;
};

/// Gathers independent errors, to report them together.
class ErrorList {
 public:
  /// Runs `step`, and tells whether it passed without an Error.
  template <typename Step>
  bool attempt(Step&& step) {
    try {
      step();
      return true;
    } catch (const Error& error) {
      add(error);
      return false;
    }
  }
  void add(const Error& error);
  void throwIfAny() const;

 private:
  std::vector<Diagnostic> diagnostics_;
};

/// Log to standard error.
void warn(const Diagnostic& diagnostic);
void logProgress(std::string_view message);

/// A note for an unknown `name`: the nearest of `valid`, or all of them if they are few and none is near.
std::vector<std::string> suggestName(std::string_view name, const std::vector<std::string>& valid);

/// "1.5 MiB"
std::string bytesText(long long bytes);

}  // namespace mdsdf
