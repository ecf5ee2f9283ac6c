#include <cmath>
#include <cstring>

#include "core/array.hpp"
#include "io/audio_file.hpp"
#include "io/slabs.hpp"
#include "io/sound.hpp"
#include "kernels/samples.hpp"

namespace mdsdf::io {
namespace {

constexpr int64_t kMostWavBytes = int64_t{0xFF} << 24;
// In the order of AudioDepth.
constexpr int kBits[] = {16, 24, 32, 32, 64};
constexpr int kSubtypes[] = {SF_FORMAT_PCM_16, SF_FORMAT_PCM_24, SF_FORMAT_PCM_32, SF_FORMAT_FLOAT, SF_FORMAT_DOUBLE};

class AudioWriter final : public Writer {
 public:
  AudioWriter(const StagedFile& staged, const Shape& extent, const AudioStyle& style)
      : file_(staged),
        style_(style),
        bits_(kBits[static_cast<int>(style.depth)]),
        blockLength_(ceilDiv(kPieceTokens, extent[Row])),
        blocks_({extent, {Col, Row}, blockLength_, style.tokenType(), true},
                [this](int64_t number, const View& block) { writeBlock(number, block); }) {
    const int64_t bytes = cappedProduct(cappedVolume(extent), bits_ / 8);
    if (!style.isFlac) requireRoom(staged, bytes);
    const int container = style.isFlac ? SF_FORMAT_FLAC : bytes > kMostWavBytes ? SF_FORMAT_RF64 : SF_FORMAT_WAV;
    SF_INFO info{.samplerate = style.sampleRate,
                 .channels = static_cast<int>(extent[Row]),
                 .format = container | kSubtypes[static_cast<int>(style.depth)]};
    sound_ = openSound(file_, SFM_WRITE, info);
    // That chunk holds the time of writing, so no two runs would give the same bytes.
    sf_command(sound_.get(), SFC_SET_ADD_PEAK_CHUNK, nullptr, SF_FALSE);
  }

  void write(const Index& at, const View& from, Scratch&) override { blocks_.add(at, from); }

  void finish() override {
    // FLAC writes its last block while it closes, and that failure is not passed on.
    errno = 0;
    const int status = sf_close(sound_.release());
    if (errno == ENOSPC || errno == EFBIG || errno == EDQUOT || errno == EIO)
      failToWrite(file_.name(), std::strerror(errno));
    if (status != SF_ERR_NO_ERROR) failToWrite(file_.name(), sf_error_number(status));
    file_.close();
  }

 private:
  void writeBlock(int64_t number, const View& block) {
    const int64_t frames = block.shape[Col];
    const View tokens = denseView(block.data, block.type, {1, volume(block.shape), 1, 1});
    int64_t written = 0;
    errno = 0;
    if (style_.depth == AudioDepth::Float32) {
      written = sf_writef_float(sound_.get(), tokens.at<float>({}), frames);
    } else if (style_.depth == AudioDepth::Float64) {
      written = sf_writef_double(sound_.get(), tokens.at<double>({}), frames);
    } else {
      // The library's own conversion scales by 2^(bits - 1) - 1, so a sound would not read back as it was.
      const Scratch::Scope scope(scratch_);
      const View samples = scratchView(scratch_, bits_ == 16 ? kInt16 : kInt32, tokens.shape);
      if (!kernels::toFullScale(tokens, bits_, samples) && !style_.clips) refuseClipping(number * blockLength_, block);
      written = bits_ == 16 ? sf_writef_short(sound_.get(), samples.at<short>({}), frames)
                            : sf_writef_int(sound_.get(), samples.at<int>({}), frames);
    }
    if (written != frames) failToWrite(file_.name(), errno != 0 ? std::strerror(errno) : sf_strerror(sound_.get()));
  }

  void refuseClipping(int64_t start, const View& block) const {
    for (int64_t i = 0; i < volume(block.shape); ++i) {
      const Index at{i % block.shape[Row], i / block.shape[Row]};
      const double value = valueAt(block, at).real();
      if (std::abs(value) <= 1) continue;
      failToWrite(file_.name(),
                  fmt::format("the token at {} is {:.6g}, which would clip: {}-bit samples run from -1 to 1",
                              toText({at[Row], start + at[Col]}, 0), value, bits_),
                  {"hint: lower the gain, write a WAV of depth float32, or allow it with `clip: true`"});
    }
  }

  File file_;
  AudioStyle style_;
  int bits_;
  int64_t blockLength_;
  Slabs blocks_;
  Sound sound_{nullptr, sf_close};
  Scratch scratch_;
};

}  // namespace

std::unique_ptr<Writer> createAudio(const StagedFile& file, const Shape& extent, const AudioStyle& style) {
  return std::make_unique<AudioWriter>(file, extent, style);
}

}  // namespace mdsdf::io
