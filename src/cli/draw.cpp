#include "cli/file_option.hpp"
#include "cli/schedule_options.hpp"
#include "report/diagram/diagram.hpp"
#include "report/diagram/graphviz.hpp"

namespace mdsdf::cli {
namespace {

class Draw final : public Command {
 public:
  std::vector<Option> options() override { return planning_.options({file_.option()}); }

  int run() override {
    const Diagram diagram = survey();
    const std::string dot = dotText(diagram, true);
    if (!file_) {
      fmt::print("{}", dot);
      return 0;
    }
    file_.check(diagram.graph->inputFiles);
    const std::string extension = io::extensionOf(file_.path());
    file_.write(diagram.graph->inputFiles, extension == ".dot" ? dot : layOut(dot, extension.substr(1)));
    fmt::print("wrote {}\n", file_.path());
    return 0;
  }

 private:
  // A graph that cannot be scheduled is drawn with what was found before the fault.
  Diagram survey() const {
    Graph graph = planning_.read();
    Diagram partial{std::make_shared<const Graph>(graph)};  // It shares the stars, whose rates are settled in place.
    try {
      Model model = planning_.model(std::move(graph));
      partial.repetitions = model.repetitions;
      return diagramOf(planning_.schedule(std::move(model)));
    } catch (const Error& error) {
      for (const Diagnostic& fault : error.diagnostics()) warn(fault);
      showFault(partial, error);
      return partial;
    }
  }

  ScheduleOptions planning_{Strategy::Flat};
  FileOption file_{
      "-o,--output", "The diagram: .svg, .png or .dot (default: DOT on standard output)", {".svg", ".png", ".dot"}};
};

const Registration<Draw> kDraw("draw", "Draw a graph's block diagram, even if it is inconsistent or deadlocks");

}  // namespace
}  // namespace mdsdf::cli
