#include <csetjmp>
#include <cstdio>
#include <cstring>

#include "io/picture.hpp"

// These two need <cstdio> first, and this order.
#include <jpeglib.h>

#include <jerror.h>

namespace mdsdf::io {
namespace {

constexpr int kMostScans = 500, kLeastFullChromaQuality = 90;
// Huffman coding spends at least a bit on each block of 8 x 8; arithmetic coding spends less only on blank pictures.
constexpr double kLeastBitsPerPixel = 1.0 / 64;

// A compressor or a decompressor, whose errors come back to `attempt`.
template <typename Info>
class Session {
 public:
  Session() {
    info.err = jpeg_std_error(&errors_);
    info.client_data = &jump_;
    errors_.error_exit = leave;
    errors_.emit_message = [](j_common_ptr common, int level) {
      // libjpeg only warns when it makes up pixels for data that are missing or damaged.
      for (const int code : {JWRN_JPEG_EOF, JWRN_HIT_MARKER, JWRN_HUFF_BAD_CODE, JWRN_ARITH_BAD_CODE, JWRN_MUST_RESYNC})
        if (level < 0 && common->err->msg_code == code) leave(common);
    };
  }
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session() { jpeg_destroy(common()); }

  /// libjpeg leaves `step` by longjmp, so it must hold nothing that has a destructor.
  template <typename Step>
  bool attempt(Step step) {
    if (setjmp(jump_)) return false;
    step();
    return true;
  }
  std::string fault() {
    if (errors_.msg_code == JWRN_JPEG_EOF) return std::string(kTruncated);
    if (errors_.msg_code == JERR_FILE_WRITE) return std::strerror(errno);
    char text[JMSG_LENGTH_MAX];
    errors_.format_message(common(), text);
    return text;
  }

  Info info{};

 private:
  j_common_ptr common() { return reinterpret_cast<j_common_ptr>(&info); }
  static void leave(j_common_ptr common) { std::longjmp(*static_cast<std::jmp_buf*>(common->client_data), 1); }

  jpeg_error_mgr errors_{};
  std::jmp_buf jump_;
};

class JpegDecoder {
 public:
  explicit JpegDecoder(const File& file) : file_(file), stream_(file.stream()) {}

  PictureLayout readHeader() {
    guarded([&] {
      jpeg_create_decompress(&info_);
      jpeg_stdio_src(&info_, stream_.get());
      jpeg_save_markers(&info_, JPEG_APP0 + 1, 0xFFFF);
      jpeg_read_header(&info_, TRUE);
    });
    if (info_.out_color_space == JCS_UNKNOWN) failToRead(file_.name(), "its colours are neither gray, RGB nor CMYK");
    PictureLayout layout = PictureLayout::plain(info_.image_height, info_.image_width, info_.num_components, 1);
    layout.hasAlpha = false;
    checkClaim(file_, layout, kLeastBitsPerPixel);
    for (jpeg_saved_marker_ptr marker = info_.marker_list; marker; marker = marker->next) {
      const std::string_view data(reinterpret_cast<const char*>(marker->data), marker->data_length);
      if (data.starts_with("Exif") && layout.orientation == 1) layout.orientation = exifOrientation(data);
    }
    return layout;
  }

  void readSamples(const PictureLayout& layout, std::byte* samples) {
    jpeg_progress_mgr progress{[](j_common_ptr common) {
      if (reinterpret_cast<j_decompress_ptr>(common)->input_scan_number > kMostScans)
        ERREXIT1(common, JERR_BAD_SCAN_SCRIPT, kMostScans);
    }};
    info_.progress = &progress;
    guarded([&] {
      jpeg_start_decompress(&info_);
      while (info_.output_scanline < info_.output_height) {
        auto* row = reinterpret_cast<JSAMPROW>(samples + info_.output_scanline * layout.rowBytes());
        jpeg_read_scanlines(&info_, &row, 1);
        if (info_.out_color_space == JCS_CMYK) inksToRgb(row, layout.cols);
      }
      jpeg_finish_decompress(&info_);
    });
  }

 private:
  template <typename Step>
  void guarded(Step step) {
    if (!session_.attempt(step)) failToRead(file_.name(), session_.fault());
  }

  // Files store each ink inverted, so a sample is the share of light that its ink lets through.
  static void inksToRgb(JSAMPROW row, int64_t cols) {
    for (JSAMPROW pixel = row; pixel < row + 4 * cols; pixel += 4)
      for (int ink = 0; ink < 3; ++ink) pixel[ink] = (pixel[ink] * pixel[3] + 127) / 255;
  }

  const File& file_;
  File::Stream stream_;
  Session<jpeg_decompress_struct> session_;
  jpeg_decompress_struct& info_ = session_.info;
};

void decode(const File& file, const PictureLayout& layout, std::byte* samples) {
  JpegDecoder decoder(file);
  if (decoder.readHeader() != layout) failToRead(file.name(), kChanged);
  decoder.readSamples(layout, samples);
}

void encode(File& file, const PictureLayout& layout, std::byte* samples, int quality) {
  const File::Stream stream = file.stream();
  Session<jpeg_compress_struct> session;
  jpeg_compress_struct& info = session.info;
  const bool written = session.attempt([&] {
    jpeg_create_compress(&info);
    jpeg_stdio_dest(&info, stream.get());
    info.image_height = layout.rows;
    info.image_width = layout.cols;
    info.input_components = static_cast<int>(layout.channels);
    info.in_color_space = layout.isColour ? JCS_RGB : JCS_GRAYSCALE;
    jpeg_set_defaults(&info);
    jpeg_set_quality(&info, quality, TRUE);
    if (quality >= kLeastFullChromaQuality) info.comp_info[0].h_samp_factor = info.comp_info[0].v_samp_factor = 1;
    jpeg_start_compress(&info, TRUE);
    while (info.next_scanline < info.image_height) {
      auto* row = reinterpret_cast<JSAMPROW>(samples + info.next_scanline * layout.rowBytes());
      jpeg_write_scanlines(&info, &row, 1);
    }
    jpeg_finish_compress(&info);
  });
  if (!written) failToWrite(file.name(), session.fault());
}

}  // namespace

const PictureFormat& jpegFormat() {
  static const PictureFormat format{
      .name = "JPEG",
      .extensions = {".jpg", ".jpeg"},
      .holdsAlpha = false,
      .holds16Bits = false,
      .mostSide = JPEG_MAX_DIMENSION,
      .recognises = [](std::string_view head) { return head.starts_with("\xFF\xD8"); },
      .inspect = [](const File& file) { return std::vector{JpegDecoder(file).readHeader()}; },
      .decode = decode,
      .encode = encode,
  };
  return format;
}

}  // namespace mdsdf::io
