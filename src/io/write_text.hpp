// Files that are written in one piece.
#pragma once

#include "io/file.hpp"

namespace mdsdf::io {

inline void writeText(const StagedFile& staged, std::string_view text) {
  File file(staged);
  file.append(text);
  file.close();
}

}  // namespace mdsdf::io
