#include "cluster/split.hpp"

#include "cli/graph_options.hpp"
#include "report/progress.hpp"
#include "report/split.hpp"

namespace mdsdf::cli {
namespace {

class Split final : public Command {
 public:
  std::vector<Option> options() override {
    std::vector<Option> all = graph_.options();
    all.insert(
        all.end(),
        {{"--input", &input_, "The source whose file to split (default: the only one)", "STAR"},
         {"--axis", &axis_, "Split it along this axis (default: time)", "AXIS",
          std::vector<std::string>(kAxisNames.begin(), kAxisNames.end())},
         {"--parts", &parts_, "Into at most this many parts (default: 2)", "N", {}, 1},
         {"--local", &local_, "Run this star or galaxy, and what follows it, on the joined parts", "NAME"},
         {"--out", &folder_, "Where the joined outputs go (default: the current folder)", "DIR"},
         {"--json", &json_, "Print the result as JSON"},
         threads_.option(),
         {"--tasks", &tasksFolder_, "For scripts/cluster.py: cut the input here, and print the parts' runs", "DIR"},
         {"--finished", &finished_, "For scripts/cluster.py: join the results of those runs from here", "DIR"},
         {"--part", &part_, "For a worker: run this part", "N"},
         {"--stand-in", &standIn_, "For a worker: the form of the whole input", "JSON"},
         {"--tokens", &tokens_, "For a worker: the part's tokens", "FILE"}});
    return all;
  }

  int run() override {
    cluster::Split split{
        graph_.file(), graph_.overrides(), {input_, {}, local_, parts_.value_or(2)}, threads_.count(), folder_};
    if (!axis_.empty())
      split.request.axis = static_cast<Axis>(std::ranges::find(kAxisNames, axis_) - kAxisNames.begin());
    const cluster::Division division = planSplit(split, standIn_);
    if (part_) {
      runPart(split, division, *part_, tokens_);
    } else if (!tasksFolder_.empty()) {
      fmt::print("{}", cluster::tasksJson(cutInput(split, division, tasksFolder_)));
    } else {
      const PrintRoute route(json_ ? stderr : stdout);
      const auto outputs =
          finished_.empty() ? std::vector<std::filesystem::path>{} : joinParts(split, division, finished_);
      fmt::print("{}", (json_ ? splitJson : splitText)(division, outputs));
    }
    return 0;
  }

 private:
  GraphOptions graph_;
  ThreadOption threads_;
  std::string input_, axis_, folder_ = ".", tasksFolder_, finished_, standIn_, tokens_;
  std::vector<std::string> local_;
  std::optional<std::int64_t> parts_, part_;
  bool json_ = false;
};

const Registration<Split> kSplit("split", "Show how an input splits into parts that run apart");

}  // namespace
}  // namespace mdsdf::cli
