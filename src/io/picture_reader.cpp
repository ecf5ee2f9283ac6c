#include <algorithm>
#include <map>
#include <mutex>

#include "core/parallel.hpp"
#include "io/packed_file.hpp"
#include "io/picture_file.hpp"
#include "kernels/samples.hpp"

namespace mdsdf::io {
namespace {

// One picture of a file, as it is meant to be seen.
struct Page {
  Page(std::filesystem::path file, const PictureFormat& codec, const PictureLayout& stored)
      : path(std::move(file)), format(&codec), layout(stored), shape(stored.shape()) {
    stride = packedStrides(shape, stored.planar ? AxisOrder{Plane, Row, Col} : AxisOrder{Row, Col, Plane},
                           stored.encoding.bytes);
    // Orientations 5 to 8 are 1 to 4, stored with rows and columns swapped.
    if (stored.orientation > 4) {
      std::swap(shape[Row], shape[Col]);
      std::swap(stride[Row], stride[Col]);
    }
    const int turn = (stored.orientation - 1) % 4;
    if (turn == 1 || turn == 2) reverse(Col);
    if (turn == 2 || turn == 3) reverse(Row);
  }
  void reverse(Axis axis) {
    start += (shape[axis] - 1) * stride[axis];
    stride[axis] = -stride[axis];
  }

  std::filesystem::path path;
  const PictureFormat* format;
  PictureLayout layout;
  Shape shape;
  Index stride{};
  int64_t start = 0;
};

View dividedByAlpha(const View& samples, double white, Scratch& scratch) {
  const View real = viewAs(kFloat64, samples, scratch);
  const int64_t last = real.shape[Plane] - 1;
  forEachRow(with(real.shape, Plane, last), [&](const Index& at) {
    double *colour = real.at<double>(at), *alpha = real.at<double>(with(at, Plane, last));
    for (int64_t i = 0; i < real.shape[Col]; ++i)
      if (alpha[i] > 0) colour[i] = colour[i] * white / alpha[i];
  });
  return real;
}

// Fills `to`, part of one frame of `planes` planes, from the decoded picture.
void convertPiece(const Page& page, const std::byte* decoded, int64_t planes, const Index& at, const View& to,
                  Scratch& scratch) {
  const PictureLayout& layout = page.layout;
  const Type real = to.type.isDouble() || !to.type.isFloating() ? kFloat64 : kFloat32;
  View samples = scratchView(scratch, layout.encoding.carrier(), with(to.shape, Plane, layout.channels));
  gather(decoded + page.start + offsetOf({at[Row], at[Col]}, page.stride), page.stride, samples);
  if (!layout.encoding.isToken()) {
    const View raw = samples;
    samples = scratchView(scratch, layout.encoding.bytes > 2 ? kFloat64 : layout.encoding.tokenType(), raw.shape);
    decode(layout.encoding, raw, samples, page.path, scratch);
  }
  if (layout.premultiplied) samples = dividedByAlpha(samples, layout.white, scratch);
  const auto planeOf = [](const View& view, int64_t plane) {
    return view.sub(Box{{}, view.shape}.along(Plane, plane, plane + 1));
  };

  for (int64_t i = 0; i < to.shape[Plane]; ++i) {
    const int64_t plane = at[Plane] + i;
    View source = planeOf(samples, plane == 3 ? layout.channels - 1 : layout.isColour ? plane : 0);
    if (planes == 1 && layout.isColour) {
      source = scratchView(scratch, real, source.shape);
      kernels::luma(viewAs(real, samples, scratch), source);
    } else if (plane == 3 && !layout.hasAlpha) {
      source = scratchView(scratch, kFloat64, source.shape);
      std::fill_n(source.at<double>({}), volume(source.shape), layout.white);
    }
    if (to.type.isInteger())
      convertLoaded(source, planeOf(to, i), page.path);
    else
      scaleLoaded(source, layout.white, planeOf(to, i), page.path, scratch);
  }
}

class Pictures final : public PictureReader {
 public:
  Pictures(const std::vector<std::filesystem::path>& paths, Colour colour) {
    for (const std::filesystem::path& path : paths) addPages(File(path));
    const Page& first = pages_[0];
    bool anyColour = false;
    for (const Page& page : pages_) {
      if (page.shape[Row] != first.shape[Row] || page.shape[Col] != first.shape[Col]) {
        failToRead(page.path, fmt::format("its size is {}, but frames must agree, and the first, in '{}', is {}",
                                          toText(with(page.shape, Plane, 1)), first.path.string(),
                                          toText(with(first.shape, Plane, 1))));
      }
      anyColour |= page.layout.isColour;
      hasAlpha |= page.layout.hasAlpha;
      if (page.layout.encoding.tokenType().isDouble()) type = kFloat64;
    }
    if (colour == Colour::AsStored) colour = anyColour ? Colour::Rgb : Colour::Gray;
    extent = {first.shape[Row], first.shape[Col],
              colour == Colour::Gray  ? 1
              : colour == Colour::Rgb ? 3
                                      : 4,
              std::ssize(pages_)};
    hasFrameAxis = pages_.size() > 1;

    served_.resize(pages_.size());
  }

