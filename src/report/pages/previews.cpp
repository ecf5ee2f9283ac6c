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

constexpr int64_t kMostSide = 1000, kSmallSide = 340;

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
  forEachPiece(box.shape(), io::pieceShape(box.shape(), io::kPieceTokens), [&](const Box& piece) {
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
  style.width = kGridChartWidth;
  plot::Figure figure({reader.extent}, reader.type.isComplex(), std::move(style));
  readPieces(reader, figure.shown(), reader.type.isComplex() ? kComplex128 : kFloat64,
             [&](const Index& at, const View& tokens) { figure.add(0, at, tokens); });
  return drawing(figure.svg());
}

enum class Keep { Mean, Peak };

// With each `shrink` by `shrink` pixels as one.
std::string shrunkUrl(io::PictureReader& reader, int64_t shrink, const io::PictureFormat& format, Keep keep) {
  const Box frame{{}, with(reader.extent, Frame, 1)};
  plot::Digest digest(frame, {shrink, shrink, 1, 1});
  readPieces(reader, frame, kFloat64, [&](const Index& at, const View& tokens) { digest.add(at, tokens); });
  const Shape& size = digest.cells();
  std::vector<std::byte> samples;
  forEachIndex({{}, size}, [&](const Index& at) {
    const double level = keep == Keep::Peak ? digest[at].range.high : digest[at].mean();
    samples.push_back(static_cast<std::byte>(std::lround(255 * std::clamp(level, 0.0, 1.0))));
  });
  return plot::pictureUrl(format, io::PictureLayout::plain(size[Row], size[Col], size[Plane], 1), samples.data());
}

Preview pictureOf(const io::File& file, const io::PictureFormat& format, const PreviewStyle& style, Keep keep) {
  const int64_t budget = style.budget, mostSide = style.isSmall ? kSmallSide : kMostSide;
  std::unique_ptr<io::PictureReader> reader = io::openPictures({file.name()}, io::Colour::AsStored);
  if (reader->hasAlpha) reader = io::openPictures({file.name()}, io::Colour::Rgba);
  const int64_t rows = reader->extent[Row], cols = reader->extent[Col], side = std::max(rows, cols);
  std::string caption = fmt::format("{} of {}", counted(rows, "row"), counted(cols, "pixel")), url;
  if (reader->extent[Frame] > 1) caption += fmt::format(", the first of {} frames", reader->extent[Frame]);
  const bool browsersKnowIt = &format == &io::pngFormat() || &format == &io::jpegFormat();
  if (browsersKnowIt && file.size() <= rawBytes(budget) && side <= (keep == Keep::Peak ? 1 : 2) * mostSide)
    url = plot::dataUrl(&format == &io::pngFormat() ? "image/png" : "image/jpeg", file.head(file.size()));

  for (int64_t shrink = ceilDiv(side, mostSide); url.empty(); shrink *= 2) {
    const bool isLossless = reader->hasAlpha || keep == Keep::Peak ||
                            rows / shrink * (cols / shrink) * reader->extent[Plane] < rawBytes(budget) / 2;
    url = shrunkUrl(*reader, shrink, isLossless ? io::pngFormat() : io::jpegFormat(), keep);
    if (std::ssize(url) > budget && shrink < side)
      url.clear();
    else if (shrink > 1)
      caption += fmt::format(", shown at 1/{}", shrink);
  }
  const int64_t zoom = ceilDiv(kSmallSide, side);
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
  for (int64_t channel = 1; extent[Row] > 1 && channel <= extent[Row]; ++channel)
    style.names.push_back(fmt::format("channel {}", channel));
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

Preview arrayOf(const io::File& file, const PreviewStyle& style) {
  constexpr Shape kMostListed{8, 4, 1, 1};
  const std::unique_ptr<io::ArrayReader> reader = io::openArray(file.name());
  const bool isSmall = Box{{}, reader->extent}.clipped({{}, kMostListed}).hi == reader->extent;
  return {fmt::format("{} of {}", toText(reader->extent), toText(reader->type)),
          isSmall && !reader->type.isComplex() ? valuesOf(*reader)
                                               : plotOf(*reader, {.height = 240, .frame = style.frame}, style.budget)};
}

Preview previewOf(const io::File& file, const std::filesystem::path& name, const PreviewStyle& style) {
  if (const io::PictureFormat* format = io::formatOfContent(file)) return pictureOf(file, *format, style, Keep::Mean);
  if (io::holdsAudio(file)) return soundOf(file, style.budget);
  if (io::extensionOf(name) != ".svg") return arrayOf(file, style);
  if (file.size() > rawBytes(style.budget)) return {"plot", note("It is too large for this page.")};
  return {"plot", image(plot::dataUrl("image/svg+xml", file.head(file.size())), name.string())};
}

Html figureOf(const std::string& title, const std::function<Preview()>& make) {
  Preview shown;
  try {
    shown = make();
  } catch (const Error& error) {
    shown.body = note("It cannot be shown: " + error.diagnostics().front().message);
  }
  const Html caption = element("b", text(title)) + element("span class=note", text(shown.caption));
  return element("figure", element("figcaption", caption) + shown.body);
}

// Files whose names differ in their digits alone are a series. Of a long one, a few stand for all.
std::vector<std::vector<size_t>> chooseShown(const std::vector<io::StagedFile>& files) {
  constexpr size_t kMostOfSeries = 12, kMostShown = 60;
  std::map<std::string, size_t> places;
  std::vector<std::vector<size_t>> series;
  for (size_t index = 0; index < files.size(); ++index) {
    std::string pattern = files[index].name.string();
    std::erase_if(pattern, [](unsigned char c) { return std::isdigit(c); });
    const auto [place, isNew] = places.try_emplace(pattern, series.size());
    if (isNew) series.emplace_back();
    series[place->second].push_back(index);
  }
  series.resize(std::min(series.size(), kMostShown));
  for (std::vector<size_t>& members : series) {
    std::vector<size_t> chosen = evenlySpaced(members.size(), std::min(kMostOfSeries, kMostShown / series.size()));
    for (size_t& place : chosen) place = members[place];
    members = std::move(chosen);
  }
  return series;
}

}  // namespace

Html preview(const io::StagedFile& file, const PreviewStyle& style) {
  return figureOf(file.name.string(), [&] {
    const io::File opened(file.temporary);
    Preview shown = previewOf(opened, file.name, style);
    shown.caption += ", " + bytesText(opened.size());
    return shown;
  });
}

Html differencePreview(const std::filesystem::path& found, const std::filesystem::path& wanted,
                       const io::Comparison& comparison, const PreviewStyle& style) {
  constexpr int64_t kFewRows = 8;
  return figureOf("difference", [&] {
    const io::MemoryFile errors;
    const std::filesystem::path path = errors.staged().temporary;
    io::writeDifference(found, wanted, comparison, {path, "difference.png"});
    const Shape& shape = comparison.shape;
    const std::string frame = shape[Frame] > 1 ? fmt::format("in frame {}; ", comparison.worst[Frame]) : "";
    if (shape[Row] > kFewRows || shape[Col] <= 4 * shape[Row]) {
      const auto percent = [&](Axis axis) { return 100 * (comparison.worst[axis] + 0.5) / shape[axis]; };
      const Html ring = element(fmt::format("i style=\"top:{:.2f}%;left:{:.2f}%\"", percent(Row), percent(Col)), {});
      return Preview{
          frame + "white is the largest error, at the ring",
          element("div class=ringed", pictureOf(io::File(path), io::pngFormat(), style, Keep::Peak).body + ring)};
    }
    const plot::FigureStyle lines{.labels = {.x = "col"}, .x = plot::Interval{0, shape[Col] - 1.0}, .height = 180};
    return Preview{frame + "1 is the largest error",
                   plotOf(*io::openPictures({path}, io::Colour::AsStored), lines, style.budget)};
  });
}

Html previews(const std::vector<io::StagedFile>& files, int64_t budget) {
  constexpr size_t kMostLargePictures = 4;
  if (files.empty()) return paragraph("The run wrote no files.");
  const std::vector<std::vector<size_t>> series = chooseShown(files);
  size_t count = 0;
  for (const std::vector<size_t>& members : series) count += members.size();

  std::array<Html, 2> figures;  // The large and the small.
  for (size_t left = count; const std::vector<size_t>& members : series) {
    const bool isSmall = members.size() > kMostLargePictures && io::formatOfName(files[members[0]].name);
    for (const size_t index : members) {
      const int64_t room = budget - std::ssize(figures[0].markup) - std::ssize(figures[1].markup);
      figures[isSmall] += preview(files[index], {std::max(room, budget / 50) / static_cast<int64_t>(left--), isSmall});
    }
  }
  Html shown;
  for (const bool isSmall : {false, true})
    if (!figures[isSmall].markup.empty()) shown += grid(figures[isSmall], isSmall);
  if (count == files.size()) return shown;
  Rows rows{{"file", "size"}};
  for (const io::StagedFile& file : files)
    rows.push_back({file.name.string(), bytesText(io::File(file.temporary).size())});
  return note(fmt::format("{} of the {} files are shown.", count, files.size())) + shown + subheading("All files") +
         table("lr", rows);
}

}  // namespace mdsdf::pages
