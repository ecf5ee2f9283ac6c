// Files of tokens, as a page shows them.
#pragma once

#include "io/file.hpp"
#include "report/pages/page.hpp"

namespace mdsdf::pages {

/// A picture, a plot or a sound to play, in about `budget` bytes at most, under the file's name.
Html preview(const io::StagedFile& file, int64_t budget);

/// Previews within one budget, of a few frames from each numbered series, and a list of all the files.
Html previews(const std::vector<io::StagedFile>& files, int64_t budget);

}  // namespace mdsdf::pages
