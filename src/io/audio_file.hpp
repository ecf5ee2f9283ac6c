// Sound as tokens: a channel is a row.
#pragma once

#include "io/token_file.hpp"

namespace mdsdf::io {

class AudioReader : public Reader {
 public:
  int sampleRate = 0;
};

/// Integer samples are divided by 2^(bits - 1).
std::unique_ptr<AudioReader> openAudio(const std::filesystem::path& path);

/// Whether the file starts as WAV, AIFF or FLAC do.
bool holdsAudio(const File& file);

enum class AudioDepth { Int16, Int24, Int32, Float32, Float64 };

struct AudioStyle {
  bool isFlac = false;  ///< Otherwise WAV.
  AudioDepth depth = AudioDepth::Float32;
  int sampleRate = 0;
  bool clips = false;  ///< Whether integer samples may clip. Otherwise a token beyond -1..1 is a RunFailure.

  /// The type of the tokens to write.
  Type tokenType() const { return depth == AudioDepth::Int32 || depth == AudioDepth::Float64 ? kFloat64 : kFloat32; }
};

/// `extent` has one plane and one frame.
std::unique_ptr<Writer> createAudio(const StagedFile& file, const Shape& extent, const AudioStyle& style);

}  // namespace mdsdf::io
