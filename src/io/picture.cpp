#include "io/picture.hpp"

#include <libexif/exif-data.h>

#include <bit>

namespace mdsdf::io {
namespace {

template <typename Test>
const PictureFormat* findFormat(Test test) {
  for (const PictureFormat* format : {&pngFormat(), &jpegFormat(), &tiffFormat(), &pnmFormat()})
    if (test(*format)) return format;
  return nullptr;
}

}  // namespace

PictureLayout PictureLayout::plain(int64_t rows, int64_t cols, int64_t channels, int64_t sampleBytes) {
  return {rows,
          cols,
          channels,
          {Encoding::Kind::Unsigned, sampleBytes},
          sampleBytes == 1 ? 255.0 : 65535.0,
          channels >= 3,
          channels % 2 == 0};
}

PictureLayout PictureLayout::bigEndian() const {
  PictureLayout layout = *this;
  layout.encoding.swapped = encoding.bytes > 1 && std::endian::native != std::endian::big;
  return layout;
}

const PictureFormat* formatOfContent(const File& file) {
  const std::string head = file.head(8);
  return findFormat([&](const PictureFormat& format) { return format.recognises(head); });
}

const PictureFormat* formatOfName(const std::filesystem::path& path) {
  const std::string extension = extensionOf(path);
  return findFormat([&](const PictureFormat& format) {
    return std::count(format.extensions.begin(), format.extensions.end(), extension) > 0;
  });
}

void checkClaim(const File& file, const PictureLayout& layout, double leastBitsPerPixel) {
  const std::string claim = fmt::format("{} rows of {} pixels", layout.rows, layout.cols);
  if (layout.rows < 1 || layout.cols < 1) failToRead(file.name(), "the picture is empty");
  if (std::max(layout.rows, layout.cols) > kMostPictureSide || layout.rows * layout.cols > kMostPixels) {
    failToRead(file.name(), fmt::format("it claims {}, but the limits are {} on a side and {} in all", claim,
                                        kMostPictureSide, kMostPixels));
  }
  if (static_cast<double>(layout.rows * layout.cols) * leastBitsPerPixel > 8.0 * static_cast<double>(file.size()))
    failToRead(file.name(), fmt::format("{}: {} cannot hold {}", kTruncated, bytesText(file.size()), claim));
  if (layout.bytes() > machineMemory()) failToRead(file.name(), fmt::format("its {} do not fit in memory", claim));
}

int exifOrientation(std::string_view exif) {
  const std::unique_ptr<ExifData, decltype(&exif_data_unref)> data(
      exif_data_new_from_data(reinterpret_cast<const unsigned char*>(exif.data()), exif.size()), exif_data_unref);
  const ExifEntry* entry = data ? exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
  if (!entry || entry->format != EXIF_FORMAT_SHORT || entry->size < 2) return 1;
  const int orientation = exif_get_short(entry->data, exif_data_get_byte_order(data.get()));
  return orientation >= 1 && orientation <= 8 ? orientation : 1;
}

}  // namespace mdsdf::io
