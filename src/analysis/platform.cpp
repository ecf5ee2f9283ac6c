#include "analysis/platform.hpp"

#include <map>

#include "graph/document.hpp"
#include "graph/faults.hpp"
#include "graph/params.hpp"
#include "star/settings.hpp"
#include "star/values.hpp"

namespace mdsdf::analysis {
namespace {

constexpr int64_t kMaxCores = 1024;

class PlatformReader {
 public:
  Platform read(const Value& written) {
    platform_.where = written.where;
    checkMap(written, "'platform'", {"cores", "memory", "bandwidth"});
    const Value* cores = findEntry(written, "cores");
    if (cores == nullptr) throw Error(written.where, "the platform lacks 'cores'", {kExample});
    if (cores->kind != Value::Kind::List || cores->items.empty())
      throw Error(cores->where, "'cores' must be a list of at least one kind of core", {kExample});
    for (const Value& kind : cores->items) addCores(kind);
    if (const auto memory = entry(written, "memory")) platform_.memory = memory->integer(0);
    if (const Value* bandwidth = findEntry(written, "bandwidth")) {
      checkMap(*bandwidth, "'bandwidth'", {"scratchpad", "global"});
      readBandwidth(entry(*bandwidth, "scratchpad"), platform_.scratchpadBandwidth);
      readBandwidth(entry(*bandwidth, "global"), platform_.globalBandwidth);
    }
    return std::move(platform_);
  }

 private:
  static constexpr const char* kExample = "hint: write cores: [{type: big, count: 2, scratchpad: 100000}]";

  static void checkMap(const Value& map, std::string_view name, const std::vector<std::string>& keys) {
    expectKind(map, Value::Kind::Map, fmt::format("{} must be a map with keys such as '{}'", name, keys.front()));
    Faults faults;
    faults.checkKeys(map, keys, "key");
    faults.throwIfAny();
  }

  std::optional<Setting> entry(const Value& map, const std::string& key) {
    const Value* value = findEntry(map, key);
    return value == nullptr ? std::nullopt : std::optional(Setting(key, *value, scope_));
  }

  static void readBandwidth(const std::optional<Setting>& setting, double& bandwidth) {
    if (!setting) return;
    bandwidth = setting->number();
    if (!(bandwidth > 0)) setting->fail("must be a positive number of bytes per tick");
  }

  void addCores(const Value& kind) {
    checkMap(kind, "each of 'cores'", {"type", "count", "scratchpad"});
    const auto type = entry(kind, "type"), count = entry(kind, "count"), scratchpad = entry(kind, "scratchpad");
    if (!type) throw Error(kind.where, "this core lacks 'type'", {kExample});
    for (int64_t left = count ? count->integer(1) : 1; left > 0; --left) {
      if (std::ssize(platform_.cores) == kMaxCores)
        throw Error(kind.where, fmt::format("the platform has more than the limit of {} cores", kMaxCores));
      const std::string name = fmt::format("{}{}", type->text(), counts_[type->text()]++);
      if (std::ranges::contains(platform_.cores, name, &Platform::Core::name))
        throw Error(kind.where, fmt::format("two cores would be named '{}'", name), {"hint: rename this type"});
      platform_.cores.push_back({name, type->text(), scratchpad ? scratchpad->integer(0) : 0});
    }
  }

  EmptyScope scope_{"a platform cannot depend on the extent of a file"};
  Platform platform_;
  std::map<std::string, int> counts_;
};

/// The file may be a graph, whose params its platform may use.
Value platformIn(const std::filesystem::path& file) {
  Budget budget;
  const Value document = readDocument(file, budget);
  const Value* platform = document.kind == Value::Kind::Map ? findEntry(document, "platform") : nullptr;
  if (platform == nullptr) throw Error(document.where, "this file has no top-level key 'platform'");
  Params params(file.parent_path(), "", budget);
  if (const Value* written = findEntry(document, "params")) {
    for (size_t i = 0; i < written->keys.size(); ++i)
      params.define(written->keys[i].text, params.expand(written->items[i]));
  }
  return params.expand(*platform);
}

}  // namespace

Platform loadPlatform(const Graph& graph, const std::filesystem::path& file) {
  if (!file.empty()) return PlatformReader().read(platformIn(file));
  if (graph.platform) return PlatformReader().read(*graph.platform);
  throw Error(graph.where, "there is no platform to map the graph onto",
              {"hint: add a `platform` to the graph, or name a file that has one with --platform"});
}

}  // namespace mdsdf::analysis
