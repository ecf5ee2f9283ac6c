#include <tiffio.h>

#include <bit>
#include <cmath>
#include <cstring>
#include <optional>

#include "io/picture.hpp"

namespace mdsdf::io {
namespace {

constexpr int64_t kMostTileBytes = 256 << 20, kStripBytes = 256 << 10, kMostClassicBytes = int64_t{0xFF} << 24;

// An open TIFF that keeps the library's first error.
class Tiff {
 public:
  Tiff(const File& file, const char* mode) : file_(file), writing_(mode[0] == 'w') {
    const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                                   TIFFOpenOptionsFree);
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), onError, &fault_);
    TIFFOpenOptionsSetWarningHandlerExtR(
        options.get(), [](TIFF*, void*, const char*, const char*, va_list) { return 1; }, nullptr);
    tiff_.reset(TIFFFdOpenExt(file.descriptor(), "TIFF", mode, options.get()));
    check(tiff_ != nullptr);
  }

  operator TIFF*() const { return tiff_.get(); }
  const File& file() const { return file_; }

  template <typename T>
  T field(uint32_t tag, T fallback = 0) const {
    TIFFGetFieldDefaulted(*this, tag, &fallback);
    return fallback;
  }
  void check(bool succeeded) const {
    if (succeeded) return;
    if (writing_) failToWrite(file_.name(), std::strerror(errno));
    failToRead(file_.name(), "the TIFF is damaged or truncated: " + fault_);
  }

 private:
  static int onError(TIFF*, void* fault, const char*, const char* format, va_list arguments) {
    char text[200];
    std::vsnprintf(text, sizeof text, format, arguments);
    if (auto& first = *static_cast<std::string*>(fault); first.empty()) first = text;
    return 1;
  }

  const File& file_;
  bool writing_;
  std::string fault_;
  std::unique_ptr<TIFF, decltype(&TIFFCleanup)> tiff_{nullptr, TIFFCleanup};  // TIFFClose would close the file.
};

uint16_t photometricOf(const Tiff& tiff) { return tiff.field<uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK); }

// How the samples are stored, if they can be used as they are. The library turns all others into 8-bit RGBA.
std::optional<Encoding> directEncoding(const Tiff& tiff) {
  const int bits = tiff.field<uint16_t>(TIFFTAG_BITSPERSAMPLE), format = tiff.field<uint16_t>(TIFFTAG_SAMPLEFORMAT);
  if (bits % 8 != 0 || format > SAMPLEFORMAT_VOID || photometricOf(tiff) > PHOTOMETRIC_RGB) return std::nullopt;
  using enum Encoding::Kind;
  const Encoding encoding{format == SAMPLEFORMAT_IEEEFP ? Real
                          : format == SAMPLEFORMAT_INT  ? Signed
                                                        : Unsigned,
                          bits / 8};
  return encoding.isSupported() ? std::optional(encoding) : std::nullopt;
}

double bestRatio(uint16_t compression) {
  switch (compression) {
    case COMPRESSION_NONE: return 1;
    case COMPRESSION_PACKBITS: return 64;
    case COMPRESSION_DEFLATE:
    case COMPRESSION_ADOBE_DEFLATE: return 1032;
    case COMPRESSION_LZW: return 4096;
    default: return 65536;  // Twice the best of Zstandard, and a bit for each row of a wide fax.
  }
}

// TIFFRGBAImageOK alone passes some kinds that the library then has no routine for.
void checkConvertible(const Tiff& tiff) {
  TIFFRGBAImage image{};
  char reason[1024];
  if (!TIFFRGBAImageBegin(&image, tiff, 1, reason)) {
    failToRead(tiff.file().name(),
               fmt::format("a TIFF of {}-bit samples and photometric interpretation {} is not supported",
                           tiff.field<uint16_t>(TIFFTAG_BITSPERSAMPLE), photometricOf(tiff)),
               {reason, "hint: save it as gray or RGB, with 8, 16 or 32 bits"});
  }
  TIFFRGBAImageEnd(&image);
}

