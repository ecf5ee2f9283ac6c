#include <cmath>

#include "files/file_stars.hpp"
#include "io/audio_file.hpp"

namespace mdsdf {
namespace {

constexpr int64_t kMostWavChannels = 1024, kMostFlacChannels = 8;
constexpr int64_t kMostWavRate = std::numeric_limits<int>::max(), kMostFlacRate = 655'350;

class ReadAudio final : public FileSourceStar {
 public:
  explicit ReadAudio(const Settings& settings) {
    if (settings.has("dtype") && settings["dtype"].type().isInteger())
      settings["dtype"].fail("cannot be an integer type, since samples run from -1 to 1",
                             {"hint: fixed1.15 holds 16-bit samples exactly"});
    const Setting path = settings["path"];
    const std::shared_ptr<io::AudioReader> reader = openAt(path, [&] { return io::openAudio(path.inputPath()); });
    attach(reader, settings);
    file->sampleRate = reader->sampleRate;
    traits.interleaved = Row;
  }
};

class WriteAudio final : public FileSinkStar {
 public:
  explicit WriteAudio(const Settings& settings) : FileSinkStar(settings) {
    traits.carriesState[Col] = true;
    traits.interleaved = Row;
    const std::string extension = io::extensionOf(path_.path);
    if (extension != ".wav" && extension != ".flac") refuse("a sound's name must end in .wav or .flac");
    style_.isFlac = extension == ".flac";
    style_.clips = settings["clip"].flag();
    if (settings.has("rate")) rate_ = static_cast<double>(settings["rate"].integer(1));
    if (style_.isFlac) style_.depth = io::AudioDepth::Int24;
    if (settings.has("depth")) style_.depth = static_cast<io::AudioDepth>(settings["depth"].choice());
    if (style_.isFlac && style_.depth > io::AudioDepth::Int24) settings["depth"].fail("must be 16 or 24 for FLAC");
  }

  Signature types(std::span<const Type> offered) const override {
    if (offered[0].isComplex())
      refuse("a sound cannot hold complex tokens", {"hint: put an Expr with real(x) before it"});
    if (offered[0] == kInt16)
      refuse("its tokens are int16, but samples run from -1 to 1", {"hint: put a Gain of 1 / 32768 before it"});
    return {{style_.tokenType()}, {}};
  }

  std::unique_ptr<Kernel> prepare(const Binding& binding) const override {
    const Shape& extent = binding.inputExtents[0];
    const int64_t mostChannels = style_.isFlac ? kMostFlacChannels : kMostWavChannels;
    if (extent[Plane] > 1 || extent[Frame] > 1 || extent[Row] > mostChannels) {
      refuse(fmt::format("the tokens have the shape {}, but it holds up to {} channels, one in each row",
                         toText(extent), mostChannels),
             {"hint: samples run along col; a ReadArray of (samples, channels) needs `axes: [col, row]`"});
    }
    const std::optional<double> rate = rate_ ? rate_ : binding.sampleRate;
    if (!rate) {
      refuse("the sample rate is unknown: no ReadAudio lies upstream, or sounds of different rates meet there",
             {"hint: set `rate`, such as rate: 48000, or bring the sounds to one rate with Resample"});
    }
    const int64_t mostRate = style_.isFlac ? kMostFlacRate : kMostWavRate;
    if (*rate < 1 || *rate > static_cast<double>(mostRate))
      refuse(fmt::format("its rate would be {:g}, but must be from 1 to {}", *rate, mostRate));
    io::AudioStyle style = style_;
    style.sampleRate = static_cast<int>(std::lround(*rate));
    if (std::abs(style.sampleRate - *rate) > 1e-9 * *rate)
      warn({path_.where, fmt::format("the sample rate {:.3f} is stored as {}", *rate, style.sampleRate)});
    return writingKernel(io::createAudio(stage(binding, path_.path), extent, style));
  }

 private:
  io::AudioStyle style_;
  std::optional<double> rate_;
};

const Registration kReadAudio{{
    .name = "ReadAudio",
    .family = "Files",
    .summary = "Reads a WAV, AIFF or FLAC file; a channel is a row.",
    .ports = "out: `out`",
    .settings =
        FileSourceStar::settingsWith({{"path", SettingKind::InputPath, kRequired, "The file."}},
                                     "The tokens' type; by default float32, or float64 if the file stores that."),
    .example = "{type: ReadAudio, path: speech.wav}",
    .details = "Integer samples are divided by 2^(bits - 1).",
    .make = make<ReadAudio>,
}};

const Registration kWriteAudio{{
    .name = "WriteAudio",
    .family = "Files",
    .summary = "Writes a WAV or FLAC file; a row is a channel.",
    .ports = "in: [1, 1]",
    .settings = {{"path", SettingKind::OutputPath, kRequired, "The file: .wav or .flac.", {".wav", ".flac"}},
                 {"rate", SettingKind::Integer, kOptional,
                  "Samples per second; by default that of the audio upstream, through any rate change."},
                 {"depth",
                  SettingKind::Choice,
                  kOptional,
                  "The samples; by default float32 for WAV, which cannot clip, and 24 for FLAC.",
                  {"16", "24", "32", "float32", "float64"}},
                 {"clip", SettingKind::Flag, "false",
                  "Whether integer samples may clip. Otherwise a token beyond -1..1 fails the run."}},
    .example = "{type: WriteAudio, path: filtered.wav, rate: 48000}",
    .details = "Integer samples are the tokens times 2^(bits - 1), rounded.",
    .make = make<WriteAudio>,
}};

}  // namespace
}  // namespace mdsdf
