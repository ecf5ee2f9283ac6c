// Swapping the rows and columns of a matrix in memory.
#pragma once

#include <cstdint>

namespace mdsdf::kernels {

/// Writes the `cols` x `rows` transpose of a `rows` x `cols` matrix, and touches nothing outside the two. Pitches are
/// the bytes from one row to the next, of any sign. A token has 1, 2, 4, 8 or 16 bytes.
void transpose(const void* from, std::int64_t fromPitch, void* to, std::int64_t toPitch, std::int64_t rows,
               std::int64_t cols, std::int64_t tokenBytes);

}  // namespace mdsdf::kernels