  void read(const Index& at, const View& to, Scratch& scratch) override {
    const Shape shape = with(to.shape, Frame, 1);
    const Shape piece = pieceShape(shape, kPieceTokens / 4, {Plane, Col, Row, Frame});
    for (int64_t i = 0; i < to.shape[Frame]; ++i) {
      const int64_t frame = at[Frame] + i;
      const std::byte* samples = decoded(frame, volume(shape));
      forEachPiece(shape, piece, [&](const Box& box) {
        const Scratch::Scope scope(scratch);
        convertPiece(pages_[frame], samples, extent[Plane], at + box.lo, to.sub(box.along(Frame, i, i + 1)), scratch);
      });
    }
  }

 private:
  struct Decoded {
    std::mutex lock;
    Memory samples;
  };

  void addPages(const File& file) {
    const PictureFormat* format = formatOfContent(file);
    if (!format)
      failToRead(file.name(), file.size() == 0 ? "the file is empty" : "it is not a PNG, JPEG, TIFF or PNM picture");
    for (const PictureLayout& layout : format->inspect(file)) pages_.emplace_back(file.name(), *format, layout);
  }

  // The samples stay valid until this thread asks for another frame.
  const std::byte* decoded(int64_t frame, int64_t tokensWanted) {
    Decoded& entry = enter(frame, tokensWanted);
    const std::scoped_lock lock(entry.lock);
    if (!entry.samples.data()) {
      const Page& page = pages_[frame];
      Memory samples(page.layout.bytes());
      page.format->decode(File(page.path), page.layout, samples.data());
      entry.samples = std::move(samples);
    }
    return entry.samples.data();
  }

  // A frame is dropped once it has served all its tokens and no thread is in it. One that is wanted again, as for the
  // margin of another thread's work, is decoded again.
  Decoded& enter(int64_t frame, int64_t tokensWanted) {
    const std::scoped_lock lock(lock_);
    served_[frame] += tokensWanted;
    const int64_t left = std::exchange(frameOfThread_.try_emplace(threadNumber(), frame).first->second, frame);
    const bool inUse = std::ranges::any_of(frameOfThread_, [&](const auto& use) { return use.second == left; });
    if (!inUse && served_[left] >= volume(extent) / extent[Frame]) decoded_.erase(left);
    return decoded_[frame];
  }

  std::vector<Page> pages_;
  std::mutex lock_;
  std::vector<int64_t> served_;
  std::map<int, int64_t> frameOfThread_;
  std::map<int64_t, Decoded> decoded_;
};

}  // namespace

std::unique_ptr<PictureReader> openPictures(const std::vector<std::filesystem::path>& paths, Colour colour) {
  return std::make_unique<Pictures>(paths, colour);
}

}  // namespace mdsdf::io
