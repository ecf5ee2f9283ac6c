#include "suite/suite.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <set>

#include "graph/document.hpp"
#include "graph/overrides.hpp"
#include "io/paths.hpp"
#include "star/values.hpp"
#include "suite/entry.hpp"

namespace mdsdf::suite {
namespace fs = std::filesystem;
namespace {

constexpr double kDefaultTimeout = 60, kLongestTimeout = 1e6;
constexpr size_t kLongestFolderName = 100;

// One thing that a case gives its graph, and the values that it takes.
struct Variable {
  std::string name;
  bool isOption, isSwept;
  std::vector<std::string> values;
};

// Users' text as one folder's name. Texts that had to change are kept apart by a hash of the original.
std::string folderName(std::string_view text) {
  std::string name;
  uint32_t hash = 2166136261;  // FNV-1a, which no library's release can change under recorded baselines.
  for (const char c : text) {
    hash = (hash ^ static_cast<unsigned char>(c)) * 16777619;
    const bool isSafe = isNameCharacter(c) || std::string_view("+-=,").contains(c) || (c == '.' && !name.empty());
    if (name.size() < kLongestFolderName && (isSafe || !name.ends_with('_'))) name += isSafe ? c : '_';
  }
  return name == text && !name.empty() ? name : fmt::format("{}~{:08x}", name, hash);
}

// The parts of `graph` that `pattern` leaves open, so that a case's name does not depend on what else matched.
std::string graphName(fs::path graph, const fs::path& pattern) {
  const auto wild = std::ranges::find_if(
      pattern, [](const fs::path& part) { return part.string().find_first_of("*?[") != std::string::npos; });
  std::string name = graph.stem();
  for (auto parts = std::distance(wild, pattern.end()); parts > 1; --parts) {
    graph = graph.parent_path();
    name.insert(0, graph.filename().string() + "-");
  }
  return folderName(name);
}

Value mapAt(const Value& entry, const std::string& key) {
  const Value* map = findEntry(entry, key);
  if (!map || map->kind == Value::Kind::Null) return {.kind = Value::Kind::Map, .where = entry.where};
  expectKind(*map, Value::Kind::Map, fmt::format("'{}' must be a map", key));
  return *map;
}

class Loader {
 public:
  explicit Loader(const fs::path& file) : document_(readDocument(file, budget_)) {
    suite_.folder = io::realPath(file.parent_path());
    suite_.file = suite_.folder / file.filename();
    suite_.baselines = fs::path("baselines") / folderName(file.stem().string());
  }

  Suite load() {
    expectKind(document_, Value::Kind::Map, "a suite must be a map that has 'cases'");
    faults_.checkKeys(document_, {"description", "defaults", "cases"}, "key");
    const Value* cases = findEntry(document_, "cases");
    faults_.attempt([&] {
      if (!cases || cases->items.empty())
        throw Error(cases ? cases->where : document_.where, "the suite lists no 'cases'");
      expectKind(*cases, Value::Kind::List, "'cases' must be a list");
      const Value defaults = mapAt(document_, "defaults");
      for (const Value& entry : cases->items) faults_.attempt([&] { addEntryCases(withDefaults(entry, defaults)); });
    });
    faults_.throwIfAny();
    return std::move(suite_);
  }

 private:
  Value withDefaults(const Value& written, const Value& defaults) {
    Value own{.kind = Value::Kind::Map, .where = written.where};
    if (isScalar(written))
      addEntry(own, scalarValue("graph", written.where), written);
    else
      own = written;
    expectKind(own, Value::Kind::Map, "a case must be a graph's path or a map");
    budget_.spendOnCopy(defaults, 0, written.where);
    for (const char* key : {"set", "matrix", "expect"}) {
      Value merged = mapAt(defaults, key), given = mapAt(own, key);
      if (findEntry(given, "error") && key == std::string_view("expect")) continue;
      applyOverrides(merged, std::move(given));
      Value change{.kind = Value::Kind::Map};
      addEntry(change, scalarValue(key, written.where), std::move(merged));
      applyOverrides(own, std::move(change));
    }
    Value entry = defaults;
    entry.where = written.where;
    applyOverrides(entry, std::move(own));
    return entry;
  }

  static std::vector<Variable> variablesOf(const Value& entry) {
    std::vector<Variable> variables;
    const auto add = [&](const Value& key, const Value& given, bool isOption, bool isSwept) {
      Variable& variable = variables.emplace_back(Variable{key.text, isOption, isSwept});
      for (const Value* value : isSwept ? itemsOf(given) : std::vector{&given})
        variable.values.push_back(overrideText(*value));
      if (variable.values.empty()) throw Error(given.where, fmt::format("'{}' has no values to sweep", key.text));
    };
    for (const bool isSwept : {false, true}) {
      const Value map = mapAt(entry, isSwept ? "matrix" : "set");
      for (size_t i = 0; i < map.items.size(); ++i) add(map.keys[i], map.items[i], false, isSwept);
    }
    for (const char* option : {"strategy", "buffers", "iterations", "threads"})
      if (const Value* given = findEntry(entry, option))
        add(scalarValue(option, {}), *given, true, given->kind == Value::Kind::List);
    // Cases run side by side already, and a memory budget should not depend on the machine.
    if (!findEntry(entry, "threads")) variables.push_back({"threads", true, false, {"1"}});
    return variables;
  }

