#include "io/compare.hpp"

#include <cmath>

#include "core/array.hpp"
#include "io/array_file.hpp"
#include "io/audio_file.hpp"
#include "io/npy.hpp"
#include "io/picture_file.hpp"

namespace mdsdf::io {
namespace {

constexpr int64_t kMostDifferenceSide = 8192;

// One of the two files, and what is known of it besides its tokens.
struct Side {
  explicit Side(const std::filesystem::path& file) : path(file) {
    if (const File opened(path); formatOfContent(opened)) {
      auto pictures = openPictures({path}, Colour::AsStored);
      isPicture = true;
      hasAlpha = pictures->hasAlpha;
      peak = 1;
      reader = std::move(pictures);
    } else if (holdsAudio(opened)) {
      auto audio = openAudio(path);
      sampleRate = audio->sampleRate;
      peak = 1;
      reader = std::move(audio);
    } else {
      auto array = openArray(path);
      if (!array->isText) dimensions = array->dimensions;
      if (array->type == kUInt8) peak = 255;
      reader = std::move(array);
    }
  }

  const std::filesystem::path& path;
  std::unique_ptr<Reader> reader;
  bool isPicture = false, hasAlpha = false;
  std::optional<int> sampleRate;
  std::optional<std::vector<int64_t>> dimensions;
  std::optional<double> peak;  ///< The full scale, where the format has one.
};

double magnitude(int64_t value) { return std::abs(static_cast<double>(value)); }
double magnitude(double value) { return std::abs(value); }
double magnitude(Complex128 value) { return std::abs(value); }

double distance(int64_t a, int64_t b) {
  return static_cast<double>(static_cast<uint64_t>(std::max(a, b)) - static_cast<uint64_t>(std::min(a, b)));
}
double distance(double a, double b) {
  if (a == b || (std::isnan(a) && std::isnan(b))) return 0;
  return std::isnan(a - b) ? HUGE_VAL : std::abs(a - b);
}
double distance(Complex128 a, Complex128 b) {
  return std::hypot(distance(a.real(), b.real()), distance(a.imag(), b.imag()));
}

class Pair {
 public:
  Pair(const std::filesystem::path& foundPath, const std::filesystem::path& wantedPath)
      : found(foundPath), wanted(wantedPath) {
    const bool bothPictures = found.isPicture && wanted.isPicture;
    // Against an array, a picture has the planes of a ReadImage with or without `color: rgba`.
    const auto hasFourPlanes = [](const Side& side) { return side.reader->extent[Plane] == 4; };
    if (bothPictures ? found.hasAlpha || wanted.hasAlpha : hasFourPlanes(found) || hasFourPlanes(wanted)) {
      for (Side* side : {&found, &wanted})
        if (side->isPicture) side->reader = openPictures({side->path}, Colour::Rgba);
    }
    const Type type = promote(found.reader->type, wanted.reader->type);
    common_ = type.isComplex() ? kComplex128 : type.isInteger() ? fixedType(kMaxFixedBits, 0) : kFloat64;
    roundsPictures_ = !bothPictures && !type.isDouble();
  }

  std::string mismatch() const {
    const auto shapes = [](const std::string& a, const std::string& b) {
      return fmt::format("the shape is {}, not {}", a, b);
    };
    if (found.dimensions && wanted.dimensions && found.dimensions != wanted.dimensions)
      return shapes(dimensionsText(*found.dimensions), dimensionsText(*wanted.dimensions));
    if (found.reader->extent != wanted.reader->extent)
      return shapes(toText(found.reader->extent), toText(wanted.reader->extent));
    if (found.sampleRate && wanted.sampleRate && found.sampleRate != wanted.sampleRate)
      return fmt::format("the sample rate is {}, not {}", *found.sampleRate, *wanted.sampleRate);
    return {};
  }

  /// Calls `visit(position, found, wanted)` for each token of `box`, with values of a type that holds both exactly.
  template <typename Visit>
  void forEachToken(const Box& box, Visit visit) {
    if (common_.isComplex()) return walk<Complex128>(box, visit);
    common_.isFixed() ? walk<int64_t>(box, visit) : walk<double>(box, visit);
  }

  Side found, wanted;

