// The header of NumPy's .npy format.
#pragma once

#include "io/encoding.hpp"

namespace mdsdf::io {

inline constexpr std::string_view kNpyMagic = "\x93NUMPY";

struct NpyHeader {
  Encoding encoding;
  std::vector<int64_t> dimensions;
  bool fortranOrder = false;
  int64_t dataStart = 0;
};

/// Also checks that the file holds all the data that the header claims.
NpyHeader readNpyHeader(const File& file);

/// All the bytes before the data, for an array in C order. `type` is not fixed point.
std::string npyHeaderText(Type type, const std::vector<int64_t>& dimensions);

/// "(3, 4)" or "(3,)", as NumPy shows a shape.
std::string dimensionsText(const std::vector<int64_t>& dimensions);

}  // namespace mdsdf::io
