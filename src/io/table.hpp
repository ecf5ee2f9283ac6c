// Numbers in delimited text.
#pragma once

#include "io/token_file.hpp"

namespace mdsdf::io {

inline constexpr int64_t kMostTableBytes = int64_t{1} << 30;

struct Table {
  int64_t rows = 0, cols = 0;
  std::vector<double> values;  ///< Row by row.
};

/// Finds the separator, and skips comments, empty rows and what stands above the numbers. `path` is for messages.
Table parseTable(std::string_view text, const std::filesystem::path& path);

/// Appends the shortest text that reads back as the same token.
void appendToken(std::string& text, const View& view, const Index& at);

}  // namespace mdsdf::io
