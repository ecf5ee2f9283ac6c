#include "kernels/fft/fft.hpp"

#include <cstring>

#include "core/scratch_view.hpp"
#include "kernels/convert.hpp"
#include "kernels/fft/fftw.hpp"
#include "kernels/fft/radix.hpp"

namespace mdsdf::kernels {
namespace {

// Fewer columns than this would leave most lanes idle, so they are transformed as rows.
constexpr int64_t kLeastColumns = 4;
// Rows this short come many to a call, and are transformed as columns.
constexpr int64_t kShortRow = 512;

// The inverse is the conjugate of the forward transform of the conjugate.
template <typename T>
class RadixTransform : public LineTransform {
 protected:
  RadixTransform(const LineShape& shape, bool inverse)
      : shape_(shape), real_(!shape.from.isComplex()), imSign_(inverse ? -1 : 1) {
    const T scale = inverse ? 1 / static_cast<T>(shape.out) : 1;
    scale_ = {scale, scale * imSign_};
  }

  FftLoops<T> loops_ = fftLoops<T>();
  LineShape shape_;
  bool real_;
  T imSign_;
  Scale<T> scale_;
};

// A real line is transformed as half as many complex numbers.
template <typename T>
class RadixRows final : public RadixTransform<T> {
 public:
  RadixRows(const LineShape& shape, bool inverse)
      : RadixTransform<T>(shape, inverse), size_(this->real_ ? shape.out / 2 : shape.out), fft_(size_) {
    if (!this->real_) return;
    const RootsOfUnity root(shape.out);
    twiddles_ = SplitArray<T>(size_);
    for (int64_t k = 0; k < size_; ++k) twiddles_.set(k, root(k));
  }

  void apply(const Lines& lines, Scratch& scratch) const override {
    const Scratch::Scope scope(scratch);
    const FftLoops<T>& loops = this->loops_;
    const Split<T> line = takeSplit<T>(scratch, size_), spectrum = takeSplit<T>(scratch, size_ + 1);
    const int64_t numbers = this->shape_.in * (this->real_ ? 1 : 2);
    for (int64_t i = 0; i < lines.count; ++i) {
      const auto* from = reinterpret_cast<const T*>(lines.from + i * lines.fromPitch);
      auto* to = reinterpret_cast<T*>(lines.to + i * lines.toPitch);
      loops.unzip(from, numbers, this->real_ ? 1 : this->imSign_, line, size_);
      fft_(line, line, spectrum);
      if (this->real_) {
        spectrum.re[size_] = spectrum.re[0];
        spectrum.im[size_] = spectrum.im[0];
        loops.untangle(spectrum, twiddles_.values(), size_, this->scale_, to);
      } else {
        loops.zip(spectrum, size_, this->scale_, to);
      }
    }
  }

 private:
  int64_t size_;
  LineFft<T> fft_;
  SplitArray<T> twiddles_;
};

template <typename T>
class RadixColumns final : public RadixTransform<T> {
 public:
  RadixColumns(const LineShape& shape, bool inverse) : RadixTransform<T>(shape, inverse), fft_(shape.out) {}

  void apply(const Lines& lines, Scratch& scratch) const override {
    const Scratch::Scope scope(scratch);
    const FftLoops<T>& loops = this->loops_;
    const auto [fromType, toType, in, out] = this->shape_;
    const Split<T> work = takeSplit<T>(scratch, out * loops.lanes), padding = work + in * loops.lanes;
    for (int64_t col = 0; col < lines.count; col += loops.lanes) {
      const int64_t cols = std::min(loops.lanes, lines.count - col);
      loops.gather({lines.from + col * fromType.bytes(), lines.fromPitch, in, cols}, this->real_, this->imSign_, work);
      for (T* part : {padding.re, padding.im}) std::memset(part, 0, (out - in) * loops.lanes * sizeof(T));
      fft_(work, work);
      loops.scatter(work, fft_.places(), this->scale_, {lines.to + col * toType.bytes(), lines.toPitch, out, cols});
    }
  }

 private:
  LaneFft<T> fft_;
};

template <typename T>
LineTransformPtr planLines(const LineShape& shape, bool rows, bool inverse) {
  const int64_t step = shape.from.isComplex() ? 1 : 2;
  if (rows && shape.out % step == 0 && LineFft<T>::takes(shape.out / step))
    return std::make_unique<RadixRows<T>>(shape, inverse);
  if (LaneFft<T>::takes(shape.out) && !(rows && shape.out > kShortRow)) {
    LineTransformPtr columns = std::make_unique<RadixColumns<T>>(shape, inverse);
    return rows ? transposed(std::move(columns), shape, false) : std::move(columns);
  }
  return rows ? fftwRows(shape, inverse) : transposed(fftwRows(shape, inverse), shape, true);
}

}  // namespace

LineTransformPtr fourierLines(const LineShape& shape, bool rows, bool inverse) {
  return shape.to.isDouble() ? planLines<double>(shape, rows, inverse) : planLines<float>(shape, rows, inverse);
}

BlockFft::BlockFft(Type input, const Shape& in, const Shape& out, bool inverse, int64_t cols) {
  for (const Axis axis : {Col, Row, Plane, Frame}) {
    if (out[axis] == 1) continue;
    const LineShape shape{passes_.empty() ? input : complexOf(input), complexOf(input), in[axis], out[axis]};
    const bool narrow = axis != Col && cols < kLeastColumns;
    LineTransformPtr transform = fourierLines(shape, axis == Col || narrow, inverse);
    passes_.push_back({axis, shape, narrow ? transposed(std::move(transform), shape, true) : std::move(transform)});
  }
}

void BlockFft::apply(const View& from, const View& to, Scratch& scratch) const {
  if (passes_.empty()) return convert(from, to);
  View source = from;
  for (const AxisTransform& pass : passes_) {
    // Padding waits for its own axis, so that no line of zeros is transformed.
    const Shape shape = with(source.shape, pass.axis, to.shape[pass.axis]);
    const View target = shape == to.shape ? to : scratchView(scratch, to.type, shape);
    pass.apply(source, target);
    source = target;
  }
}

}  // namespace mdsdf::kernels
