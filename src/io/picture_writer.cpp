#include <cstring>

#include "io/picture_file.hpp"
#include "io/slabs.hpp"
#include "kernels/samples.hpp"

namespace mdsdf::io {
namespace {

// A frame waits as samples, or as tokens if its range is not known before it is whole.
class PictureWriter final : public Writer {
 public:
  PictureWriter(std::vector<StagedFile> files, Type type, const Shape& extent, const PictureStyle& style)
      : files_(std::move(files)),
        style_(style),
        layout_(PictureLayout::plain(extent[Row], extent[Col], style.colormap ? 3 : extent[Plane], style.sampleBytes)),
        frames_({extent, {Frame, Row, Col, Plane}, 1, style.range ? layout_.encoding.carrier() : type, false},
                [this](int64_t frame, const View& whole) { writeFrame(frame, whole); }) {}

  void write(const Index& at, const View& from, Scratch& scratch) override {
    if (!style_.range) return frames_.add(at, from);
    forEachPiece(from.shape, pieceShape(from.shape, kPieceTokens), [&](const Box& piece) {
      const Scratch::Scope scope(scratch);
      const View samples = scratchView(scratch, layout_.encoding.carrier(), piece.shape());
      quantise(from.sub(piece), *style_.range, samples);
      frames_.add(at + piece.lo, samples);
    });
  }
  void finish() override {}

 private:
  void quantise(const View& tokens, std::pair<double, double> range, const View& samples) const {
    kernels::quantise(tokens, range.first, range.second, static_cast<int>(layout_.white), samples);
  }

  void writeFrame(int64_t frame, const View& whole) const {
    const Shape flat{1, volume(whole.shape), 1, 1};
    std::byte* samples = whole.data;
    Memory quantised, coloured;
    if (!style_.range) {
      const View tokens = denseView(whole.data, whole.type, flat);
      quantised = Memory(volume(flat) * style_.sampleBytes);
      samples = quantised.data();
      quantise(tokens, kernels::finiteRange(tokens), denseView(samples, layout_.encoding.carrier(), flat));
    }
    if (style_.colormap) {
      coloured = Memory(layout_.bytes());
      for (int64_t i = 0; i < volume(flat); ++i)
        std::memcpy(coloured.data() + 3 * i, (*style_.colormap)[std::to_integer<int>(samples[i])].data(), 3);
      samples = coloured.data();
    }
    File file(files_[frame]);
    style_.format->encode(file, layout_, samples, style_.quality);
    file.close();
  }

  std::vector<StagedFile> files_;
  PictureStyle style_;
  PictureLayout layout_;
  Slabs frames_;
};

}  // namespace

std::unique_ptr<Writer> createPictures(std::vector<StagedFile> files, Type type, const Shape& extent,
                                       const PictureStyle& style) {
  return std::make_unique<PictureWriter>(std::move(files), type, extent, style);
}

}  // namespace mdsdf::io
