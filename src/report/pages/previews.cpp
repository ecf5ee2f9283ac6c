#include "report/pages/previews.hpp"

#include <map>

#include "core/parallel.hpp"
#include "io/array_file.hpp"
#include "io/audio_file.hpp"
#include "io/memory_file.hpp"
#include "io/picture_file.hpp"
#include "io/plot/figure.hpp"
#include "io/plot/markup.hpp"
#include "report/table.hpp"

namespace mdsdf::pages {
namespace {

struct Preview {
  std::string caption;
  Html body;
};

// Base 64 takes four characters for three bytes.
int64_t rawBytes(int64_t budget) { return budget / 4 * 3; }

// Calls `take(at, tokens)` for pieces that cover `box`.
void readPieces(io::Reader& reader, const Box& box, Type type,
                const std::function<void(const Index&, const View&)>& take) {
  Scratch& scratch = threadScratch();
  io::forEachPiece(box.shape(), io::pieceShape(box.shape(), io::kPieceTokens), [&](const Box& piece) {
    const Scratch::Scope scope(scratch);
    const View tokens = scratchView(scratch, type, piece.shape());
    reader.read(box.lo + piece.lo, tokens, scratch);
    take(box.lo + piece.lo, tokens);
  });
}

Html plotOf(io::Reader& reader, plot::FigureStyle style, int64_t budget) {
  constexpr int64_t kBytesForCell = 5, kBytesForColumnOfLines = 450, kLeastCells = 16;
  const auto side = static_cast<int64_t>(std::sqrt(budget / kBytesForCell));
  style.mostCells = std::clamp(std::min(side, budget / kBytesForColumnOfLines), kLeastCells, style.mostCells);
  plot::Figure figure({reader.extent}, reader.type.isComplex(), std::move(style));
  readPieces(reader, figure.shown(), reader.type.isComplex() ? kComplex128 : kFloat64,
             [&](const Index& at, const View& tokens) { figure.add(0, at, tokens); });
  return drawing(figure.svg());
}

// With each `shrink` by `shrink` pixels as one.
std::string shrunkUrl(io::PictureReader& reader, int64_t shrink, const io::PictureFormat& format) {
  const Box frame{{}, with(reader.extent, Frame, 1)};
  plot::Digest digest(frame, {shrink, shrink, 1, 1});
  readPieces(reader, frame, kFloat64, [&](const Index& at, const View& tokens) { digest.add(at, tokens); });
  const Shape& size = digest.cells();
  std::vector<std::byte> samples;
  forEachIndex({{}, size}, [&](const Index& at) {
    samples.push_back(static_cast<std::byte>(std::lround(255 * std::clamp(digest[at].mean(), 0.0, 1.0))));
  });
  return plot::pictureUrl(format, io::PictureLayout::plain(size[Row], size[Col], size[Plane], 1), samples.data());
}

Preview pictureOf(const io::File& file, const io::PictureFormat& format, int64_t budget) {
  constexpr int64_t kMostSide = 1000, kLeastShownSide = 320, kMostKeptSide = 2 * kMostSide;
  std::unique_ptr<io::PictureReader> reader = io::openPictures({file.name()}, io::Colour::AsStored);
  if (reader->hasAlpha) reader = io::openPictures({file.name()}, io::Colour::Rgba);
  const int64_t rows = reader->extent[Row], cols = reader->extent[Col], side = std::max(rows, cols);
  std::string caption = fmt::format("{} of {}", counted(rows, "row"), counted(cols, "pixel")), url;
  const bool browsersKnowIt = &format == &io::pngFormat() || &format == &io::jpegFormat();
  if (browsersKnowIt && file.size() <= rawBytes(budget) && side <= kMostKeptSide)
    url = plot::dataUrl(&format == &io::pngFormat() ? "image/png" : "image/jpeg", file.head(file.size()));

  const bool isLossless = reader->hasAlpha || rows * cols * reader->extent[Plane] < rawBytes(budget) / 2;
  for (int64_t shrink = ceilDiv(side, kMostSide); url.empty(); shrink *= 2) {
    url = shrunkUrl(*reader, shrink, isLossless ? io::pngFormat() : io::jpegFormat());
    if (std::ssize(url) > budget && shrink < side)
      url.clear();
    else if (shrink > 1)
      caption += fmt::format(", shown at 1/{}", shrink);
  }
  const int64_t zoom = ceilDiv(kLeastShownSide, side);
  return {caption,
          image(url, caption, zoom > 1 ? fmt::format("width:{}px;image-rendering:pixelated", zoom * cols) : "")};
}

Preview soundOf(const io::File& file, int64_t budget) {
  constexpr int64_t kMostChannels = 2, kSampleBytes = 2, kLeastRate = 3000, kMostRate = 384'000;
  const std::unique_ptr<io::AudioReader> reader = io::openAudio(file.name());
  const Shape& extent = reader->extent;
  const auto secondsAt = [&](int64_t sample) { return static_cast<double>(sample) / reader->sampleRate; };
  plot::FigureStyle style{
      .labels = {.x = "seconds"}, .x = plot::Interval{0, secondsAt(extent[Col] - 1)}, .height = 180};
  Preview shown{
      fmt::format("{}, {:.4g} s at {} Hz", counted(extent[Row], "channel"), secondsAt(extent[Col]), reader->sampleRate),
      plotOf(*reader, style, budget / 2)};
  if (reader->sampleRate < kLeastRate || reader->sampleRate > kMostRate)
    return {shown.caption, shown.body + note("Browsers do not play this sample rate.")};

  const int64_t channels = std::min(extent[Row], kMostChannels);
  const int64_t room = rawBytes(std::max(budget - std::ssize(shown.body.markup), budget / 2));
  const Shape played{channels, std::min(extent[Col], room / (channels * kSampleBytes)), 1, 1};
  const io::MemoryFile encoded;
  const std::unique_ptr<io::Writer> writer = io::createAudio(
      encoded.staged(), played, {.depth = io::AudioDepth::Int16, .sampleRate = reader->sampleRate, .clips = true});
  readPieces(*reader, {{}, played}, kFloat32,
             [&](const Index& at, const View& tokens) { writer->write(at, tokens, threadScratch()); });
  writer->finish();
  shown.body += element(fmt::format("audio controls src=\"{}\"", plot::dataUrl("audio/wav", encoded.bytes())), {});
  if (played != extent)
    shown.body +=
        note(fmt::format("This plays the first {:.3g} s of {}.", secondsAt(played[Col]), counted(channels, "channel")));
  return shown;
}

Html valuesOf(io::Reader& reader) {
  const Array values(reader.type, reader.extent);
  reader.read({}, values.view(), threadScratch());
  Rows rows(values.shape()[Row]);
  forEachIndex({{}, values.shape()}, [&](const Index& at) {
    rows[at[Row]].push_back(fmt::format("{:.7g}", valueAt(values.view(), at).real()));
  });
  return listing(tableText(std::string(values.shape()[Col], 'r'), rows));
}

Preview arrayOf(const io::File& file, int64_t budget) {
  constexpr Shape kMostListed{8, 4, 1, 1};
  const std::unique_ptr<io::ArrayReader> reader = io::openArray(file.name());
  const bool isSmall = Box{{}, reader->extent}.clipped({{}, kMostListed}).hi == reader->extent;
  return {fmt::format("{} of {}", toText(reader->extent), toText(reader->type)),
          isSmall && !reader->type.isComplex() ? valuesOf(*reader) : plotOf(*reader, {}, budget)};
}

Preview previewOf(const io::File& file, const std::filesystem::path& name, int64_t budget) {
  if (const io::PictureFormat* format = io::formatOfContent(file)) return pictureOf(file, *format, budget);
  if (io::holdsAudio(file)) return soundOf(file, budget);
  if (io::extensionOf(name) != ".svg") return arrayOf(file, budget);
  if (file.size() > rawBytes(budget)) return {"plot", note("It is too large for this page.")};
  return {"plot", image(plot::dataUrl("image/svg+xml", file.head(file.size())), name.string())};
}

// Files whose names differ in their digits alone are a series, of which a few, evenly spaced, stand for all.
std::vector<size_t> chooseShown(const std::vector<io::StagedFile>& files) {
  constexpr size_t kLongestWholeSeries = 8, kShownOfSeries = 4, kMostShown = 40;
  std::map<std::string, std::vector<size_t>> series;
  for (size_t index = 0; index < files.size(); ++index) {
    std::string pattern = files[index].name.string();
    std::erase_if(pattern, [](unsigned char c) { return std::isdigit(c); });
    series[pattern].push_back(index);
  }
  std::vector<size_t> shown;
  for (const auto& [pattern, members] : series) {
    const size_t count = members.size() > kLongestWholeSeries ? kShownOfSeries : members.size();
    for (size_t i = 0; i < count; ++i)
      shown.push_back(members[i * (members.size() - 1) / std::max<size_t>(count - 1, 1)]);
  }
  std::ranges::sort(shown);
  shown.resize(std::min(shown.size(), kMostShown));
  return shown;
}

}  // namespace

Html preview(const io::StagedFile& file, int64_t budget) {
  Preview shown;
  try {
    const io::File opened(file.temporary);
    shown = previewOf(opened, file.name, budget);
    shown.caption += ", " + bytesText(opened.size());
  } catch (const Error& error) {
    shown.body = note("It cannot be shown: " + error.diagnostics().front().message);
  }
  const Html caption = element("b", text(file.name.string())) + element("span class=note", text(shown.caption));
  return element("figure", element("figcaption", caption) + shown.body);
}

Html previews(const std::vector<io::StagedFile>& files, int64_t budget) {
  if (files.empty()) return paragraph("The run wrote no files.");
  const std::vector<size_t> shown = chooseShown(files);
  Html figures;
  for (size_t i = 0; i < shown.size(); ++i)
    figures += preview(files[shown[i]],
                       std::max<int64_t>(budget - std::ssize(figures.markup), budget / 50) / (shown.size() - i));
  figures = element("div class=grid", figures);
  if (shown.size() == files.size()) return figures;
  Rows rows{{"file", "size"}};
  for (const io::StagedFile& file : files)
    rows.push_back({file.name.string(), bytesText(io::File(file.temporary).size())});
  return note(fmt::format("{} of the {} files are shown.", shown.size(), files.size())) + figures +
         subheading("All files") + table("lr", rows);
}

}  // namespace mdsdf::pages
