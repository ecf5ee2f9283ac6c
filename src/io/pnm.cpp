#include <cctype>
#include <cstdio>

#include "io/picture.hpp"
#include "kernels/samples.hpp"

namespace mdsdf::io {
namespace {

constexpr int64_t kMostWhite = 65535;

// P1, P2 and P3 are bits, gray and colour as text; P4, P5 and P6 are the same as bytes.
class PnmDecoder {
 public:
  explicit PnmDecoder(const File& file) : file_(file), stream_(file.stream()) {}

  PictureLayout readHeader() {
    nextByte();
    kind_ = nextByte() - '0';
    const int64_t cols = nextNumber(), rows = nextNumber(), white = isBitmap() ? 255 : nextNumber();
    if (white < 1 || white > kMostWhite)
      failToRead(file_.name(), fmt::format("its greatest sample is not from 1 to {}", kMostWhite));
    PictureLayout layout = PictureLayout::plain(rows, cols, kind_ % 3 == 0 ? 3 : 1, white > 255 ? 2 : 1).bigEndian();
    layout.white = static_cast<double>(white);
    layout.place = std::ftell(stream_.get());
    checkClaim(file_, layout, isBitmap() ? 1.0 : 8.0 * static_cast<double>(layout.channels * layout.encoding.bytes));
    return layout;
  }

  void readSamples(const PictureLayout& layout, std::byte* samples) {
    // Bytes need no look if any value is allowed.
    if (kind_ > 4 && (layout.white == 255 || layout.white == kMostWhite))
      return file_.read(static_cast<int64_t>(layout.place), samples, layout.bytes());
    for (int64_t row = 0; row < layout.rows; ++row) {
      int bits = 0;
      for (int64_t i = 0; i < layout.cols * layout.channels; ++i) {
        if (kind_ == 4) bits = i % 8 == 0 ? nextByte() : bits << 1;
        int64_t sample = kind_ > 4    ? nextSample(layout)
                         : kind_ == 4 ? bits >> 7 & 1
                         : kind_ == 1 ? firstDigit()
                                      : nextNumber();
        if (isBitmap()) sample = sample == 0 ? 255 : 0;
        if (static_cast<double>(sample) > layout.white)
          failToRead(file_.name(), "a sample is greater than its header allows");
        if (layout.encoding.bytes == 2) *samples++ = static_cast<std::byte>(sample >> 8);
        *samples++ = static_cast<std::byte>(sample);
      }
    }
  }

 private:
  bool isBitmap() const { return kind_ % 3 == 1; }

  int nextByte() {
    const int c = getc_unlocked(stream_.get());
    if (c == EOF) failToRead(file_.name(), kTruncated);
    return c;
  }

  int nextSample(const PictureLayout& layout) {
    const int first = nextByte();
    return layout.encoding.bytes == 2 ? first << 8 | nextByte() : first;
  }

  void skipComment(int c) {
    if (c != '#') return;
    while (c != '\n' && c != '\r') c = nextByte();
  }

  int firstDigit() {
    int c = nextByte();
    for (; c == '#' || std::isspace(c); c = nextByte()) skipComment(c);
    if (!std::isdigit(c)) failToRead(file_.name(), "the PNM is damaged: it has something else where a number belongs");
    return c - '0';
  }

  // Takes the one separator after the number too.
  int64_t nextNumber() {
    int64_t value = firstDigit();
    int c = 0;
    while (std::isdigit(c = getc_unlocked(stream_.get()))) value = cappedProduct(value, 10) + (c - '0');
    skipComment(c);
    return value;
  }

  const File& file_;
  File::Stream stream_;
  int kind_ = 0;
};

void decode(const File& file, const PictureLayout& layout, std::byte* samples) {
  PnmDecoder decoder(file);
  if (decoder.readHeader() != layout) failToRead(file.name(), kChanged);
  decoder.readSamples(layout, samples);
}

void encode(File& file, const PictureLayout& layout, std::byte* samples, int) {
  if (layout.bigEndian().encoding.swapped) kernels::swapBytes(samples, 2, layout.bytes() / 2);
  file.append(fmt::format("P{}\n{} {}\n{}\n", layout.isColour ? 6 : 5, layout.cols, layout.rows, layout.white));
  file.append({reinterpret_cast<const char*>(samples), static_cast<size_t>(layout.bytes())});
}

bool recognises(std::string_view head) {
  return head.size() > 2 && head[0] == 'P' && head[1] >= '1' && head[1] <= '6' &&
         std::isspace(static_cast<unsigned char>(head[2]));
}

}  // namespace

const PictureFormat& pnmFormat() {
  static const PictureFormat format{
      .name = "PNM",
      .extensions = {".pgm", ".ppm", ".pnm"},
      .holdsAlpha = false,
      .holds16Bits = true,
      .mostSide = kMostPictureSide,
      .recognises = recognises,
      .inspect = [](const File& file) { return std::vector{PnmDecoder(file).readHeader()}; },
      .decode = decode,
      .encode = encode,
  };
  return format;
}

}  // namespace mdsdf::io
