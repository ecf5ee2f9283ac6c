// Files of tokens, as a page shows them.
#pragma once

#include "io/compare.hpp"
#include "io/file.hpp"
#include "report/pages/page.hpp"

namespace mdsdf::pages {

struct PreviewStyle {
  int64_t budget = 0;            ///< About the most bytes to take.
  bool isSmall = false;          ///< For a small `grid`.
  std::optional<int64_t> frame;  ///< Of an array; by default its last.
};

/// A picture, a plot or a sound to play, under the file's name.
Html preview(const io::StagedFile& file, const PreviewStyle& style);

/// The errors that `comparison` found between two files: a picture, or lines for a few long rows.
Html differencePreview(const std::filesystem::path& found, const std::filesystem::path& wanted,
                       const io::Comparison& comparison, const PreviewStyle& style);

/// Previews within one budget, of a few frames from each numbered series, and a list of all the files.
Html previews(const std::vector<io::StagedFile>& files, int64_t budget);

}  // namespace mdsdf::pages
