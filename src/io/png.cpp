#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <png.h>

#include <span>

#include "io/picture.hpp"
#include "kernels/samples.hpp"

namespace mdsdf::io {
namespace {

constexpr std::string_view kSignature = "\x89PNG\r\n\x1A\n";
constexpr double kBestDeflateRatio = 1032;
constexpr int64_t kChunkBytes = 64 << 10;

class PngDecoder {
 public:
  explicit PngDecoder(const File& file) : file_(file), stream_(file.stream()) {
    if (!state_.info) throw std::bad_alloc();
  }

  PictureLayout readHeader() {
    png_structp png = state_.png;
    png_infop info = state_.info;
    guarded([&] {
      png_init_io(png, stream_.get());
      png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);  // checkClaim explains itself better.
      // Skip text and profiles, which can inflate to any size.
      png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
      png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_AS_DEFAULT, reinterpret_cast<png_const_bytep>("eXIf"), 1);
      png_read_info(png, info);
    });
    const int64_t rows = png_get_image_height(png, info), cols = png_get_image_width(png, info);
    const int depth = png_get_bit_depth(png, info), colourType = png_get_color_type(png, info);
    const bool hasAlpha = (colourType & PNG_COLOR_MASK_ALPHA) || png_get_valid(png, info, PNG_INFO_tRNS);
    const int channels = (colourType & PNG_COLOR_MASK_COLOR ? 3 : 1) + (hasAlpha ? 1 : 0);
    PictureLayout layout = PictureLayout::plain(rows, cols, channels, depth == 16 ? 2 : 1).bigEndian();
    checkClaim(file_, layout, png_get_channels(png, info) * depth / kBestDeflateRatio);
    png_uint_32 size = 0;
    png_bytep exif = nullptr;
    if (png_get_eXIf_1(png, info, &size, &exif))
      layout.orientation = exifOrientation(std::string("Exif\0\0", 6).append(reinterpret_cast<char*>(exif), size));
    return layout;
  }

  void readSamples(const PictureLayout& layout, std::byte* samples) {
    png_structp png = state_.png;
    guarded([&] {
      png_set_expand(png);
      const int passes = png_set_interlace_handling(png);
      png_read_update_info(png, state_.info);
      if (png_get_rowbytes(png, state_.info) != layout.rowBytes()) png_error(png, "its rows have an unexpected size");
      for (int pass = 0; pass < passes; ++pass)
        for (int64_t row = 0; row < layout.rows; ++row)
          png_read_row(png, reinterpret_cast<png_bytep>(samples + row * layout.rowBytes()), nullptr);
      png_read_end(png, nullptr);
    });
  }

 private:
  // libpng leaves `step` by longjmp, so it must hold nothing that has a destructor.
  template <typename Step>
  void guarded(Step step) {
    if (setjmp(png_jmpbuf(state_.png)))
      failToRead(file_.name(), std::feof(stream_.get()) ? std::string(kTruncated) : "the PNG is damaged: " + fault_);
    step();
  }

  static void onError(png_structp png, png_const_charp message) {
    *static_cast<std::string*>(png_get_error_ptr(png)) = message;
    png_longjmp(png, 1);
  }

  struct State {
    png_structp png;
    png_infop info = png_create_info_struct(png);
    ~State() { png_destroy_read_struct(&png, &info, nullptr); }
  };

  const File& file_;
  File::Stream stream_;
  std::string fault_;
  State state_{png_create_read_struct(PNG_LIBPNG_VER_STRING, &fault_, onError, [](png_structp, png_const_charp) {})};
};

std::string bigEndianWord(uint32_t value) {
  std::string bytes(4, '\0');
  png_save_uint_32(reinterpret_cast<png_bytep>(bytes.data()), value);
  return bytes;
}

void appendChunk(File& file, std::string_view name, std::string_view data) {
  const std::string body = std::string(name).append(data);
  const uint32_t check = crc32_gzip_refl(0, reinterpret_cast<const uint8_t*>(body.data()), body.size());
  file.append(bigEndianWord(data.size()) + body + bigEndianWord(check));
}

