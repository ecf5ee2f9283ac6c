#include "cluster/task.hpp"

#include <nlohmann/json.hpp>
#include <set>

#include "io/file.hpp"
#include "io/paths.hpp"

namespace mdsdf::cluster {
namespace fs = std::filesystem;
namespace {

// Of a NAME=VALUE whose value is the absolute path of an input, of its folder, or of a glob that matches it.
void makeRelative(std::string& assignment, const std::vector<fs::path>& inputs) {
  const size_t start = assignment.find('=') + 1;
  const std::string value = assignment.substr(start), fixed = value.substr(0, value.find_first_of("*?["));
  const auto isMeant = [&](const fs::path& input) { return input.string().starts_with(fixed); };
  if (value.starts_with('/') && std::ranges::any_of(inputs, isMeant))
    assignment.replace(start, value.size(), fromCurrentFolder(value).string());
}

// Where a worker must put its copy of `input`.
fs::path placeOf(const fs::path& input) {
  if (input.is_absolute()) {
    throw Error({}, fmt::format("a worker cannot find '{}', since its path is absolute", input.string()),
                {"hint: make the path relative, or give it with --set"});
  }
  // Among copies there is no link for ".." to follow, and it may not climb above their root.
  const fs::path below = (fs::current_path().relative_path() / input).lexically_normal();
  if (std::error_code ignored; *below.begin() == ".." || !fs::equivalent("/" / below, input, ignored)) {
    throw Error({}, fmt::format("a worker cannot find '{}', since its '..' leads elsewhere there", input.string()),
                {"hint: give a path that passes through no symbolic link"});
  }
  return "/" / below;
}

}  // namespace

fs::path fromCurrentFolder(const fs::path& path) {
  return fs::path("/").lexically_relative(fs::current_path()) / path.relative_path();
}

Task taskOn(const std::string& command, fs::path graph, std::vector<std::string> overrides, const GraphLoader& load) {
  graph = graph.is_absolute() ? fromCurrentFolder(graph) : graph.string().starts_with('-') ? "." / graph : graph;
  std::vector<fs::path> inputs = load(graph, overrides).inputFiles;
  if (std::ranges::any_of(inputs, &fs::path::is_absolute)) {
    for (std::string& assignment : overrides) makeRelative(assignment, inputs);
    inputs = load(graph, overrides).inputFiles;
  }
  Task task{.arguments = {command}, .folder = fs::current_path()};
  for (const std::string& assignment : overrides) task.arguments.push_back("--set=" + assignment);
  task.arguments.push_back(graph);
  std::set<fs::path> places;
  for (const fs::path& input : inputs) places.insert(placeOf(input));
  for (const fs::path& place : places) task.files.push_back({place});
  return task;
}

std::string tasksJson(const std::vector<Task>& tasks) {
  using nlohmann::json;
  const auto orNull = [](const auto& value) { return value ? json(*value) : json(); };
  json list = json::array();
  for (const Task& task : tasks) {
    json files = json::array();
    for (const Task::File& file : task.files)
      files.push_back({{"path", file.path.string()}, {"offset", file.offset}, {"bytes", orNull(file.bytes)}});
    list.push_back({{"name", task.name},
                    {"arguments", task.arguments},
                    {"folder", task.folder.string()},
                    {"files", files},
                    {"timeout", orNull(task.timeout)},
                    {"essential", task.isEssential}});
  }
  try {
    return list.dump() + '\n';
  } catch (const json::type_error&) {
    throw Error("paths and settings that go to workers must be valid UTF-8");
  }
}

std::optional<Finished> findFinished(const fs::path& folder, const std::string& name) {
  const fs::path record = folder / name / "outcome.json";
  if (std::error_code ignored; !fs::exists(record, ignored)) return std::nullopt;
  const io::File file(record);
  try {
    const nlohmann::json json = nlohmann::json::parse(file.head(file.size()));
    const std::vector<std::string> outputs = json.at("outputs");
    return Finished{{json.at("timed_out"), json.at("signal"), json.at("status"), json.at("stdout"), json.at("stderr")},
                    json.at("seconds"),
                    folder / name / "out",
                    {outputs.begin(), outputs.end()}};
  } catch (const nlohmann::json::exception& error) {
    io::failToRead(record, error.what());
  }
}

}  // namespace mdsdf::cluster
