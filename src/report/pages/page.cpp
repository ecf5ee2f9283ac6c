#include "report/pages/page.hpp"

#include "io/plot/markup.hpp"
#include "report/diagram/graphviz.hpp"
#include "report/table.hpp"

namespace mdsdf::pages {
namespace {

constexpr std::string_view kHead = R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; img-src data:; media-src data:; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<style>
:root { color-scheme: only light; scroll-padding-top: 56px }
body { margin: 0; background: #f5f7fa; color: #1f2933; font: 15px/1.45 system-ui, Helvetica, Arial, sans-serif }
header, nav div, main { max-width: 1120px; margin: auto; padding: 0 20px }
header { padding-top: 24px; padding-bottom: 12px }
h1, h2, h3, p { margin: 0 0 10px; overflow-wrap: anywhere }
h1 { font-size: 28px } h2 { font-size: 19px } h3 { font-size: 15px; margin-top: 18px }
.kind, .note, dt { color: #616e7c; font-size: 13px } .kind { margin: 0 } * + .note { margin-top: 8px }
nav { position: sticky; top: 0; z-index: 2; background: #f5f7fa; padding: 8px 0; border-bottom: 1px solid #d9dee4 }
nav a { color: #0068a3; margin-right: 20px; text-decoration: none; display: inline-block }
section { background: white; border: 1px solid #e4e7eb; border-radius: 8px; margin: 18px 0; padding: 18px 20px }
dl { display: flex; flex-wrap: wrap; gap: 10px; margin: 14px 0 0 } dd { margin: 0; font-size: 19px; font-weight: 600 }
dl div { background: white; border: 1px solid #e4e7eb; border-radius: 8px; padding: 8px 16px }
.scroll, pre { max-height: 78vh; overflow: auto }
pre { margin: 0; padding: 12px; background: #f5f7fa; border-radius: 6px; font: 13px/1.5 ui-monospace, monospace }
table { border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums }
th, td { padding: 4px 12px; text-align: left; border-bottom: 1px solid #e4e7eb; overflow-wrap: break-word }
th { position: sticky; top: 0; background: white; color: #616e7c; white-space: nowrap }
.r { text-align: right; white-space: nowrap }
.bar { width: 260px } .bar div { height: 12px; min-width: 1px; background: #0072b2; border-radius: 2px }
.drawing svg, img { max-width: 100%; height: auto; vertical-align: top }
.grid { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(440px, 100%), 1fr)); gap: 20px }
.grid + .grid { margin-top: 20px } .grid.small { grid-template-columns: repeat(auto-fill, minmax(300px, 1fr)) }
figure { margin: 0; min-width: 0 } figcaption { margin-bottom: 6px; overflow-wrap: anywhere }
figcaption .note { display: block; margin: 0 }
figure img { max-height: 70vh; object-fit: contain; object-position: left top }
.ringed { position: relative; width: fit-content } .ringed img { max-height: none }
.ringed i { position: absolute; padding: 9px; margin: -11px; border: 2px solid #f33; border-radius: 50% }
audio { width: 100%; max-width: 524px } .failed { color: #c21616 } pre + .grid { margin-top: 12px }
.diagram svg { display: block; margin: auto }
#full:not(:checked) ~ .diagram svg { max-width: 100%; height: auto }
</style>
)";

// Its titles would show Graphviz's own names for things under the pointer.
std::string withoutPrologueAndTitles(std::string_view svg) {
  constexpr std::string_view kEnd = "</title>";
  svg.remove_prefix(std::min(svg.find("<svg"), svg.size()));
  std::string kept;
  for (size_t at = 0; (at = svg.find("<title>")) != std::string_view::npos;) {
    kept += svg.substr(0, at);
    svg.remove_prefix(svg.find(kEnd, at) + kEnd.size());
  }
  return kept.append(svg);
}

std::string titleOf(const Graph& graph) {
  if (!graph.name.empty() || !graph.where.source) return graph.name;
  return std::filesystem::path(graph.where.source->name).filename().string();
}

}  // namespace

Html text(std::string_view text) { return {plot::escaped(text)}; }

Html element(std::string_view tag, const Html& content) {
  return {fmt::format("<{}>{}</{}>", tag, content.markup, tag.substr(0, tag.find(' ')))};
}

Html paragraph(std::string_view words) { return element("p", text(words)); }
Html note(std::string_view words) { return element("p class=note", text(words)); }
Html subheading(std::string_view words) { return element("h3", text(words)); }

Html listing(std::string_view lines) {
  constexpr size_t kMostBytes = 200'000;
  const Html start = element("pre", text(lines.substr(0, kMostBytes)));
  return lines.size() <= kMostBytes ? start : start + note("The rest is too long for this page.");
}

Html image(const std::string& url, std::string_view description, std::string_view style) {
  return {fmt::format(R"(<img src="{}" alt="{}" style="{}">)", url, plot::escaped(description), style)};
}

Html grid(const Html& figures, bool small) {
  return element(small ? "div class=\"grid small\"" : "div class=grid", figures);
}

Html drawing(std::string svg) { return element("div class=drawing", {std::move(svg)}); }

std::vector<size_t> evenlySpaced(size_t count, size_t most) {
  std::vector<size_t> chosen(std::min(count, most));
  for (size_t i = 1; i < chosen.size(); ++i) chosen[i] = i * (count - 1) / (chosen.size() - 1);
  return chosen;
}

Html facts(const std::vector<Fact>& facts) {
  Html tiles;
  for (const Fact& fact : facts)
    tiles += element("div", element("dt", text(fact.name)) + element("dd", text(fact.value)));
  return element("dl", tiles);
}

Html table(std::string_view alignment, const Rows& rows, std::span<const double> shares) {
  constexpr size_t kMostBytes = 300'000;
  Html body;
  size_t row = 0;
  for (; row < rows.size() && body.markup.size() < kMostBytes; ++row) {
    Html cells;
    for (size_t column = 0; column < rows[row].size(); ++column)
      cells += element(fmt::format("{}{}", row == 0 ? "th" : "td", alignment[column] == 'r' ? " class=r" : ""),
                       text(rows[row][column]));
    if (!shares.empty() && row == 0) cells += element("th", {});
    if (!shares.empty() && row > 0)
      cells += element("td class=bar", element(fmt::format("div style=\"width:{:.1f}%\"", 100 * shares[row - 1]), {}));
    body += element("tr", cells) + Html{"\n"};
  }
  return element("div class=scroll", element("table", body)) +
         (row < rows.size() ? note(fmt::format("The table is cut, before {}.", counted(rows.size() - row, "more row")))
                            : Html{});
}

Html diagramFigure(const Diagram& diagram, std::string_view key) {
  constexpr size_t kMostParts = 3000, kMostBytes = 3'000'000;
  constexpr double kMostSeconds = 20;
  Html tooLarge = paragraph("The diagram is too large for this page; `mdsdf draw` writes it.");
  if (diagram.graph->stars.size() + diagram.graph->arcs.size() > kMostParts) return tooLarge;
  try {
    const std::string svg = withoutPrologueAndTitles(layOut(dotText(diagram, false), "svg", kMostSeconds));
    if (svg.size() > kMostBytes) return tooLarge;
    // It starts as an overview, since the first corner of a wide diagram is often empty.
    return Html{"<input type=checkbox id=full> <label class=note for=full>show at full size</label>"} +
           element("div class=\"scroll diagram\"", {svg}) + note(key);
  } catch (const RunFailure& failure) {
    Diagnostic cause = failure.diagnostics().front();
    cause.message = "the report has no diagram: " + cause.message;
    warn(cause);
    return paragraph(failure.diagnostics().front().message);
  }
}

Page::Page(std::string kind, const Graph& graph, const Html& summary)
    : Page(std::move(kind), titleOf(graph),
           (graph.description.empty() ? Html{} : paragraph(graph.description)) + summary) {}

void Page::addSection(std::string_view heading, const Html& content) {
  links_ += element(fmt::format("a href=\"#part{}\"", ++count_), text(heading));
  sections_ += element(fmt::format("section id=part{}", count_), element("h2", text(heading)) + content) + Html{"\n"};
}

std::string Page::finish() const {
  const Html header = element("header", element("p class=kind", text(kind_)) + element("h1", text(title_)) + summary_);
  return fmt::format(
      "{}{}</head>\n{}</html>\n", kHead, element("title", text(title_ + " - " + kind_)).markup,
      element("body", header + element("nav", element("div", links_)) + element("main", sections_)).markup);
}

}  // namespace mdsdf::pages