 private:
  template <typename T, typename Visit>
  void walk(const Box& box, Visit& visit) {
    // Sound is decoded with all its channels at once.
    const std::array order =
        found.sampleRate || wanted.sampleRate ? std::array{Row, Col, Plane, Frame} : std::array{Plane, Col, Row, Frame};
    forEachPiece(box.shape(), pieceShape(box.shape(), kPieceTokens, order), [&](const Box& part) {
      const Scratch::Scope scope(scratch_);
      const Box piece = part.shifted(box.lo);
      const View a = load(found, piece), b = load(wanted, piece);
      forEachRow(a.shape, [&](const Index& row) {
        const T *foundRow = a.at<const T>(row), *wantedRow = b.at<const T>(row);
        Index at = piece.lo + row;
        for (int64_t col = 0; col < a.shape[Col]; ++col, ++at[Col]) visit(at, foundRow[col], wantedRow[col]);
      });
    });
  }

  View load(const Side& side, const Box& box) {
    const View tokens = scratchView(scratch_, side.isPicture && roundsPictures_ ? kFloat32 : common_, box.shape());
    side.reader->read(box.lo, tokens, scratch_);
    return viewAs(common_, tokens, scratch_);
  }

  Type common_;
  bool roundsPictures_;  ///< To float32, so that a picture equals the float32 array made from it.
  Scratch scratch_;
};

bool comesBefore(const Index& a, const Index& b) {
  return std::tie(a[Frame], a[Row], a[Col], a[Plane]) < std::tie(b[Frame], b[Row], b[Col], b[Plane]);
}

}  // namespace

Comparison compareFiles(const std::filesystem::path& found, const std::filesystem::path& wanted,
                        const Tolerance& tolerance) {
  Pair pair(found, wanted);
  Comparison result{.mismatch = pair.mismatch(), .shape = pair.wanted.reader->extent};
  if (!result.mismatch.empty()) return result;
  double greatest = 0;
  long double squares = 0;
  pair.forEachToken({{}, result.shape}, [&](const Index& at, auto foundValue, auto wantedValue) {
    const double error = distance(foundValue, wantedValue), size = magnitude(wantedValue);
    if (size > greatest && std::isfinite(size)) greatest = size;
    if (error == 0) return;
    squares += static_cast<long double>(error) * error;
    if (std::isinf(error) || !(error <= tolerance.absolute + tolerance.relative * size)) ++result.differing;
    if (error < result.maxError || (error == result.maxError && !comesBefore(at, result.worst))) return;
    result.maxError = error;
    result.worst = at;
    result.found = static_cast<Complex128>(foundValue);
    result.wanted = static_cast<Complex128>(wantedValue);
  });
  const long double rms = std::sqrt(squares / volume(result.shape));
  result.psnr = rms == 0 ? HUGE_VAL : static_cast<double>(20 * std::log10(pair.wanted.peak.value_or(greatest) / rms));
  return result;
}

void writeDifference(const std::filesystem::path& found, const std::filesystem::path& wanted,
                     const Comparison& comparison, const StagedFile& picture) {
  // A pixel shows the largest error among its planes, and among several tokens if the picture would be too large.
  const Shape& shape = comparison.shape;
  const int64_t rowStep = ceilDiv(shape[Row], kMostDifferenceSide), colStep = ceilDiv(shape[Col], kMostDifferenceSide);
  const Array errors(kFloat64, {ceilDiv(shape[Row], rowStep), ceilDiv(shape[Col], colStep), 1, 1});
  double white = 0;
  const Box frame = Box{{}, shape}.along(Frame, comparison.worst[Frame], comparison.worst[Frame] + 1);
  Pair(found, wanted).forEachToken(frame, [&](const Index& at, auto foundValue, auto wantedValue) {
    const double error = distance(foundValue, wantedValue);
    if (error == 0) return;
    double& pixel = *errors.view().at<double>({at[Row] / rowStep, at[Col] / colStep});
    pixel = std::max(pixel, error);
    if (std::isfinite(error)) white = std::max(white, error);
  });
  const PictureStyle style{.format = formatOfName(picture.name), .range = std::pair(0.0, white > 0 ? white : 1)};
  const std::unique_ptr<Writer> writer = createPictures({picture}, kFloat64, errors.shape(), style);
  Scratch scratch;
  writer->write({}, errors.view(), scratch);
  writer->finish();
}

}  // namespace mdsdf::io
