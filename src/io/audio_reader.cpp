#include <cstring>
#include <map>
#include <mutex>

#include "core/parallel.hpp"
#include "io/audio_file.hpp"
#include "io/sound.hpp"

namespace mdsdf::io {
namespace {

constexpr std::string_view kDamaged = "the file is truncated or damaged";
constexpr int64_t kMostFlacBlock = 65'535;

// Programs that write to a pipe cannot know the length, and claim about 2 or 4 GiB.
bool isUnknownLength(int64_t bytes) { return (bytes >= 0x7FFF0000 && bytes <= 0x80000000) || bytes >= 0xFFFF0000; }

int64_t sampleBytes(int format) {
  switch (format & SF_FORMAT_SUBMASK) {
    case SF_FORMAT_PCM_S8:
    case SF_FORMAT_PCM_U8:
    case SF_FORMAT_ULAW:
    case SF_FORMAT_ALAW: return 1;
    case SF_FORMAT_PCM_16: return 2;
    case SF_FORMAT_PCM_24: return 3;
    case SF_FORMAT_PCM_32:
    case SF_FORMAT_FLOAT: return 4;
    case SF_FORMAT_DOUBLE: return 8;
    default: return 0;
  }
}

// Threads start anywhere in a file, where the library's lossy decoders give other samples than from the start. And in
// the rarer containers a truncation would go unnoticed.
void checkFormat(const std::filesystem::path& path, int format) {
  const auto refuse = [&](int part) {
    SF_FORMAT_INFO info{.format = part};
    sf_command(nullptr, SFC_GET_FORMAT_INFO, &info, sizeof info);
    failToRead(path, fmt::format("its format, {}, is not supported", info.name ? info.name : "unknown"),
               {"hint: convert it to uncompressed WAV or to FLAC"});
  };
  constexpr std::array kContainers{SF_FORMAT_WAV, SF_FORMAT_WAVEX, SF_FORMAT_RF64, SF_FORMAT_AIFF, SF_FORMAT_FLAC};
  const int container = format & SF_FORMAT_TYPEMASK, coding = format & SF_FORMAT_SUBMASK;
  if (!std::ranges::contains(kContainers, container)) refuse(container);
  // ADPCM's blocks decode alone.
  if (sampleBytes(format) == 0 && coding != SF_FORMAT_IMA_ADPCM && coding != SF_FORMAT_MS_ADPCM) refuse(coding);
}

// The length that the chunk `name` claims, and its first bytes; 0 if there is no such chunk.
int64_t readChunk(SNDFILE* sound, std::string_view name, std::array<uint8_t, 16>* head = nullptr) {
  SF_CHUNK_INFO chunk{};
  chunk.id_size = name.copy(chunk.id, name.size());
  SF_CHUNK_ITERATOR* found = sf_get_chunk_iterator(sound, &chunk);
  if (!found || sf_get_chunk_size(found, &chunk) != SF_ERR_NO_ERROR) return 0;
  const int64_t length = chunk.datalen;
  if (head && length >= std::ssize(*head)) {
    chunk.data = head->data();
    chunk.datalen = head->size();
    sf_get_chunk_data(found, &chunk);
  }
  return length;
}

// The bytes of samples that the header claims; 0 if it does not say.
int64_t claimedBytes(SNDFILE* sound) {
  std::array<uint8_t, 16> head{};
  uint64_t number = 0;
  if (readChunk(sound, "ds64", &head) > 0) {
    for (int i = 15; i >= 8; --i) number = number << 8 | head[i];
    return static_cast<int64_t>(number);
  }
  if (const int64_t bytes = readChunk(sound, "SSND", &head); bytes > 0) {
    for (int i = 0; i < 4; ++i) number = number << 8 | head[i];
    return bytes - 8 - static_cast<int64_t>(number);
  }
  const int64_t bytes = readChunk(sound, "data");
  return isUnknownLength(bytes) ? 0 : bytes;
}

// One thread's place in the file. It keeps the latest samples, so that small or overlapping boxes need no seek.
class Cursor {
 public:
  Cursor(const std::filesystem::path& path, Type stored)
      : path_(path), stored_(stored), sound_(openSound(File(path), SFM_READ, info_)) {}

  const SF_INFO& info() const { return info_; }

