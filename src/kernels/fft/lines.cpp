#include "kernels/fft/lines.hpp"

#include "core/parallel.hpp"
#include "kernels/transpose.hpp"

namespace mdsdf::kernels {
namespace {

constexpr int64_t kLinesAtOnce = 16;
constexpr int64_t kLeastBatch = 64;
constexpr int64_t kTokensPerPiece = 1 << 16;

class Transposed final : public LineTransform {
 public:
  Transposed(LineTransformPtr inner, const LineShape& shape, bool innerTakesRows)
      : inner_(std::move(inner)), shape_(shape), innerTakesRows_(innerTakesRows) {}

  void apply(const Lines& lines, Scratch& scratch) const override {
    const Scratch::Scope scope(scratch);
    const int64_t most = std::min(kLinesAtOnce, lines.count);
    const Side from = side(shape_.from, shape_.in, lines.fromPitch, most, scratch);
    const Side to = side(shape_.to, shape_.out, lines.toPitch, most, scratch);
    for (int64_t first = 0; first < lines.count; first += most) {
      const int64_t count = std::min(most, lines.count - first);
      const auto [fromRows, fromCols] = innerTakesRows_ ? std::pair(shape_.in, count) : std::pair(count, shape_.in);
      const auto [toRows, toCols] = innerTakesRows_ ? std::pair(count, shape_.out) : std::pair(shape_.out, count);
      transpose(lines.from + first * from.lineStep, lines.fromPitch, from.copy, from.pitch, fromRows, fromCols,
                shape_.from.bytes());
      inner_->apply({from.copy, to.copy, from.pitch, to.pitch, count}, scratch);
      transpose(to.copy, to.pitch, lines.to + first * to.lineStep, lines.toPitch, toRows, toCols, shape_.to.bytes());
    }
  }

 private:
  struct Side {
    std::byte* copy;
    int64_t pitch, lineStep;
  };
  Side side(Type type, int64_t size, int64_t outerPitch, int64_t lines, Scratch& scratch) const {
    const int64_t pitch =
        innerTakesRows_ ? roundUp(size * type.bytes(), kCacheLine) | kCacheLine : lines * type.bytes();
    return {scratch.take<std::byte>(pitch * (innerTakesRows_ ? lines : size)), pitch,
            innerTakesRows_ ? type.bytes() : outerPitch};
  }

  LineTransformPtr inner_;
  LineShape shape_;
  bool innerTakesRows_;
};

}  // namespace

LineTransformPtr transposed(LineTransformPtr inner, const LineShape& shape, bool innerTakesRows) {
  return std::make_unique<Transposed>(std::move(inner), shape, innerTakesRows);
}

void AxisTransform::apply(const View& from, const View& to) const {
  const Shape lines = with(to.shape, axis, to.shape[axis] / shape.out);
  const Index fromStep = with(from.stride, axis, from.stride[axis] * shape.in);
  const Index toStep = with(to.stride, axis, to.stride[axis] * shape.out);
  const Axis batchAxis = axis == Col ? static_cast<Axis>(std::ranges::max_element(lines) - lines.begin()) : Col;
  const int64_t fromPitch = axis == Col ? fromStep[batchAxis] : from.stride[axis];
  const int64_t toPitch = axis == Col ? toStep[batchAxis] : to.stride[axis];

  const int64_t batch = std::min(lines[batchAxis], roundUp(ceilDiv(kTokensPerPiece, shape.out), kLeastBatch));
  const Shape batches = with(lines, batchAxis, ceilDiv(lines[batchAxis], batch));
  const auto transformBatch = [&](int64_t number) {
    Lines these{from.data, to.data, fromPitch, toPitch, 0};
    for (const Axis next : {Col, Row, Plane, Frame}) {
      const int64_t at = number % batches[next] * (next == batchAxis ? batch : 1);
      number /= batches[next];
      these.from += at * fromStep[next];
      these.to += at * toStep[next];
      if (next == batchAxis) these.count = std::min(batch, lines[next] - at);
    }
    transform->apply(these, threadScratch());
  };
  const int64_t total = volume(batches), perPiece = ceilDiv(kTokensPerPiece, batch * shape.out);
  const auto piece = [&](int64_t i) {
    for (int64_t number = i * perPiece; number < std::min(total, (i + 1) * perPiece); ++number) transformBatch(number);
  };
  parallelFor(ceilDiv(total, perPiece), std::cref(piece));
}

}  // namespace mdsdf::kernels
