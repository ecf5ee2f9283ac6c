#include "graph/outline.hpp"

#include <algorithm>

#include "graph/document.hpp"
#include "graph/members.hpp"
#include "graph/overrides.hpp"
#include "star/find_type.hpp"
#include "star/values.hpp"

namespace mdsdf {

const std::vector<std::string> kGraphKeys{"name",   "description", "params",   "time",  "iterations",
                                          "inputs", "outputs",     "platform", "stars", "arcs"};

namespace {

namespace fs = std::filesystem;
using Kind = Value::Kind;

/// A section of a file; an empty one counts as absent.
const Value* section(const Value& document, std::string_view key) {
  const Value* value = findEntry(document, key);
  return value != nullptr && value->kind != Kind::Null ? value : nullptr;
}

void checkSections(const Value& document, Faults& faults) {
  if (document.kind == Kind::Null) throw Error(document.where, "the file is empty", {"hint: a graph needs 'stars'"});
  expectKind(document, Kind::Map, "a graph must be a map with 'stars' and 'arcs'");
  faults.checkKeys(document, kGraphKeys, "key");
  for (size_t i = 0; i < document.keys.size(); ++i) {
    // A misspelt list or map would make all that refers to its entries look wrong as well.
    const bool isKnown = std::ranges::contains(kGraphKeys, document.keys[i].text);
    if (!isKnown && !document.items[i].items.empty()) throw alreadyReported();
  }
  const Value* stars = section(document, "stars");
  if (stars == nullptr || (isMap(*stars) && stars->items.empty()))
    throw Error(document.where, "the graph has no 'stars'");
  expectKind(*stars, Kind::Map, "'stars' must be a map from each star's name to its settings");
  if (const Value* params = section(document, "params"))
    expectKind(*params, Kind::Map, "'params' must be a map from each param's name to its default");
}

bool namesGalaxy(const std::string& type) {
  return type.contains('/') || fs::path(type).extension().string().size() > 1;
}

class Outliner {
 public:
  Outliner(const std::vector<std::string>& overrides, Faults& faults)
      : faults_(faults), overrides_(parseOverrides(overrides, budget_, faults)) {}

  Outline outlineTop(const fs::path& file, bool mayBeGalaxy) {
    const Value& document = read(file);
    outline_.where = document.where;
    Params params(file.parent_path(), "", budget_);
    topParams_ = &params;
    const bool isGalaxy = section(document, "inputs") != nullptr || section(document, "outputs") != nullptr;
    Value given{.kind = Kind::Map};
    if (auto node = overrides_.extract("")) given = std::move(node.mapped());
    defineParams(params, document, given, {.mayLackParams = mayBeGalaxy && isGalaxy});
    readTopKeys(document, params);

    Member self;
    outlineFile(document, params, "", self);
    if (!self.inputs.empty()) outline_.inputs = section(document, "inputs")->where;
    for (const auto& [name, port] : self.inputs)
      for (const Terminal& terminal : port.terminals) outline_.arcs.push_back({{}, terminal, nullptr, terminal.where});
    reportUnusedOverrides();
    return std::move(outline_);
  }

 private:
  /// How a file is used: as the galaxy of a star, or else as the whole graph.
  struct Use {
    std::string star;
    Location where;
    bool mayLackParams = false;
  };

  /// Parses each file once.
  const Value& read(const fs::path& file) {
    std::error_code unresolved;
    const fs::path canonical = fs::weakly_canonical(file, unresolved);
    const auto [entry, isNew] = documents_.try_emplace(unresolved ? file : canonical);
    std::optional<Value>& document = entry->second;
    if (isNew) {
      outline_.files.push_back(file);
      Value parsed = readDocument(file, budget_);
      checkSections(parsed, faults_);
      document = std::move(parsed);
    }
    if (!document) throw alreadyReported();
    if (std::ranges::contains(chain_, &*document))
      throw Error(fmt::format("the galaxy '{}' contains itself", file.lexically_normal().string()));
    return *document;
  }

  /// `given` is expanded already for a galaxy; for the whole graph it is as `--set` wrote it.
  void defineParams(Params& params, const Value& document, const Value& given, const Use& use) {
    const Value none;
    const Value& declared = section(document, "params") != nullptr ? *section(document, "params") : none;
    std::vector<std::string> names;
    for (const Value& key : declared.keys) {
      budget_.spend(1, key.text.size(), key.where);
      params.declare(names.emplace_back(key.text));
    }
    const std::string prefix = use.star.empty() ? "" : fmt::format("galaxy '{}': ", use.star);
    const bool allKnown = faults_.checkKeys(given, names, "param", prefix);
    std::unordered_map<std::string_view, const Value*> values;
    for (size_t i = 0; i < given.keys.size(); ++i) values[given.keys[i].text] = &given.items[i];

    for (size_t i = 0; i < names.size(); ++i) {
      std::optional<Value> value;
      if (const Value* own = values[names[i]]) {
        faults_.attempt([&] { value = use.star.empty() ? params.expandOverride(*own) : *own; });
      } else if (declared.items[i].kind != Kind::Null) {
        faults_.attempt([&] { value = params.expand(declared.items[i]); }, {}, prefix);
      } else if (use.mayLackParams) {
        outline_.lacksParams = true;
      } else if (allKnown) {
        faults_.add(missingParam(declared.keys[i], use), prefix);
      }
      params.define(names[i], std::move(value));
    }
  }

  static Diagnostic missingParam(const Value& name, const Use& use) {
    const std::string message = fmt::format("the param '{}' has no default, so it must be given", name.text);
    if (use.star.empty()) return {name.where, message, {fmt::format("hint: add --set {}=VALUE", name.text)}};
    return {use.where, message, {fmt::format("hint: add '{}: VALUE'", name.text)}};
  }

