#include "graph/star_maker.hpp"

#include <algorithm>

#include "core/stopwatch.hpp"
#include "graph/document.hpp"
#include "star/extents.hpp"
#include "star/values.hpp"

namespace mdsdf {
namespace {

bool usesExtents(const Value& value) {
  return findExtentCall(value.arithmetic) || std::ranges::any_of(value.items, usesExtents);
}

/// An empty param stands for a setting that is left out.
bool isLeftOut(const Value& value) {
  return isScalar(value) && value.text.empty() && (value.fromCommandLine || !paramsIn(value).empty());
}

Value without(const Value& map, bool (*unwanted)(const Value&)) {
  Value rest{.kind = Value::Kind::Map, .where = map.where};
  for (size_t i = 0; i < map.keys.size(); ++i)
    if (!unwanted(map.items[i])) addEntry(rest, map.keys[i], map.items[i]);
  return rest;
}

/// A fault in a value that a param or `--set` gave lies far from the star, which a note then points to.
std::unique_ptr<Star> makeStar(const Outline::StarEntry& entry, const Settings& settings) {
  try {
    return entry.type->make(settings);
  } catch (const LimitError&) {
    throw;
  } catch (const std::bad_alloc&) {
    throw LimitError(entry.where, fmt::format("the settings of '{}' do not fit in memory", entry.name));
  } catch (const Error& error) {
    std::vector<Diagnostic> diagnostics = error.diagnostics();
    for (Diagnostic& diagnostic : diagnostics) {
      const Location& where = diagnostic.where;
      if (where.source && (where.source != entry.where.source || where.line < entry.where.line))
        diagnostic.notes.push_back("the star is " + placeText(entry.where));
    }
    throw Error(std::move(diagnostics));
  }
}

}  // namespace

Value defaultSettings(const StarType& type) {
  Value defaults{.kind = Value::Kind::Map};
  Budget budget;
  for (const SettingSpec& spec : type.settings) {
    if (spec.fallback != kRequired && spec.fallback != kOptional)
      addEntry(defaults, scalarValue(spec.name, {}), parseYamlAt(spec.fallback, {}, budget));
  }
  return defaults;
}

StarMaker::StarMaker(const Outline& outline, Graph& graph, Faults& faults)
    : outline_(outline), graph_(graph), faults_(faults), tried_(outline.stars.size()) {
  for (const Outline::StarEntry& entry : outline.stars) {
    indices_.emplace(entry.name, graph.stars.size());
    graph.stars.push_back({entry.name, entry.type->name, entry.where});
  }
}

void StarMaker::substitute(std::string_view name, const std::shared_ptr<Star>& star) {
  const size_t index = findStar(name, {});
  tried_[index] = true;
  graph_.stars[index].star = measured_[index] = star;
}

void StarMaker::makeAll() {
  for (size_t i = 0; i < tried_.size(); ++i) makeOnce(i);
}

void StarMaker::makeOnce(size_t index) {
  if (tried_[index]) return;
  tried_[index] = true;
  graph_.stars[index].star = construct(outline_.stars[index], outline_.stars[index].settings);
}

std::shared_ptr<Star> StarMaker::construct(const Outline::StarEntry& entry, const Value& settings) {
  const StarType& type = *entry.type;
  const std::string prefix = fmt::format("{} '{}': ", type.name, entry.name);
  std::vector<std::string> names;
  names.reserve(type.settings.size());
  for (const SettingSpec& spec : type.settings) names.push_back(spec.name);
  if (!faults_.checkKeys(settings, names, "setting", prefix)) return nullptr;

  const Value given = without(settings, isLeftOut);
  const Settings readable(entry.name, type.settings, given, defaultsOf(type), *this);
  bool complete = true;
  for (const SettingSpec& spec : type.settings)
    if (spec.fallback == kRequired) complete &= faults_.attempt([&] { readable[spec.name]; }, entry.where, prefix);
  if (!complete) return nullptr;

  std::shared_ptr<Star> star;
  const double ioBefore = graph_.ioSeconds;
  const Stopwatch stopwatch;
  faults_.attempt([&] { star = makeStar(entry, readable); }, entry.where, prefix);
  if (star && star->traits.usesFiles) graph_.ioSeconds = ioBefore + stopwatch.seconds();
  return star;
}

const Value& StarMaker::defaultsOf(const StarType& type) {
  const auto [entry, isNew] = defaults_.try_emplace(&type);
  if (isNew) entry->second = defaultSettings(type);
  return entry->second;
}

size_t StarMaker::findStar(std::string_view name, const Location& where) const {
  // `rows($source)` arrives as "galaxy/(name)", and the name may come from any graph around that galaxy.
  const size_t open = name.ends_with(')') ? name.find('(') : std::string_view::npos;
  std::string_view scope = open == std::string_view::npos ? "" : name.substr(0, open);
  std::string own(name.substr(scope.size()));
  if (open != std::string_view::npos) std::erase_if(own, [](char c) { return c == '(' || c == ')'; });
  for (;; scope = scope.substr(0, scope.rfind('/', scope.size() - 2) + 1)) {
    if (const auto found = indices_.find(std::string(scope) + own); found != indices_.end()) return found->second;
    if (scope.size() < 2) break;
  }
  if (!outline_.hasAllStars) throw alreadyReported();
  std::vector<std::string> names;
  names.reserve(outline_.stars.size());
  for (const Outline::StarEntry& entry : outline_.stars) names.push_back(entry.name);
  throw Error(where, fmt::format("there is no file source '{}' to measure", excerpt(own)), suggestName(own, names));
}

Shape StarMaker::fileExtent(std::string_view star, const Location& where) {
  const size_t index = findStar(star, where);
  const Outline::StarEntry& entry = outline_.stars[index];
  const auto notASource = [&] {
    return Error(where, fmt::format("'{}' is no file source, so it has no rows(), cols() or planes()", entry.name));
  };
  const std::vector<SettingSpec>& specs = entry.type->settings;
  if (std::ranges::none_of(specs, [](const auto& spec) { return spec.kind == SettingKind::InputPath; }))
    throw notASource();
  const auto [measured, isNew] = measured_.try_emplace(index);
  if (isNew && usesExtents(entry.settings)) {
    // A file's extent does not depend on extents, so a source may be cut into blocks by its own or another's.
    measured->second = construct(entry, without(entry.settings, usesExtents));
  } else if (isNew) {
    makeOnce(index);
    measured->second = graph_.stars[index].star;
  }
  if (!measured->second) throw alreadyReported();
  const std::optional<FileSource>& file = measured->second->file;
  if (!file) throw notASource();
  return file->extent;
}

}  // namespace mdsdf
