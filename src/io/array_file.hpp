// Arrays in .npy files and in delimited text.
#pragma once

#include <optional>

#include "core/array.hpp"
#include "io/token_file.hpp"

namespace mdsdf::io {

class ArrayReader : public Reader {
 public:
  std::vector<int64_t> dimensions;  ///< As the file has them.
  bool isText = false;
};

/// Tells .npy from text by content. Without `axes`, an array of 1 to 4 dimensions has the axes (col), (row, col),
/// (row, col, plane) or (frame, row, col, plane), and text in one column has one dimension.
std::unique_ptr<ArrayReader> openArray(const std::filesystem::path& path, const std::optional<AxisOrder>& axes = {});

/// The whole of such a file.
Array readArray(const std::filesystem::path& path);

/// The axes that `openArray` gives an array of so many dimensions.
AxisOrder defaultAxes(size_t dimensions);

/// Whether the extension asks for delimited text.
bool namesTable(const std::filesystem::path& path);

/// Writes text if `namesTable`, with at most two axes and no complex tokens, and otherwise .npy. `extent` is 1 on the
/// axes that are left out, and `type` is not fixed point.
std::unique_ptr<Writer> createArray(const StagedFile& file, Type type, const Shape& extent, const AxisOrder& axes);

}  // namespace mdsdf::io
