// Expressions: as a number, and compiled and run by an Expr. A variable's last character chooses its type.
#include <cstring>

#include "expr/formula.hpp"
#include "expr/period.hpp"
#include "harness.hpp"
#include "star/find_type.hpp"
#include "star/values.hpp"

namespace mdsdf {
namespace {

constexpr Type kTypes[] = {kFloat32, kFloat64, kComplex64, kComplex128,      kUInt8,
                           kInt8,    kInt16,   kInt32,     fixedType(2, 14), fixedType(40, 24)};

struct Scope final : SettingScope {
  Shape fileExtent(std::string_view, const Location&) override { return {480, 640, 3, 1}; }
  void noteInput(const std::filesystem::path&) override {}
};

/// Small values of both signs, with zeros, which every type can hold or wrap to.
Array someTokens(Type type, const Shape& shape) {
  Array tokens(type, shape);
  visitType(type, [&]<typename T>(T) {
    for (int i = 0; i < tokens.size(); ++i) tokens.data<T>()[i] = static_cast<T>(i * 37 % 255 - 111);
  });
  return tokens;
}

void fireOnce(const Star& star) {
  const Shape shape{2, 19, 1, 1};
  std::vector<Type> offered;
  offered.reserve(star.inputs.size());
  for (const Port& port : star.inputs) offered.push_back(kTypes[port.name.back() % std::size(kTypes)]);
  const Binding binding{.name = "e", .types = star.types(offered), .firings = shape};
  std::vector<Array> inputs;
  std::vector<View> views;
  views.reserve(binding.types.inputs.size());
  for (const Type type : binding.types.inputs) views.push_back(inputs.emplace_back(someTokens(type, shape)).view());
  const Array output(binding.types.outputs[0], shape);
  Scratch scratch;
  star.prepare(binding)->fire({{{}, shape}, views, {&output.view(), 1}, scratch});
}

}  // namespace

void fuzz::tryInput(std::string_view input) {
  Scope scope;
  Value given{.kind = Value::Kind::Map};
  addEntry(given, scalarValue("expr", {}), scalarValue(std::string(input), {}));
  const Setting setting("expr", given.items[0], scope);
  ErrorList().attempt([&] { setting.integer(); });
  periodAlongRow(expr::parse(setting.expression()), 1 << 16);

  const Location nowhere;
  const StarType& type = findStarType("Expr", nowhere);
  fireOnce(*type.make(Settings("e", type.settings, given, {}, scope)));
}

}  // namespace mdsdf
