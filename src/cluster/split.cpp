#include "cluster/split.hpp"

#include <cstring>
#include <set>

#include "cluster/stages.hpp"
#include "engine/run.hpp"
#include "graph/load.hpp"
#include "io/file.hpp"
#include "io/outputs.hpp"
#include "io/paths.hpp"
#include "star/words.hpp"

namespace mdsdf::cluster {
namespace fs = std::filesystem;
namespace {

std::string taskName(size_t part) { return fmt::format("part-{}", part); }

Graph loadWithStandIn(const fs::path& file, const std::vector<std::string>& overrides, const std::string& input,
                      const SourceForm& form) {
  return loadGraphWith(file, overrides, {input, tokenSource(form, {}, Row)});
}

Schedule scheduleOf(Graph graph, int threads) {
  return makeSchedule(buildModel(std::make_shared<const Graph>(std::move(graph))), Strategy::Fast, threads);
}

std::vector<fs::path> runGraph(Graph graph, int threads, const fs::path& folder) {
  const Schedule schedule = scheduleOf(std::move(graph), threads);
  io::Outputs outputs(folder, schedule.model.graph->inputFiles);
  execute(schedule, outputs, nullptr);
  return outputs.commit();
}

// Finds a deadlock, or an output that cannot be written, before any worker has spent time.
void rehearse(const Split& split, const Division& division) {
  const Model model = scheduleOf(*division.graph, 1).model;
  io::Outputs outputs(split.outputFolder, division.graph->inputFiles);
  for (const Node& node : model.nodes)
    if (node.outputs.empty())
      onBehalfOf(node.name, node.where, [&] { node.star->prepare(bindingOf(model, node, outputs)); });
}

// A part that failed comes first, since the others were then given up.
std::vector<Finished> finishedParts(const Division& division, const fs::path& folder) {
  std::vector<Finished> parts;
  for (size_t part = 0; part < division.parts.size(); ++part) {
    std::optional<Finished> finished = findFinished(folder, taskName(part));
    if (!finished) continue;
    const Outcome& outcome = finished->outcome;
    const std::string message = fmt::format("the part with {} {}", division.partText(division.parts[part]),
                                            outcome.signal != 0 ? fmt::format("crashed: {}", strsignal(outcome.signal))
                                                                : "failed; its positions count from its own start");
    const std::vector notes{std::string(trimmed(outcome.err))};
    if (outcome.status == 2) throw Error({}, message, notes);
    if (outcome.status != 0 || outcome.signal != 0) throw RunFailure({}, message, notes);
    parts.push_back(std::move(*finished));
  }
  if (parts.size() < division.parts.size()) io::failToRead(folder, "the results of some parts are missing");
  return parts;
}

void append(io::File& to, const fs::path& path) {
  constexpr int64_t kBlockBytes = 1 << 20;
  const io::File from(path);
  std::string block;
  for (int64_t done = 0; done < from.size(); done += kBlockBytes) {
    block.resize(std::min(kBlockBytes, from.size() - done));
    from.read(done, block.data(), std::ssize(block));
    to.append(block);
  }
}

}  // namespace

Division planSplit(const Split& split, const std::string& standIn) {
  if (split.request.parts > kMostParts) throw Error(fmt::format("the limit is {} parts", kMostParts));
  Graph graph = standIn.empty()
                    ? loadGraph(split.graph, split.overrides)
                    : loadWithStandIn(split.graph, split.overrides, split.request.input, parseForm(standIn));
  Division division = divide(settleRates(std::move(graph)), split.request);
  checkStages(division);
  return division;
}

std::vector<Task> cutInput(const Split& split, const Division& division, const fs::path& folder) {
  const SourceForm form = inputForm(division);
  const std::string& input = division.input().name;
  Task common = taskOn("split", split.graph, split.overrides, [&](const fs::path& file, const auto& overrides) {
    return loadWithStandIn(file, overrides, input, form);
  });
  rehearse(split, division);
  const fs::path tokens = io::realPath(runGraph(cutGraph(division), split.threads, folder)[0]);

  common.isEssential = true;
  common.arguments.insert(common.arguments.end(),
                          {"--input=" + input, fmt::format("--axis={}", kAxisNames[division.axis]),
                           fmt::format("--parts={}", division.parts.size()), "--threads=1",
                           "--stand-in=" + formText(form), "--tokens=" + fromCurrentFolder(tokens).string()});
  for (const std::string& name : split.request.local) common.arguments.push_back("--local=" + name);
  const int64_t stride = volume(with(form.file.extent, division.axis, 1)) * form.type.bytes();
  std::vector<Task> tasks(division.parts.size(), common);
  for (size_t part = 0; part < tasks.size(); ++part) {
    const auto [start, end] = division.parts[part];
    tasks[part].name = taskName(part);
    tasks[part].arguments.push_back(fmt::format("--part={}", part));
    tasks[part].files.push_back({tokens, start * stride, (end - start) * stride});
  }
  return tasks;
}

void runPart(const Split& split, const Division& division, int64_t part, const fs::path& tokens) {
  if (part >= std::ssize(division.parts)) throw Error(fmt::format("there is no part {}", part));
  runGraph(partGraph(division, division.parts[part], tokens), split.threads, split.outputFolder);
}

std::vector<fs::path> joinParts(const Split& split, const Division& division, const fs::path& folder) {
  const std::vector<Finished> parts = finishedParts(division, folder);
  std::set<std::string_view> said;
  for (const Finished& part : parts)
    if (said.insert(part.outcome.err).second) fmt::print(stderr, "{}", part.outcome.err);
  io::Outputs joined(folder);
  for (size_t crossing = 0; crossing < division.crossings.size(); ++crossing) {
    const std::string name = crossingFile(crossing);
    io::File file(io::StagedFile{joined.stage({name}), folder / name});
    for (const Finished& part : parts) append(file, part.folder / name);
    file.close();
  }
  joined.commit();
  return runGraph(joinGraph(division, folder), split.threads, split.outputFolder);
}

}  // namespace mdsdf::cluster