bool hasAssociatedAlpha(const Tiff& tiff) {
  uint16_t count = 0, *kinds = nullptr;
  TIFFGetFieldDefaulted(tiff, TIFFTAG_EXTRASAMPLES, &count, &kinds);
  return count > 0 && kinds[count - 1] == EXTRASAMPLE_ASSOCALPHA;
}

PictureLayout describePage(const Tiff& tiff) {
  const File& file = tiff.file();
  const int64_t rows = tiff.field<uint32_t>(TIFFTAG_IMAGELENGTH), cols = tiff.field<uint32_t>(TIFFTAG_IMAGEWIDTH);
  const int64_t channels = tiff.field<uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
  if (channels > 4)
    failToRead(file.name(), fmt::format("its pixels have {} samples, and at most 4 are supported", channels));
  PictureLayout layout = PictureLayout::plain(rows, cols, 4, 1);
  if (const std::optional<Encoding> encoding = directEncoding(tiff)) {
    layout = PictureLayout::plain(rows, cols, channels, 1);
    layout.encoding = *encoding;
    const int valueBits = 8 * static_cast<int>(encoding->bytes) - (encoding->kind == Encoding::Kind::Signed ? 1 : 0);
    layout.white = encoding->kind == Encoding::Kind::Real ? 1 : std::ldexp(1, valueBits) - 1;
    layout.planar = tiff.field<uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    layout.premultiplied = layout.hasAlpha && hasAssociatedAlpha(tiff);
  } else {
    checkConvertible(tiff);
    layout.isColour = photometricOf(tiff) > PHOTOMETRIC_MINISBLACK;
  }
  layout.orientation = tiff.field<uint16_t>(TIFFTAG_ORIENTATION);
  layout.place = TIFFCurrentDirOffset(tiff);
  checkClaim(file, layout,
             tiff.field<uint16_t>(TIFFTAG_BITSPERSAMPLE) / bestRatio(tiff.field<uint16_t>(TIFFTAG_COMPRESSION)));
  if (TIFFIsTiled(tiff) && TIFFTileSize64(tiff) > kMostTileBytes)
    failToRead(file.name(), "its tiles are larger than " + bytesText(kMostTileBytes));
  return layout;
}

std::vector<PictureLayout> inspect(const File& file) {
  const Tiff tiff(file, "rm");
  std::vector<PictureLayout> pages{describePage(tiff)};
  while (!TIFFLastDirectory(tiff)) {
    tiff.check(TIFFReadDirectory(tiff));
    const bool isAside = tiff.field<uint32_t>(TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK);
    if (!isAside) pages.push_back(describePage(tiff));
  }
  return pages;
}

// These two read one plane of a planar picture, or else the whole picture.
void readStrips(const Tiff& tiff, const PictureLayout& layout, int plane, int64_t pixelBytes, std::byte* to) {
  const int64_t rowBytes = layout.cols * pixelBytes, height = std::max(tiff.field<uint32_t>(TIFFTAG_ROWSPERSTRIP), 1U);
  for (int64_t row = 0; row < layout.rows; row += height) {
    const int64_t bytes = std::min(height, layout.rows - row) * rowBytes;
    tiff.check(TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, row, plane), to + row * rowBytes, bytes) == bytes);
  }
}

void readTiles(const Tiff& tiff, const PictureLayout& layout, int plane, int64_t pixelBytes, std::byte* to) {
  const Shape shape{tiff.field<uint32_t>(TIFFTAG_TILELENGTH), tiff.field<uint32_t>(TIFFTAG_TILEWIDTH), 1, 1};
  tiff.check(volume(shape) > 0 && TIFFTileSize(tiff) == volume(shape) * pixelBytes);
  const Memory tile(TIFFTileSize(tiff));
  forEachPiece({layout.rows, layout.cols, 1, 1}, shape, [&](const Box& box) {
    tiff.check(TIFFReadTile(tiff, tile.data(), box.lo[Col], box.lo[Row], 0, plane) == tile.size());
    for (int64_t row = 0; row < box.shape()[Row]; ++row) {
      std::memcpy(to + ((box.lo[Row] + row) * layout.cols + box.lo[Col]) * pixelBytes,
                  tile.data() + row * shape[Col] * pixelBytes, box.shape()[Col] * pixelBytes);
    }
  });
}

