// Gathers a graph's independent errors, and checks the form of its maps.
#pragma once

#include <functional>

#include "core/value.hpp"

namespace mdsdf {

/// Thrown by a step that cannot go on because of a fault that is recorded already.
inline Error alreadyReported() { return Error(std::vector<Diagnostic>{}); }

/// Unlike an ErrorList, it reports a fault in a galaxy once however often that is used, and it knows when to give up.
class Faults {
 public:
  /// Runs `step`, and tells whether it passed. An error without a place gets `where`; each gets `prefix`.
  bool attempt(const std::function<void()>& step, const Location& where = {}, std::string_view prefix = {});
  void add(Diagnostic diagnostic, std::string_view prefix = {});
  /// Throws them all, in the order of their lines, and then `last`.
  void throwIfAny(const std::vector<Diagnostic>& last = {}) const;

  /// Records each key of `map` that is not among `valid`, and tells whether all are. `what` is such as "setting".
  bool checkKeys(const Value& map, const std::vector<std::string>& valid, std::string_view what,
                 std::string_view prefix = {});

 private:
  struct Fault {
    Diagnostic diagnostic;
    std::string prefix;
  };
  std::vector<Fault> faults_;
  int met_ = 0;  ///< Repeats included.
};

/// Throws unless `value` is of that kind. `rule` is such as "'arcs' must be a list".
void expectKind(const Value& value, Value::Kind kind, std::string_view rule);

}  // namespace mdsdf