// Compresses bytes into IDAT chunks. libpng can only do so through zlib, which takes several times as long as ISA-L.
class PngDataWriter {
 public:
  explicit PngDataWriter(File& file) : file_(file) {
    isal_deflate_init(stream_.get());
    stream_->gzip_flag = IGZIP_ZLIB;
    stream_->level = 1;
    stream_->level_buf = workspace_.data();
    stream_->level_buf_size = workspace_.size();
    startChunk();
  }

  void add(std::span<std::byte> bytes, bool areLast) {
    stream_->next_in = reinterpret_cast<uint8_t*>(bytes.data());
    stream_->avail_in = bytes.size();
    stream_->end_of_stream = areLast;
    const auto hasEnded = [&] { return stream_->internal_state.state == ZSTATE_END; };
    while (areLast ? !hasEnded() : stream_->avail_in > 0) {
      if (isal_deflate(stream_.get()) != COMP_OK) failToWrite(file_.name(), "its compression failed");
      if (stream_->avail_out > 0 && !hasEnded()) continue;
      appendChunk(file_, "IDAT", {chunk_.data(), chunk_.size() - stream_->avail_out});
      startChunk();
    }
  }

 private:
  void startChunk() {
    stream_->next_out = reinterpret_cast<uint8_t*>(chunk_.data());
    stream_->avail_out = chunk_.size();
  }

  File& file_;
  std::unique_ptr<isal_zstream> stream_ = std::make_unique<isal_zstream>();
  std::vector<uint8_t> workspace_ = std::vector<uint8_t>(ISAL_DEF_LVL1_DEFAULT);
  std::string chunk_ = std::string(kChunkBytes, '\0');
};

// Each row is its filter's number, then its differences from the row above.
void appendRows(File& file, const PictureLayout& layout, const std::byte* samples) {
  PngDataWriter writer(file);
  const int64_t bytes = layout.rowBytes();
  const Memory zeros(bytes), line(1 + bytes);
  *line.data() = std::byte{PNG_FILTER_VALUE_UP};
  for (int64_t row = 0; row < layout.rows; ++row, samples += bytes) {
    kernels::subtractBytes(samples, row > 0 ? samples - bytes : zeros.data(), line.data() + 1, bytes);
    writer.add({line.data(), line.data() + line.size()}, row + 1 == layout.rows);
  }
}

void encode(File& file, const PictureLayout& layout, std::byte* samples, int) {
  if (layout.bigEndian().encoding.swapped) kernels::swapBytes(samples, 2, layout.bytes() / 2);
  const int colourType = (layout.isColour ? PNG_COLOR_MASK_COLOR : 0) | (layout.hasAlpha ? PNG_COLOR_MASK_ALPHA : 0);
  const std::string kind{static_cast<char>(8 * layout.encoding.bytes), static_cast<char>(colourType), 0, 0, 0};
  file.append(kSignature);
  appendChunk(file, "IHDR", bigEndianWord(layout.cols) + bigEndianWord(layout.rows) + kind);
  appendRows(file, layout, samples);
  appendChunk(file, "IEND", "");
}

void decode(const File& file, const PictureLayout& layout, std::byte* samples) {
  PngDecoder decoder(file);
  if (decoder.readHeader() != layout) failToRead(file.name(), kChanged);
  decoder.readSamples(layout, samples);
}

}  // namespace

const PictureFormat& pngFormat() {
  static const PictureFormat format{
      .name = "PNG",
      .extensions = {".png"},
      .holdsAlpha = true,
      .holds16Bits = true,
      .mostSide = kMostPictureSide,
      .recognises = [](std::string_view head) { return head.starts_with(kSignature.substr(0, 4)); },
      .inspect = [](const File& file) { return std::vector{PngDecoder(file).readHeader()}; },
      .decode = decode,
      .encode = encode,
  };
  return format;
}

}  // namespace mdsdf::io
