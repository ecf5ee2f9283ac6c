// Pictures as tokens: a channel is a plane, and a picture is a frame.
#pragma once

#include <optional>

#include "io/colormap.hpp"
#include "io/picture.hpp"

namespace mdsdf::io {

enum class Colour {
  Gray,
  Rgb,
  Rgba,
  AsStored,  ///< Gray or RGB.
};

class PictureReader : public Reader {
 public:
  bool hasAlpha = false;  ///< In any picture's file.
};

/// Each picture in each of `paths` is a frame. Tokens of integer type are samples as stored; others run from 0 to 1.
std::unique_ptr<PictureReader> openPictures(const std::vector<std::filesystem::path>& paths, Colour colour);

struct PictureStyle {
  const PictureFormat* format = nullptr;
  /// The tokens for black and white; without it, each picture's least and greatest.
  std::optional<std::pair<double, double>> range;
  int64_t sampleBytes = 1;
  std::optional<Colormap> colormap;  ///< For one plane, and samples of one byte.
  int quality = 95;
};

/// One file for each frame of `extent`, which the format must be able to hold. `type` is float32 or float64.
std::unique_ptr<Writer> createPictures(std::vector<StagedFile> files, Type type, const Shape& extent,
                                       const PictureStyle& style);

}  // namespace mdsdf::io
