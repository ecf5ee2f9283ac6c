#include "kernels/lanes/pointwise.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace mdsdf::kernels::lanes {
namespace {

// Shorter rows are faster gathered.
constexpr int64_t kLongRow = 3 * kLaneGroup;

// One program on one box.
class Walk {
 public:
  Walk(const Program& program, std::span<const View> in, const View& out, const Index* origin, Scratch& scratch)
      : program_(program), in_(in), out_(out), origin_(origin), bases_(program.bind(scratch, status_)) {}

  void alongRows(const Shape& shape) {
    if (!program_.usesPositions) {
      const int64_t chunk = program_.workBytes > 0 || program_.body.size() > 1 ? program_.chunk : shape[Col];
      forEachRow(shape, [&](const Index& row) {
        forEachRun(shape[Col], chunk, [&](int64_t col, int64_t count) { inPlace(with(row, Col, col), count); });
      });
      return;
    }
    forEachRun(shape[Col], program_.chunk, [&](int64_t col, int64_t count) {
      setPosition(Col, col, 1, count);
      run(program_.perColumns, bases_, count);
      forEachRow(shape, [&](const Index& row) {
        for (const Axis axis : {Row, Plane, Frame}) setPosition(axis, row[axis], 0, kLaneGroup);
        run(program_.perRow, bases_, kLaneGroup);
        inPlace(with(row, Col, col), count);
      });
    });
  }

  // Copies as many short rows side by side as one run takes.
  void gathered(const Shape& shape, Scratch& scratch) {
    const int64_t cols = shape[Col];
    Index* rows = scratch.take<Index>(program_.chunk);
    for (size_t port = 0; port <= in_.size(); ++port)
      bases_[kPorts + port] = scratch.take<std::byte>(program_.chunk * view(port).type.bytes());
    int64_t taken = 0;
    forEachRow(shape, [&](const Index& row) {
      rows[taken++] = row;
      if ((taken + 1) * cols > program_.chunk) runGathered({rows, rows + std::exchange(taken, 0)}, cols);
    });
    if (taken > 0) runGathered({rows, rows + taken}, cols);
  }

 private:
  const View& view(size_t port) const { return port < in_.size() ? in_[port] : out_; }

  // A last run that would not fill a group starts earlier instead, and writes some tokens again.
  template <typename Visit>
  static void forEachRun(int64_t cols, int64_t chunk, Visit&& visit) {
    const int64_t whole = cols / kLaneGroup * kLaneGroup;
    for (int64_t col = 0; col < whole; col += chunk) visit(col, std::min(chunk, whole - col));
    if (whole < cols) visit(cols - kLaneGroup, kLaneGroup);
  }

  void setPosition(Axis axis, int64_t first, int64_t step, int64_t count) {
    if (program_.usesPosition[axis])
      fillRamp(positionLanes(bases_, axis), static_cast<double>((*origin_)[axis] + first), static_cast<double>(step),
               count);
  }

  void inPlace(const Index& at, int64_t count) {
    for (size_t port = 0; port <= in_.size(); ++port) bases_[kPorts + port] = view(port).row<std::byte>(at);
    status_.last = count;
    run(program_.body, bases_, count);
    if (status_.fault >= 0) fail(at + Index{0, status_.lane});
  }

  void runGathered(std::span<const Index> rows, int64_t cols) {
    const int64_t count = std::ssize(rows) * cols, padded = roundUp(count, kLaneGroup);
    for (size_t port = 0; port < in_.size(); ++port) {
      const int64_t bytes = in_[port].type.bytes();
      std::byte* to = bases_[kPorts + port];
      for (const Index& row : rows)
        std::memcpy(std::exchange(to, to + cols * bytes), in_[port].row<void>(row), cols * bytes);
      std::memset(to, 0, (padded - count) * bytes);
    }
    for (const Axis axis : kAxes) {
      if (!program_.usesPosition[axis]) continue;
      double* lane = positionLanes(bases_, axis);
      for (const Index& row : rows)
        for (int64_t col = 0; col < cols; ++col)
          *lane++ = static_cast<double>((*origin_)[axis] + (axis == Col ? col : row[axis]));
      std::fill_n(lane, padded - count, 0);
    }
    status_.last = count;
    run(program_.body, bases_, padded);
    if (status_.fault >= 0) fail(with(rows[status_.lane / cols], Col, status_.lane % cols));
    const int64_t rowBytes = cols * out_.type.bytes();
    const std::byte* from = bases_[kPorts + in_.size()];
    for (const Index& row : rows) std::memcpy(out_.row<void>(row), std::exchange(from, from + rowBytes), rowBytes);
  }

  [[noreturn]] void fail(const Index& at) const {
    const Index position = origin_ ? *origin_ + at : at;
    program_.fail(status_.fault, origin_ ? &position : nullptr);
  }

  const Program& program_;
  std::span<const View> in_;
  const View& out_;
  const Index* origin_;
  Status status_;
  std::byte** bases_;
};

// Rows that follow each other without gaps in every view count as one.
Shape joinRows(std::span<const View> in, const View& out) {
  Shape shape = out.shape;
  for (const Axis axis : {Row, Plane, Frame}) {
    const auto dense = [&](const View& view) {
      return view.stride[axis] == shape[Col] * view.type.bytes() && view.seam >= out.shape[Row];
    };
    if (shape[axis] > 1 && dense(out) && std::ranges::all_of(in, dense)) shape[Col] *= std::exchange(shape[axis], 1);
  }
  return shape;
}

}  // namespace

Pointwise::Pointwise(const Code& code) : program_(code, false) {
  if (program_.usesPositions) hoisted_.emplace(code, true);
}

void Pointwise::run(std::span<const View> in, const View& out, const Index* origin, Scratch& scratch) const {
  const bool needsPositions = origin && (hoisted_ || !program_.faults.empty());
  const Shape shape = needsPositions ? out.shape : joinRows(in, out);
  if (volume(shape) == 0) return;
  const Scratch::Scope scope(scratch);
  if (shape[Col] >= kLongRow || (shape[Col] >= kLaneGroup && volume(shape) == shape[Col]))
    Walk(hoisted_ ? *hoisted_ : program_, in, out, origin, scratch).alongRows(shape);
  else
    Walk(program_, in, out, origin, scratch).gathered(shape, scratch);
}

}  // namespace mdsdf::kernels::lanes
