#include "cli/graph_options.hpp"
#include "cli/timing_options.hpp"
#include "core/terminal.hpp"
#include "report/analysis.hpp"
#include "report/pages/timing_pages.hpp"
#include "report/timing_json.hpp"

namespace mdsdf::cli {
namespace {

class Analyze final : public Command {
 public:
  std::vector<Option> options() override {
    std::vector<Option> all = graph_.options();
    all.push_back({"--tradeoff", &options_.tradeoff, "Find the least buffers for every period"});
    all.push_back({"--period", &options_.period, "Find the least buffers for this period", "TICKS"});
    all.push_back(buffers_.option());
    timing_.addTo(all);
    return all;
  }

  int run() override {
    options_.buffering = buffers_.buffering();
    const auto graph = graph_.load();
    options_.listedIterations = timing_.listedIterations(*graph);
    if (timing_.report()) timing_.report().check(graph->inputFiles);
    analysis::Patience patience = options_.tradeoff || options_.period ? timing_.startSearch() : analysis::Patience();
    analysis::Analysis found = analysis::analyze(graph, options_, patience);
    if (timing_.report()) timing_.report().write(graph->inputFiles, pages::analysisPage(graph, found));
    if (found.pace && !timing_.printsFirings()) found.pace->firings.clear();
    fmt::print("{}", timing_.json() ? analysisJson(found) : terminal::colourHeadings(analysisText(found)));
    return 0;
  }

 private:
  GraphOptions graph_;
  BufferOption buffers_;
  TimingOptions timing_;
  analysis::AnalysisOptions options_;
};

const Registration<Analyze> kAnalyze("analyze", "Find a graph's period, and how it trades against buffer sizes");

}  // namespace
}  // namespace mdsdf::cli
