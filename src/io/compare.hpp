// Comparing two arrays, pictures or sounds.
#pragma once

#include "io/token_file.hpp"

namespace mdsdf::io {

/// A token passes if `abs(found - wanted) <= absolute + relative * abs(wanted)`.
struct Tolerance {
  double absolute = 0, relative = 0;
};

struct Comparison {
  /// Why tokens were not compared at all, such as shapes that differ; otherwise empty.
  std::string mismatch;
  Shape shape = kUnit;
  int64_t differing = 0;     ///< Tokens beyond the tolerance.
  double maxError = 0;       ///< Infinite where NaN or an infinity meets anything else.
  Index worst{};             ///< The first token with that error, in C order of (frame, row, col, plane).
  Complex128 found, wanted;  ///< Its two values.
  double psnr = 0;           ///< In dB; infinite if there is no error.

  bool equal() const { return mismatch.empty() && differing == 0; }
};

/// Reads each file as a source star would, a piece at a time. Throws an Error if one cannot be read.
Comparison compareFiles(const std::filesystem::path& found, const std::filesystem::path& wanted,
                        const Tolerance& tolerance);

/// Draws the errors in the frame that holds the largest, from black for none to white for the largest.
/// `comparison` is of the same files, and has no mismatch.
void writeDifference(const std::filesystem::path& found, const std::filesystem::path& wanted,
                     const Comparison& comparison, const StagedFile& picture);

}  // namespace mdsdf::io
