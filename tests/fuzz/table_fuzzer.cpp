// Delimited text. What is read must read the same once it is written out again.
#include <algorithm>
#include <cmath>

#include "harness.hpp"
#include "io/table.hpp"

void mdsdf::fuzz::tryInput(std::string_view input) {
  io::Table table = io::parseTable(input, "input.csv");
  require(table.rows > 0 && table.cols > 0 && table.values.size() == table.rows * table.cols, "a table is full");

  const View view = denseView(table.values.data(), kFloat64, {table.rows, table.cols, 1, 1});
  std::string text;
  forEachIndex({{}, view.shape}, [&](const Index& at) {
    io::appendToken(text, view, at);
    text += at[Col] + 1 == table.cols ? '\n' : ',';
  });
  io::Table again;
  require(ErrorList().attempt([&] { again = io::parseTable(text, "again.csv"); }), "a written table can be read");
  const auto same = [](double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); };
  require(again.cols == table.cols && std::ranges::equal(again.values, table.values, same),
          "a written table reads the same");
}