  void readTopKeys(const Value& document, const Params& params) {
    const auto expanded = [&](std::string_view key) {
      std::optional<Value> value;
      if (const Value* written = section(document, key)) faults_.attempt([&] { value = params.expand(*written); });
      return value;
    };
    const auto text = [&](std::string_view key) {
      const std::optional<Value> value = expanded(key);
      if (value) faults_.attempt([&] { expectKind(*value, Kind::Scalar, fmt::format("'{}' must be text", key)); });
      return value ? value->text : "";
    };
    outline_.name = text("name");
    outline_.description = text("description");
    outline_.time = expanded("time");
    outline_.iterations = expanded("iterations");
    outline_.platform = expanded("platform");
  }

  /// Adds a file's stars and arcs, and gives `self` its ports.
  void outlineFile(const Value& document, const Params& params, const std::string& prefix, Member& self) {
    chain_.push_back(&document);
    Members members(params, outline_, budget_, faults_);
    const Value& stars = *section(document, "stars");
    for (size_t i = 0; i < stars.keys.size(); ++i) {
      Member member{stars.keys[i].text, stars.keys[i].where};
      outline_.hasAllStars &=
          faults_.attempt([&] { outlineStar(stars.keys[i], stars.items[i], params, prefix, member); });
      faults_.attempt([&] { members.add(std::move(member)); });
    }
    if (const Value* arcs = section(document, "arcs")) members.addArcs(*arcs);
    self.isGalaxy = true;
    if (const Value* inputs = section(document, "inputs"))
      self.isGalaxy &= members.mapPorts(*inputs, Side::Input, self.inputs);
    if (const Value* outputs = section(document, "outputs"))
      self.isGalaxy &= members.mapPorts(*outputs, Side::Output, self.outputs);
    members.checkGalaxyInputs();
    chain_.pop_back();
  }

  void outlineStar(const Value& key, const Value& written, const Params& params, const std::string& prefix,
                   Member& member) {
    member.name = params.expand(key).text;
    if (member.name.empty() || member.name.contains('/'))
      throw Error(key.where, fmt::format("a star's name must be a word without '/', not {}", describe(key)));
    if (member.name.size() > kMaxNameBytes)
      throw LimitError(key.where, fmt::format("a star's name is longer than the limit of {} bytes", kMaxNameBytes));
    const std::string name = prefix + member.name;
    if (names_.size() == kMaxStars)
      throw LimitError(key.where, fmt::format("the graph expands past the limit of {} stars", kMaxStars));
    budget_.spend(0, name.size(), key.where);
    names_.push_back(name);

    auto overrides = overrides_.extract(name);
    Value settings = params.expand(written);
    expectKind(settings, Kind::Map, "a star must be a map such as {type: NAME, setting: value}");
    settings.where = key.where;
    if (overrides) applyOverrides(settings, topParams_->expandOverride(overrides.mapped()));
    const Value type = takeType(settings, name);
    if (namesGalaxy(type.text)) return outlineGalaxy(type, settings, name, member);
    outline_.stars.push_back({name, key.where, &findStarType(type.text, type.where), std::move(settings)});
    member.star = static_cast<int>(outline_.stars.size()) - 1;
  }

  static Value takeType(Value& settings, std::string_view star) {
    const Value* found = findEntry(settings, "type");
    if (found == nullptr) {
      for (const Value& key : settings.keys)
        if (sameWord(key.text, "type"))
          throw Error(key.where, "unknown key " + describe(key), suggestName(key.text, {"type"}));
      throw Error(settings.where, fmt::format("the star '{}' has no 'type'", star));
    }
    Value type = *found;
    expectKind(type, Kind::Scalar, "'type' must name a star type or a galaxy's file");
    const ptrdiff_t index = found - settings.items.data();
    settings.keys.erase(settings.keys.begin() + index);
    settings.items.erase(settings.items.begin() + index);
    return type;
  }

  void outlineGalaxy(const Value& type, const Value& settings, const std::string& name, Member& member) {
    if (chain_.size() > kMaxNesting)
      throw LimitError(type.where, fmt::format("galaxies nest past the limit of {} levels", kMaxNesting));
    const fs::path file = type.folder / type.text;
    const Value* document = nullptr;
    try {
      std::error_code ignored;
      if (fs::is_other(file, ignored)) throw Error(fmt::format("the galaxy '{}' is not a regular file", file.string()));
      document = &read(file);
    } catch (Error& error) {
      error.locate(type.where);
      throw;
    }
    Params params(file.parent_path(), name + "/", budget_);
    defineParams(params, *document, settings, {name, member.where});
    outlineFile(*document, params, name + "/", member);
  }

  void reportUnusedOverrides() {
    for (const auto& [star, settings] : overrides_) {
      // It may be inside a galaxy that could not be read.
      if (!outline_.hasAllStars && star.contains('/')) continue;
      faults_.add({settings.where, fmt::format("unknown star '{}'", excerpt(star)), suggestName(star, names_)});
    }
  }

  Faults& faults_;
  Budget budget_;
  Overrides overrides_;  ///< Those not used yet.
  const Params* topParams_ = nullptr;
  std::map<fs::path, std::optional<Value>> documents_;  ///< Empty for a file at fault.
  std::vector<const Value*> chain_;                     ///< The files being expanded, outermost first.
  std::vector<std::string> names_;                      ///< Of stars and galaxies.
  Outline outline_;
};

}  // namespace

Outline outlineGraph(const fs::path& file, const std::vector<std::string>& overrides, bool mayBeGalaxy,
                     Faults& faults) {
  return Outliner(overrides, faults).outlineTop(file, mayBeGalaxy);
}

}  // namespace mdsdf