  // A glob that matches nothing stands for itself, so that its case fails alone.
  std::vector<fs::path> graphsOf(const std::string& pattern) const {
    std::vector<fs::path> graphs;
    if (io::isGlob(suite_.folder, pattern)) {
      for (const fs::path& match : io::expandGlob(suite_.folder, pattern))
        if (io::realPath(match) != io::realPath(suite_.file))
          graphs.push_back(fs::path(pattern).is_absolute() ? match : match.lexically_relative(suite_.folder));
    }
    return graphs.empty() ? std::vector<fs::path>{pattern} : graphs;
  }

  void addEntryCases(const Value& entry) {
    faults_.checkKeys(entry,
                      {"name", "description", "graph", "set", "matrix", "strategy", "buffers", "iterations", "threads",
                       "timeout", "expect"},
                      "key");
    const Value *graphs = findEntry(entry, "graph"), *name = findEntry(entry, "name"),
                *timeout = findEntry(entry, "timeout");
    if (!graphs || itemsOf(*graphs).empty()) throw Error(entry.where, "the case has no 'graph'");
    Case base{.timeout = timeout ? settingOf("timeout", *timeout).number() : kDefaultTimeout,
              .expect = std::make_shared<Expectation>(readExpectation(mapAt(entry, "expect"), faults_))};
    if (timeout && !(base.timeout > 0 && base.timeout <= kLongestTimeout))
      settingOf("timeout", *timeout)
          .fail(fmt::format("must be a number of seconds above 0, and at most {}", kLongestTimeout));
    const std::vector<Variable> variables = variablesOf(entry);
    for (const Value* graph : itemsOf(*graphs)) {
      const std::string pattern = settingOf("graph", *graph).text();
      const bool standsAlone = isScalar(*graphs) && !io::isGlob(suite_.folder, pattern);
      for (const fs::path& path : graphsOf(pattern)) {
        base.graph = path;
        base.group = name ? folderName(settingOf("name", *name).text()) : graphName(path, pattern);
        if (name && !standsAlone) base.group += "-" + graphName(path, pattern);
        claim(base.group, entry.where);
        addSweep(base, variables, entry.where);
      }
    }
  }

  void addSweep(const Case& base, const std::vector<Variable>& variables, const Location& where) {
    int64_t count = 1;
    for (const Variable& variable : variables) count = cappedProduct(count, std::ssize(variable.values));
    if (count > kMostCases - std::ssize(suite_.cases))
      throw LimitError(where, fmt::format("the suite expands past the limit of {} cases", kMostCases));
    for (int64_t number = 0; number < count; ++number) {
      Case& added = suite_.cases.emplace_back(base);
      std::string label;
      int64_t period = count;
      for (const Variable& variable : variables) {
        period /= std::ssize(variable.values);
        const std::string& value = variable.values[number / period % variable.values.size()];
        const std::string assignment = variable.name + "=" + value;
        budget_.spend(1, std::ssize(assignment), where);
        (variable.isOption ? added.options : added.overrides)
            .push_back(variable.isOption ? "--" + assignment : assignment);
        if (!variable.isSwept) continue;
        added.swept.emplace_back(variable.name, value);
        label += (label.empty() ? "" : ",") + assignment;
      }
      added.name = label.empty() ? base.group : base.group + "/" + folderName(label);
      if (!label.empty()) claim(added.name, where);
    }
  }

  void claim(const std::string& name, const Location& where) {
    if (!names_.insert(name).second)
      throw Error(where, fmt::format("two cases are named '{}'", name),
                  {"hint: give one a 'name', and sweep no value twice"});
  }

  Budget budget_;
  Faults faults_;
  Value document_;
  Suite suite_;
  std::set<std::string> names_;
};

}  // namespace

Suite loadSuite(const fs::path& file) { return Loader(file).load(); }

void selectCases(Suite& suite, const std::vector<std::string>& patterns, const std::vector<std::string>& names) {
  if (patterns.empty() && names.empty()) return;
  std::set<std::string> kept;
  for (const bool exact : {false, true}) {
    for (const std::string& wanted : exact ? names : patterns) {
      const std::string pattern = "*" + wanted + "*";
      bool matched = false;
      for (const Case& test : suite.cases) {
        if (exact ? test.name != wanted : fnmatch(pattern.c_str(), test.name.c_str(), 0) != 0) continue;
        kept.insert(test.name);
        matched = true;
      }
      if (!matched) throw Error({}, fmt::format("no case matches '{}'", wanted), {"hint: --list shows the names"});
    }
  }
  std::erase_if(suite.cases, [&](const Case& test) { return !kept.contains(test.name); });
}

}  // namespace mdsdf::suite
