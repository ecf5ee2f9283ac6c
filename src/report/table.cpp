#include "report/table.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace mdsdf {

std::string tableText(std::string_view alignment, const std::vector<std::vector<std::string>>& rows) {
  constexpr size_t kWidestColumn = 48;  // One long cell must not push all the others aside.
  std::vector<size_t> widths(alignment.size());
  for (const std::vector<std::string>& row : rows)
    for (size_t column = 0; column < row.size(); ++column)
      widths[column] = std::max(widths[column], std::min(row[column].size(), kWidestColumn));
  std::string text;
  for (const std::vector<std::string>& row : rows) {
    for (size_t column = 0; column < row.size(); ++column)
      text += alignment[column] == 'r' ? fmt::format("  {:>{}}", row[column], widths[column])
                                       : fmt::format("  {:<{}}", row[column], widths[column]);
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

std::string counted(long long count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace mdsdf
