// The params of one use of a graph file, and their substitution.
#pragma once

#include <optional>
#include <unordered_map>

#include "graph/limits.hpp"

namespace mdsdf {

class Params {
 public:
  /// `folder` holds the file, and `prefix` ("outer/") starts the names of its stars.
  Params(std::filesystem::path folder, std::string prefix, Budget& budget)
      : folder_(std::move(folder)), prefix_(std::move(prefix)), budget_(budget) {}

  /// Announces a param, which may not be used until it is defined.
  void declare(const std::string& name) { params_[name]; }
  /// `value` is expanded already. Without one, the param is at fault, and its uses fail without a word.
  void define(const std::string& name, std::optional<Value> value);

  /// A copy of what the file wrote, with params put in.
  Value expand(const Value& written) const { return expand(written, false, 0); }
  /// The same for what `--set` wrote.
  Value expandOverride(const Value& written) const { return expand(written, true, 0); }

 private:
  struct Param {
    bool isDefined = false;
    std::optional<Value> value;
  };

  Value expand(const Value& written, bool fromCommandLine, int depth) const;
  Value expandScalar(const Value& written, bool fromCommandLine, int depth) const;
  const Value& lookUp(std::string_view name, const Location& where) const;
  void appendLiteral(Value& scalar, std::string_view literal) const;

  std::filesystem::path folder_;
  std::string prefix_;
  Budget& budget_;
  std::unordered_map<std::string, Param> params_;
};

}  // namespace mdsdf
