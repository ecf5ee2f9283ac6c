// A web page in one file. It holds no script, and forbids the browser to load anything.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "report/diagram/diagram.hpp"

namespace mdsdf::pages {

/// Markup. Every plain string that the functions below take is text, and is escaped.
struct Html {
  std::string markup;

  Html& operator+=(const Html& more) {
    markup += more.markup;
    return *this;
  }
  friend Html operator+(Html a, const Html& b) { return a += b; }
};

Html text(std::string_view text);
/// `tag` may go on with attributes.
Html element(std::string_view tag, const Html& content);
Html paragraph(std::string_view words);
Html note(std::string_view words);
Html subheading(std::string_view words);
/// Lines in a fixed-width font. Past a few hundred kilobytes, they are cut.
Html listing(std::string_view lines);
Html image(const std::string& url, std::string_view description, std::string_view style = {});
/// Side by side: two across, or three if `small`.
Html grid(const Html& figures, bool small = false);
/// The width of the area of a chart that fits a column of a `grid` without shrinking.
inline constexpr double kGridChartWidth = 420;
/// A drawing that shrinks to fit its place.
Html drawing(std::string svg);

/// Up to `most` of the indices below `count`, from the first to the last.
std::vector<size_t> evenlySpaced(size_t count, size_t most);

struct Fact {
  std::string name, value;
};
Html facts(const std::vector<Fact>& facts);

using Rows = std::vector<std::vector<std::string>>;
/// As `tableText`; the first row is the heading. With `shares`, each later row ends in a bar of that length, up to 1.
Html table(std::string_view alignment, const Rows& rows, std::span<const double> shares = {});

/// The diagram and `key`, or else why Graphviz could not draw it.
Html diagramFigure(const Diagram& diagram, std::string_view key);

class Page {
 public:
  /// `kind` stands above the title.
  Page(std::string kind, std::string title, Html summary)
      : kind_(std::move(kind)), title_(std::move(title)), summary_(std::move(summary)) {}
  /// Named and described as the graph is.
  Page(std::string kind, const Graph& graph, const Html& summary);

  void addSection(std::string_view heading, const Html& content);
  std::string finish() const;

 private:
  std::string kind_, title_;
  Html summary_, links_, sections_;
  int count_ = 0;
};

}  // namespace mdsdf::pages
