#include "core/index.hpp"

#include <fmt/format.h>

namespace mdsdf {

std::string toText(const Index& index, int64_t padding) {
  auto end = index.end();
  while (end - index.begin() > 2 && end[-1] == padding) --end;
  return fmt::format("[{}]", fmt::join(index.begin(), end, ", "));
}

}  // namespace mdsdf