void invertGray(const PictureLayout& layout, std::byte* samples) {
  const int64_t bytes = layout.encoding.bytes, step = layout.planar ? bytes : bytes * layout.channels;
  for (int64_t pixel = 0; pixel < layout.rows * layout.cols; ++pixel)
    for (int64_t i = 0; i < bytes; ++i) samples[pixel * step + i] = ~samples[pixel * step + i];
}

void decode(const File& file, const PictureLayout& layout, std::byte* samples) {
  const Tiff tiff(file, "rm");
  if (TIFFCurrentDirOffset(tiff) != layout.place) tiff.check(TIFFSetSubDirectory(tiff, layout.place));
  if (describePage(tiff) != layout) failToRead(file.name(), kChanged);
  const uint32_t pieces = TIFFIsTiled(tiff) ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff);
  for (uint32_t i = 0; i < pieces; ++i)
    if (TIFFGetStrileOffset(tiff, i) + TIFFGetStrileByteCount(tiff, i) > file.size())
      failToRead(file.name(), kTruncated);

  if (!directEncoding(tiff)) {
    // Asking for the file's own orientation leaves the pixels as they are stored.
    auto* pixels = reinterpret_cast<uint32_t*>(samples);
    tiff.check(TIFFReadRGBAImageOriented(tiff, layout.cols, layout.rows, pixels, layout.orientation, 1));
    if (std::endian::native == std::endian::big) TIFFSwabArrayOfLong(pixels, layout.rows * layout.cols);
    return;
  }
  const int64_t planes = layout.planar ? layout.channels : 1,
                pixelBytes = layout.channels / planes * layout.encoding.bytes;
  for (int plane = 0; plane < planes; ++plane)
    (TIFFIsTiled(tiff) ? readTiles : readStrips)(tiff, layout, plane, pixelBytes,
                                                 samples + plane * layout.bytes() / planes);
  if (photometricOf(tiff) == PHOTOMETRIC_MINISWHITE && layout.encoding.kind == Encoding::Kind::Unsigned)
    invertGray(layout, samples);
}

void encode(File& file, const PictureLayout& layout, std::byte* samples, int) {
  const Tiff tiff(file, layout.bytes() > kMostClassicBytes ? "w8" : "w");
  const auto set = [&](uint32_t tag, int64_t value) {
    tiff.check(TIFFSetField(tiff, tag, static_cast<uint32_t>(value)));
  };
  const int64_t height = ceilDiv(kStripBytes, layout.rowBytes());
  set(TIFFTAG_IMAGELENGTH, layout.rows);
  set(TIFFTAG_IMAGEWIDTH, layout.cols);
  set(TIFFTAG_SAMPLESPERPIXEL, layout.channels);
  set(TIFFTAG_BITSPERSAMPLE, 8 * layout.encoding.bytes);
  set(TIFFTAG_PHOTOMETRIC, layout.isColour ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
  set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
  set(TIFFTAG_ROWSPERSTRIP, height);
  const uint16_t alpha = EXTRASAMPLE_UNASSALPHA;
  if (layout.hasAlpha) tiff.check(TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &alpha));
  for (int64_t row = 0; row < layout.rows; row += height) {
    const int64_t bytes = std::min(height, layout.rows - row) * layout.rowBytes();
    tiff.check(TIFFWriteEncodedStrip(tiff, row / height, samples + row * layout.rowBytes(), bytes) == bytes);
  }
  tiff.check(TIFFFlush(tiff));
}

bool recognises(std::string_view head) {
  using namespace std::string_view_literals;
  const std::string_view mark = head.substr(0, 4);
  return mark == "II*\0"sv || mark == "MM\0*"sv || mark == "II+\0"sv || mark == "MM\0+"sv;
}

}  // namespace

const PictureFormat& tiffFormat() {
  static const PictureFormat format{
      .name = "TIFF",
      .extensions = {".tif", ".tiff"},
      .holdsAlpha = true,
      .holds16Bits = true,
      .mostSide = kMostPictureSide,
      .recognises = recognises,
      .inspect = inspect,
      .decode = decode,
      .encode = encode,
  };
  return format;
}

}  // namespace mdsdf::io
