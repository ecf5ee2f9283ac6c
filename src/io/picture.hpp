// Pictures as their formats store them, and the codecs for those formats.
#pragma once

#include "io/encoding.hpp"

namespace mdsdf::io {

inline constexpr int64_t kMostPictureSide = 1'000'000, kMostPixels = int64_t{1} << 30;

/// How one picture's samples lie in memory: pixel by pixel, unless it is `planar`.
struct PictureLayout {
  int64_t rows = 0, cols = 0, channels = 1;
  Encoding encoding;
  double white = 255;          ///< The sample that stands for 1.
  bool isColour = false;       ///< The first three channels are RGB; otherwise the first is gray.
  bool hasAlpha = false;       ///< In the last channel.
  bool premultiplied = false;  ///< The other channels have been multiplied by alpha.
  bool planar = false;
  int orientation = 1;  ///< As EXIF numbers them.
  uint64_t place = 0;   ///< Where the picture is, in a file of several.

  /// Gray, gray and alpha, RGB or RGBA, in unsigned samples of one or two bytes.
  static PictureLayout plain(int64_t rows, int64_t cols, int64_t channels, int64_t sampleBytes);
  /// For formats that store the high byte first.
  PictureLayout bigEndian() const;

  Shape shape() const { return {rows, cols, channels, 1}; }
  int64_t rowBytes() const { return cols * channels * encoding.bytes; }
  int64_t bytes() const { return rows * rowBytes(); }
  friend bool operator==(const PictureLayout&, const PictureLayout&) = default;
};

struct PictureFormat {
  std::string_view name;
  std::vector<std::string_view> extensions;
  bool holdsAlpha, holds16Bits;
  int64_t mostSide;
  /// Whether a file that starts so is in this format.
  bool (*recognises)(std::string_view head);
  /// Reads headers only.
  std::vector<PictureLayout> (*inspect)(const File& file);
  void (*decode)(const File& file, const PictureLayout& layout, std::byte* samples);
  /// `layout` is plain. It may change `samples`.
  void (*encode)(File& file, const PictureLayout& layout, std::byte* samples, int quality);
};

const PictureFormat &pngFormat(), &jpegFormat(), &tiffFormat(), &pnmFormat();

/// Null if there is none.
const PictureFormat* formatOfContent(const File& file);
const PictureFormat* formatOfName(const std::filesystem::path& path);

/// Refuses a header that claims more than the limits, or more than the file can hold at `leastBitsPerPixel`.
void checkClaim(const File& file, const PictureLayout& layout, double leastBitsPerPixel);

/// The orientation in EXIF data that start with "Exif"; 1 if there is none.
int exifOrientation(std::string_view exif);

}  // namespace mdsdf::io
