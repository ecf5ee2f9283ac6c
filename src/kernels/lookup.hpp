// Replacing indices with the entries of a table.
#pragma once

#include "core/view.hpp"

namespace mdsdf::kernels {

struct Table {
  const std::byte* entries;
  int64_t size, entryBytes;
};

/// The indices are uint8 or int32. Returns how many it looked up before one lay outside the table.
int64_t lookUp(const Table& table, Type indexType, const std::byte* indices, int64_t count, std::byte* entries);

}  // namespace mdsdf::kernels
