#include "report/pages/timing_pages.hpp"

#include <map>

#include "io/plot/charts.hpp"
#include "model/balance.hpp"
#include "report/analysis.hpp"
#include "report/exploration.hpp"
#include "report/pages/page.hpp"
#include "report/table.hpp"
#include "star/words.hpp"

namespace mdsdf::pages {
namespace {

using analysis::Mapping;
using analysis::TimedFiring;

constexpr std::string_view kPeriodLabel = "period, in ticks per iteration";

// One lane for each core, or for each star. Firings that overlap get lanes of their own, up to a few.
std::vector<plot::GanttChart::Lane> lanesOf(std::vector<TimedFiring> firings) {
  constexpr size_t kMostOverlapping = 8;
  std::ranges::stable_sort(firings, {}, &TimedFiring::start);
  std::map<std::string, size_t> places;
  std::vector<std::vector<plot::GanttChart::Lane>> owners;
  for (const TimedFiring& firing : firings) {
    const std::string& owner = firing.core.empty() ? firing.star : firing.core;
    const auto [place, isNew] = places.try_emplace(owner, owners.size());
    if (isNew) owners.push_back({{excerpt(owner)}});
    std::vector<plot::GanttChart::Lane>& lanes = owners[place->second];
    size_t lane = 0;
    const auto start = static_cast<double>(firing.start);
    while (lane + 1 < kMostOverlapping && !lanes[lane].bars.empty() && lanes[lane].bars.back().end > start)
      if (++lane == lanes.size()) lanes.emplace_back();
    lanes[lane].bars.push_back(
        {start, static_cast<double>(firing.end), static_cast<size_t>(firing.iteration),
         firing.core.empty() ? "" : firing.star,
         fmt::format("{} {}: {} to {}", excerpt(firing.star), toText(firing.position, 0), firing.start, firing.end)});
  }
  if (!firings.front().core.empty())
    std::ranges::sort(owners, {}, [](const auto& lanes) { return std::pair(lanes[0].name.size(), lanes[0].name); });
  std::vector<plot::GanttChart::Lane> all;
  for (const auto& lanes : owners) all.insert(all.end(), lanes.begin(), lanes.end());
  return all;
}

Html ganttPart(std::vector<TimedFiring> firings) {
  constexpr size_t kMostBytes = 5'000'000;
  Html tooMany = paragraph("There are too many firings to chart.");
  if (firings.empty()) return tooMany;
  std::string svg = plot::svgOf(plot::GanttChart{{.x = "ticks"}, lanesOf(std::move(firings))});
  if (svg.size() > kMostBytes) return tooMany;
  return element("div class=scroll", drawing(std::move(svg))) +
         note("Each iteration has a colour of its own. Rest the pointer on a bar for its firing.");
}

Diagram plainDiagram(const std::shared_ptr<const Graph>& graph) {
  return {graph, solveBalance(*graph, Topology(*graph))};
}

Html tradeoffChart(const analysis::Sizings& front) {
  plot::Series series{.isStaircase = true};
  for (const analysis::Sizing& point : front.points)
    series.points.push_back({static_cast<double>(point.tokens), point.period.value()});
  return drawing(plot::svgOf(plot::LineChart{.labels = {.x = "tokens in all buffers", .y = std::string(kPeriodLabel)},
                                             .series = {series},
                                             .xKind = plot::Scale::Kind::Whole}));
}

using Designs = std::vector<const Mapping*>;

// The shortest period within each cost.
plot::Series staircase(std::string name, Designs designs, const std::function<double(const Mapping&)>& cost) {
  std::ranges::sort(designs, {}, [&](const Mapping* design) { return std::pair(cost(*design), design->score.period); });
  plot::Series series{std::move(name), {}, true};
  for (const Mapping* design : designs) {
    const double period = design->score.period.value();
    if (series.points.empty() || period < series.points.back().y) series.points.push_back({cost(*design), period});
  }
  return series;
}

// One of two equal lines would hide the other.
void addOrMerge(plot::LineChart& chart, plot::Series series) {
  const auto same = std::ranges::find(chart.series, series.points, &plot::Series::points);
  if (same == chart.series.end())
    chart.series.push_back(std::move(series));
  else
    same->name += " and " + series.name;
}

Html frontsPart(const std::vector<analysis::ApproachFront>& fronts) {
  constexpr size_t kMostCoreCounts = 8;  // Then the colours would repeat.
  const bool isLarge = fronts.back().designs.front().score.bytes >= 10 << 20;
  const auto memory = [&](const Mapping& design) { return std::ldexp(design.score.bytes, isLarge ? -20 : -10); };
  const auto cores = [](const Mapping& design) { return design.score.cores; };
  const auto chart = [](std::string title, std::string x) {
    return plot::LineChart{.labels = {std::move(title), "", std::move(x), std::string(kPeriodLabel)},
                           .width = kGridChartWidth};
  };
  const std::string memoryLabel = isLarge ? "memory, in MiB" : "memory, in KiB";
  plot::LineChart byCores = chart("Period against cores", "cores"),
                  byMemory = chart("Period against memory", memoryLabel),
                  byBoth = chart("The same for each number of cores", memoryLabel);
  byCores.xKind = plot::Scale::Kind::Whole;
  for (const analysis::ApproachFront& front : fronts) {
    Designs designs;
    for (const Mapping& design : front.designs) designs.push_back(&design);
    const std::string name(approachName(front.approach));
    addOrMerge(byCores, staircase(name, designs, cores));
    addOrMerge(byMemory, staircase(name, designs, memory));
  }

  std::map<int, Designs> designsOfCores;
  for (const Mapping& design : fronts.back().designs) designsOfCores[design.score.cores].push_back(&design);
  for (const size_t place : evenlySpaced(designsOfCores.size(), kMostCoreCounts)) {
    const auto& [count, designs] = *std::next(designsOfCores.begin(), place);
    byBoth.series.push_back(staircase(counted(count, "core"), designs, memory));
  }
  const bool addsNothing = designsOfCores.size() == 1 || designsOfCores.size() == fronts.back().designs.size();
  return note("Each line is the shortest period that so many cores, or so much memory, allow.") +
         grid(drawing(plot::svgOf(byCores)) + drawing(plot::svgOf(byMemory)) +
              (addsNothing ? Html{} : drawing(plot::svgOf(byBoth))));
}

}  // namespace

int64_t chartedIterations(const Graph& graph) {
  constexpr double kFewFirings = 2000, kMostFirings = 200'000, kMostIterations = 4;
  double firings = 0;
  for (const Shape& repetitions : solveBalance(graph, Topology(graph)))
    firings += static_cast<double>(volume(repetitions));
  return firings > kMostFirings ? 0 : static_cast<int64_t>(std::clamp(kFewFirings / firings, 1.0, kMostIterations));
}

std::string analysisPage(const std::shared_ptr<const Graph>& graph, analysis::Analysis analysis) {
  Diagram diagram = plainDiagram(graph);
  Html summary = paragraph("The graph deadlocks in the capacities that it states."), gantt;
  if (analysis.pace) {
    analysis::Pace& pace = *analysis.pace;
    summary = facts({{std::string(kPeriodLabel), pace.period.text()},
                     {"latency, in ticks", std::to_string(pace.latency)},
                     {"stars on the critical cycle", std::to_string(pace.criticalCycle.size())}});
    const std::set<std::string> critical(pace.criticalCycle.begin(), pace.criticalCycle.end());
    for (int star = 0; star < std::ssize(graph->stars); ++star)
      if (critical.contains(graph->stars[star].name)) diagram.redStars.insert(star);
    gantt = ganttPart(std::exchange(pace.firings, {}));
  }
  Page page("mdsdf analyze", *graph, summary);
  page.addSection("Diagram",
                  diagramFigure(diagram, "The stars of the critical cycle, which sets the period, are red."));
  if (analysis.pace) page.addSection("Firings", gantt);
  if (analysis.tradeoff && !analysis.tradeoff->points.empty())
    page.addSection("Room against period", tradeoffChart(*analysis.tradeoff));
  page.addSection("Figures", listing(analysisText(analysis)));
  return page.finish();
}

std::string explorationPage(const std::shared_ptr<const Graph>& graph, analysis::Exploration exploration) {
  const std::vector<Mapping>& designs = exploration.fronts.back().designs;
  std::vector<Fact> summary{{"designs on the front", std::to_string(designs.size())}};
  if (!designs.empty()) {
    const analysis::Score& fastest = designs[exploration.fastest].score;
    summary.insert(summary.end(), {{"shortest period, in ticks", fastest.period.text()},
                                   {"its cores", std::to_string(fastest.cores)},
                                   {"its memory", bytesText(fastest.bytes)}});
  }
  Page page("mdsdf explore", *graph, facts(summary));
  if (!designs.empty()) {
    page.addSection("Fronts", frontsPart(exploration.fronts));
    page.addSection("The fastest design", ganttPart(std::exchange(exploration.firings, {})));
  }
  page.addSection("Diagram",
                  diagramFigure(plainDiagram(graph), "Ports show their rates, and \u00D7 a star's repetitions."));
  page.addSection("Figures", listing(explorationText(exploration)));
  return page.finish();
}

}  // namespace mdsdf::pages
