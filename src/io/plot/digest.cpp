#include "io/plot/digest.hpp"

namespace mdsdf::plot {
namespace {

double shownValue(double token) { return token; }
double shownValue(Complex128 token) { return std::abs(token); }

template <typename T>
void merge(Digest::Cell& into, const T* tokens, int64_t count) {
  Digest::Cell cell = into;
  for (int64_t i = 0; i < count; ++i) {
    const double value = shownValue(tokens[i]);
    if (!std::isfinite(value)) continue;
    cell.range.include(value);
    cell.sum += value;
    ++cell.count;
  }
  into = cell;
}

}  // namespace

Digest::Digest(const Box& space, const Shape& block) : space_(space), block_(block) {
  for (const Axis axis : kAxes) cells_[axis] = ceilDiv(space.shape()[axis], block[axis]);
  values_.resize(volume(cells_));
}

void Digest::add(const Index& at, const View& tokens) {
  const Box box = Box{at, at + tokens.shape}.clipped(space_);
  if (box.empty()) return;
  forEachRow(box.shape(), [&](const Index& row) {
    const Index start = box.lo + row, inSpace = start - space_.lo;
    Index first{};
    for (const Axis axis : kAxes) first[axis] = inSpace[axis] / block_[axis];
    Cell* cell = &values_[place(first)];
    const int64_t length = box.shape()[Col];
    for (int64_t done = 0, room = block_[Col] - inSpace[Col] % block_[Col]; done < length; room = block_[Col]) {
      const int64_t count = std::min(room, length - done);
      if (tokens.type.isComplex())
        merge(*cell++, tokens.at<Complex128>(start - at) + done, count);
      else
        merge(*cell++, tokens.at<double>(start - at) + done, count);
      done += count;
    }
  });
}

}  // namespace mdsdf::plot