  /// The interleaved samples from `first` up to `last`, which are at most `most` apart.
  const std::byte* samples(int64_t first, int64_t last, int64_t most) {
    const int64_t bytes = info_.channels * stored_.bytes();
    if (!held_.data()) held_ = Memory(std::min<int64_t>(most, info_.frames) * bytes);
    if (first < first_ || first > end_) {
      if (sf_seek(sound_.get(), first, SEEK_SET) != first) fail();
      first_ = end_ = first;
    }
    if (last > end_) {
      std::memmove(held_.data(), held_.data() + (first - first_) * bytes, (end_ - first) * bytes);
      first_ = first;
      const int64_t count = std::min<int64_t>(std::max(last, first + most / 8), info_.frames) - end_;
      if (readFrames(held_.data() + (end_ - first_) * bytes, count) != count) fail();
      end_ += count;
    }
    return held_.data() + (first - first_) * bytes;
  }

 private:
  int64_t readFrames(std::byte* to, int64_t count) {
    if (stored_ == kInt16) return sf_readf_short(sound_.get(), reinterpret_cast<short*>(to), count);
    if (stored_ == kInt32) return sf_readf_int(sound_.get(), reinterpret_cast<int*>(to), count);
    if (stored_ == kFloat32) return sf_readf_float(sound_.get(), reinterpret_cast<float*>(to), count);
    return sf_readf_double(sound_.get(), reinterpret_cast<double*>(to), count);
  }

  [[noreturn]] void fail() const { failToRead(path_, kDamaged); }

  const std::filesystem::path& path_;
  Type stored_;
  SF_INFO info_{};
  Sound sound_;
  Memory held_;
  int64_t first_ = 0, end_ = 0;
};

class Audio final : public AudioReader {
 public:
  explicit Audio(std::filesystem::path path) : path_(std::move(path)) {
    const File file(path_);
    SF_INFO info{};
    const Sound sound = openSound(file, SFM_READ, info);
    checkFormat(path_, info.format);
    // The library quietly shortens a file whose header claims more than there is.
    const int64_t frameBytes = sampleBytes(info.format) * info.channels, claimed = claimedBytes(sound.get());
    if (frameBytes > 0 ? claimed / frameBytes > info.frames : claimed > file.size()) failToRead(path_, kTruncated);
    if (info.frames < 1) failToRead(path_, "it holds no samples");
    if (info.frames > kMaxCount / info.channels) failToRead(path_, "its header does not give its length");
    // Only decoding shows whether a FLAC file is about as long as it claims. A seek into the last block can take
    // libFLAC as long as decoding the whole file, so damage there is found on reading.
    if (sf_seek(sound.get(), std::max<int64_t>(info.frames - kMostFlacBlock, 0), SEEK_SET) < 0)
      failToRead(path_, kDamaged);
    extent = {info.channels, info.frames, 1, 1};
    sampleRate = info.samplerate;
    const int kind = info.format & SF_FORMAT_SUBMASK;
    type = kind == SF_FORMAT_DOUBLE ? kFloat64 : kFloat32;
    stored_ = kind == SF_FORMAT_PCM_16 ? kInt16 : kind == SF_FORMAT_PCM_24 || kind == SF_FORMAT_PCM_32 ? kInt32 : type;
    stride_ = packedStrides(extent, {Col, Row}, stored_.bytes());
  }

  void read(const Index& at, const View& to, Scratch& scratch) override {
    Cursor& cursor = ownCursor();
    const int64_t most = ceilDiv(kPieceTokens, extent[Row]);
    const double fullScale = stored_ == kInt16 ? 0x1p15 : stored_ == kInt32 ? 0x1p31 : 1;
    forEachPiece(to.shape, with(to.shape, Col, std::min(most, to.shape[Col])), [&](const Box& piece) {
      const Scratch::Scope scope(scratch);
      const std::byte* samples = cursor.samples(at[Col] + piece.lo[Col], at[Col] + piece.hi[Col], most);
      const View part = to.sub(piece),
                 raw = stored_ == to.type && fullScale == 1 ? part : scratchView(scratch, stored_, part.shape);
      gather(samples + at[Row] * stride_[Row], stride_, raw);
      if (raw.data != part.data) scaleLoaded(raw, fullScale, part, path_, scratch);
    });
  }

 private:
  Cursor& ownCursor() {
    const std::scoped_lock lock(lock_);
    Cursor& cursor = cursors_.try_emplace(threadNumber(), path_, stored_).first->second;
    if (cursor.info().channels != extent[Row] || cursor.info().frames != extent[Col]) failToRead(path_, kChanged);
    return cursor;
  }

  std::filesystem::path path_;
  Type stored_;
  Index stride_{};
  std::mutex lock_;
  std::map<int, Cursor> cursors_;
};

}  // namespace

std::unique_ptr<AudioReader> openAudio(const std::filesystem::path& path) { return std::make_unique<Audio>(path); }

bool holdsAudio(const File& file) {
  const std::string head = file.head(4);
  return head == "RIFF" || head == "RIFX" || head == "RF64" || head == "FORM" || head == "fLaC";
}

}  // namespace mdsdf::io
