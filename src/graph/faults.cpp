#include "graph/faults.hpp"

#include <algorithm>
#include <array>
#include <unordered_set>

#include "graph/limits.hpp"
#include "star/values.hpp"

namespace mdsdf {
namespace {

/// Finding the nearest name takes time in proportion to the graph, so the number of errors must be bounded.
constexpr int kMostFaults = 40;

bool sameFault(const Diagnostic& a, const Diagnostic& b) {
  return a.where.source == b.where.source && a.where.line == b.where.line && a.where.column == b.where.column &&
         a.message == b.message;
}

}  // namespace

bool Faults::attempt(const std::function<void()>& step, const Location& where, std::string_view prefix) {
  try {
    step();
    return true;
  } catch (const LimitError&) {
    throw;
  } catch (Error& error) {
    error.locate(where);
    for (const Diagnostic& diagnostic : error.diagnostics()) add(diagnostic, prefix);
    return false;
  }
}

void Faults::add(Diagnostic diagnostic, std::string_view prefix) {
  if (std::ranges::none_of(faults_, [&](const Fault& f) { return sameFault(f.diagnostic, diagnostic); }))
    faults_.push_back({std::move(diagnostic), std::string(prefix)});
  if (++met_ == kMostFaults) throw LimitError(fmt::format("stopped after {} errors, counting repeats", kMostFaults));
}

void Faults::throwIfAny(const std::vector<Diagnostic>& last) const {
  if (faults_.empty() && last.empty()) return;
  std::vector<const SourceText*> files;
  std::vector<std::array<size_t, 3>> order;
  for (const Fault& fault : faults_) {
    const Location& where = fault.diagnostic.where;
    files.push_back(where.source.get());
    const size_t file = std::ranges::find(files, where.source.get()) - files.begin();
    order.push_back({file, static_cast<size_t>(where.line), order.size()});
  }
  std::ranges::sort(order);
  std::vector<Diagnostic> diagnostics;
  for (const auto& [file, line, index] : order)
    diagnostics.emplace_back(faults_[index].diagnostic).message.insert(0, faults_[index].prefix);
  diagnostics.insert(diagnostics.end(), last.begin(), last.end());
  throw Error(std::move(diagnostics));
}

bool Faults::checkKeys(const Value& map, const std::vector<std::string>& valid, std::string_view what,
                       std::string_view prefix) {
  const std::unordered_set<std::string_view> names(valid.begin(), valid.end());
  bool known = true;
  for (const Value& key : map.keys) {
    if (names.contains(key.text)) continue;
    known = false;
    add({key.where, fmt::format("unknown {} {}{}", what, describe(key), valid.empty() ? "; it has none" : ""),
         suggestName(key.text, valid)},
        prefix);
  }
  return known;
}

void expectKind(const Value& value, Value::Kind kind, std::string_view rule) {
  if (value.kind != kind) throw Error(value.where, fmt::format("{}, not {}", rule, describe(value)));
}

}  // namespace mdsdf
