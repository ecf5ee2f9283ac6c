// A star's settings: how they are declared, and how its constructor reads them.
#pragma once

#include <filesystem>

#include "core/array.hpp"
#include "core/value.hpp"
#include "io/outputs.hpp"
#include "star/star.hpp"

namespace mdsdf {

enum class SettingKind {
  Number,
  Integer,
  Flag,
  Choice,  ///< One of `SettingSpec::choices`.
  Text,
  Expression,
  Shape,
  Rate,  ///< A shape that may say `all`.
  Offset,
  Axis,
  Border,
  Type,
  Matrix,  ///< A number, a nested list, or the path of an array file.
  InputPath,
  OutputPath,
  Other,  ///< The star reads the `Value` itself.
};

inline constexpr const char* kRequired = "(required)";
inline constexpr const char* kOptional = "";  ///< No default: the star asks `Settings::has`.

struct SettingSpec {
  std::string name;
  SettingKind kind;
  std::string fallback;  ///< The default, as YAML; or kRequired, or kOptional.
  std::string help;
  std::vector<std::string> choices;
};

/// What settings may refer to in the graph around them.
class SettingScope {
 public:
  virtual ~SettingScope() = default;
  /// The extent of the file source named `star`, for `rows(star)`, `cols(star)` and `planes(star)`.
  virtual Shape fileExtent(std::string_view star, const Location& where) = 0;
  /// Records that the run reads `path`.
  virtual void noteInput(const std::filesystem::path& path) = 0;
};

/// For settings that stand outside any graph. `refusal` answers one that asks for a file's extent.
class EmptyScope final : public SettingScope {
 public:
  explicit EmptyScope(const char* refusal) : refusal_(refusal) {}
  Shape fileExtent(std::string_view, const Location& where) override { throw Error(where, refusal_); }
  void noteInput(const std::filesystem::path&) override {}

 private:
  const char* refusal_;
};

/// A value that is read as what a star needs. Each reader throws a located Error that names the setting.
class Setting {
 public:
  Setting(std::string name, const Value& value, SettingScope& scope, const SettingSpec* spec = nullptr)
      : name_(std::move(name)), value_(&value), scope_(&scope), spec_(spec) {}

  const Value& value() const { return *value_; }
  const Location& where() const { return value_->where; }
  bool isList() const { return value_->kind == Value::Kind::List; }
  /// Whether this is the word `word`, in any letter case.
  bool is(std::string_view word) const;
  /// The items of a list, or the values of a map.
  std::vector<Setting> items() const;
  /// The items of a list; anything else stands for a list of itself.
  std::vector<Setting> asList() const { return isList() ? items() : std::vector{*this}; }
  [[noreturn]] void fail(std::string_view problem, std::vector<std::string> notes = {}) const;

  Complex128 complex() const;
  double number() const;
  int64_t integer(int64_t least = -kMaxCount, int64_t most = kMaxCount) const;
  bool flag() const;
  std::string text() const;
  /// The source of an expression, with parameters in parentheses and file extents put in.
  std::string expression() const;
  /// The index among the declared choices.
  size_t choice() const;
  Shape shape() const;
  /// A shape that may hold kAll.
  Shape rate() const;
  /// A bare number lies along `bareAxis`.
  Index offset(Axis bareAxis = Col) const;
  Axis axis() const;
  Border border() const;
  Type type() const;
  /// Written out, it is float64 or complex128; a file keeps its own type.
  Array matrix() const;
  /// Resolved against the file that spells it, and recorded as an input.
  std::filesystem::path inputPath() const;
  io::OutputPath outputPath() const;

 private:
  std::string name_;
  const Value* value_;
  SettingScope* scope_;
  const SettingSpec* spec_;
};

/// One star's settings. They live only while it is constructed.
class Settings {
 public:
  /// `given` and `defaults` are maps.
  Settings(std::string starName, const std::vector<SettingSpec>& specs, const Value& given, const Value& defaults,
           SettingScope& scope)
      : starName_(std::move(starName)), specs_(specs), given_(given), defaults_(defaults), scope_(scope) {}

  const std::string& starName() const { return starName_; }
  const Location& where() const { return given_.where; }
  SettingScope& scope() const { return scope_; }
  /// Whether the user gave this setting.
  bool has(std::string_view name) const;
  /// The setting as given, or its default; an Error if it has neither.
  Setting operator[](std::string_view name) const;
  /// An input whose rate is the setting of the same name. If that is optional and not given, it is `all` by default.
  Port input(std::string_view name) const;

 private:
  std::string starName_;
  const std::vector<SettingSpec>& specs_;
  const Value& given_;
  const Value& defaults_;
  SettingScope& scope_;
};

}  // namespace mdsdf
