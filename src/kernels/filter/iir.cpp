// Along a row a section is in direct form I. Across rows it is in transposed form II, which keeps partial sums for the
// rows to come: so a box needs only its rows' latest tokens and its columns' sums, whatever order the boxes come in.
#include "kernels/filter/iir.hpp"

#include <cstring>
#include <map>
#include <mutex>
#include <optional>

#include "kernels/convert.hpp"
#include "kernels/filter/loops.hpp"
#include "kernels/filter/recursion.hpp"
#include "kernels/filter/tiles.hpp"
#include "kernels/subnormals.hpp"
#include "kernels/transpose.hpp"

namespace mdsdf::kernels {
namespace {

// A row is filtered in pieces that stay in the first cache, and start at multiples of this.
constexpr int64_t kPiece = 1024;
constexpr int64_t kFewColumns = 16;

// The state of the lines, or groups of lines, that are under way.
class OpenLines {
 public:
  // Zero at first.
  template <typename T>
  T* open(const Index& key, int64_t values) {
    const std::scoped_lock lock(lock_);
    State& state = states_[key];
    if (state.memory.data() == nullptr) state.memory = Memory(values * sizeof(T));
    return reinterpret_cast<T*>(state.memory.data());
  }
  void close(const Index& key, int64_t lines, int64_t linesInGroup) {
    const std::scoped_lock lock(lock_);
    const int64_t closed = states_[key].closed += lines;
    if (closed == linesInGroup) states_.erase(key);
  }

 private:
  struct State {
    Memory memory;
    int64_t closed = 0;
  };
  std::mutex lock_;
  std::map<Index, State> states_;
};

// The loops for real coefficients. They take a complex token as two numbers.
struct RealLoops {
  using Number = double;
  using AlongRow = Recursion;
  static double number(Complex128 value) { return value.real(); }

  decltype(FilterLoops<double>::weightedSum) weightedSum = filterLoops<double>().weightedSum;
};

struct ComplexLoops {
  using Number = Complex128;
  static Complex128 number(Complex128 value) { return value; }
  // The operator would go out of its way for infinities.
  static Complex128 times(Complex128 a, Complex128 b) {
    return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
  }

  static void weightedSum(const Complex128* const* terms, const Complex128* weights, int64_t count, Complex128* to,
                          int64_t cols) {
    for (int64_t col = 0; col < cols; ++col) {
      Complex128 sum = 0;
      for (int64_t term = 0; term < count; ++term) sum += times(terms[term][col], weights[term]);
      to[col] = sum;
    }
  }

  struct AlongRow {
    AlongRow(std::vector<Complex128> b, std::vector<Complex128> a, double) : b(std::move(b)), a(std::move(a)) {}
    void apply(const Complex128* x, Complex128* y, int64_t count, Scratch&) const {
      for (int64_t n = 0; n < count; ++n) {
        Complex128 sum = 0;
        for (int64_t lag = 0; lag < std::ssize(b); ++lag) sum += times(b[lag], x[n - lag]);
        for (int64_t lag = std::ssize(a) - 1; lag > 0; --lag) sum -= times(a[lag], y[n - lag]);
        y[n] = sum;
      }
    }
    std::vector<Complex128> b, a;
  };
};

template <typename Loops>
class Cascade final : public Iir {
  using T = Loops::Number;

 public:
  Cascade(const std::vector<IirSection>& sections, Axis outer, Type out, const Shape& extent)
      : outer_(outer),
        extent_(extent),
        work_(out.isComplex() ? kComplex128 : kFloat64),
        step_(work_.bytes() / sizeof(T)) {
    // Far below the output's own rounding, or near that of an ordinary recursion in double precision.
    const double tolerance = out.isDouble() ? 1e-12 : 1e-8;
    for (const IirSection& section : sections) addSection(section, tolerance);
  }

  void apply(const Box& box, const View& in, const View& out, Scratch& scratch) override {
    [[maybe_unused]] const FlushSubnormals flush;
    const Scratch::Scope scope(scratch);
    const int64_t firstPiece = box.lo[Col] / kPiece, pieces = ceilDiv(box.hi[Col], kPiece) - firstPiece;
    const int64_t histories = history_ * (std::ssize(sections_) + 1), line = history_ + kPiece * step_;
    const Work work{scratch.take<T>(line) + history_, scratch.take<T>(line) + history_, scratch.take<T>(kPiece * step_),
                    scratch.take<const T*>(mostTerms_ + 1)};
    T** sums = scratch.take<T*>(pieces);
    T* wholeRowHistory = scratch.take<T>(histories + 1);
    const bool carriesRows = histories > 0 && box.shape()[Col] < extent_[Col];
    const auto colsOf = [&](int64_t piece, int64_t lo, int64_t hi) {
      return std::pair(std::max(lo, (firstPiece + piece) * kPiece), std::min(hi, (firstPiece + piece + 1) * kPiece));
    };

    forEachRow(with(box.shape(), outer_, 1), [&](Index at) {
      const Index sheet = with(box.lo + at, outer_, 0);
      for (int64_t piece = 0; piece < pieces && sumRows_ > 0; ++piece)
        sums[piece] = columns_.open<T>(with(sheet, Col, firstPiece + piece), sumRows_ * sumPitch());
      for (; at[outer_] < box.shape()[outer_]; ++at[outer_]) {
        const Index row = with(box.lo + at, Col, 0);
        T* history =
            carriesRows ? rows_.open<T>(row, histories) : std::fill_n(wholeRowHistory, histories, 0) - histories;
        for (int64_t piece = 0; piece < pieces; ++piece) {
          const auto [lo, hi] = colsOf(piece, box.lo[Col], box.hi[Col]);
          const Index start = with(at, Col, lo - box.lo[Col]);
          const Box part{start, start + with(kUnit, Col, hi - lo)};
          filterPiece(in.sub(part), out.sub(part), history, sumRows_ > 0 ? sums[piece] + lo % kPiece * step_ : nullptr,
                      work, scratch);
        }
        if (carriesRows && box.hi[Col] == extent_[Col]) rows_.close(row, 1, 1);
      }
      for (int64_t piece = 0; piece < pieces && sumRows_ > 0 && box.hi[outer_] == extent_[outer_]; ++piece) {
        const auto [lo, hi] = colsOf(piece, box.lo[Col], box.hi[Col]);
        const auto [first, end] = colsOf(piece, 0, extent_[Col]);
        columns_.close(with(sheet, Col, firstPiece + piece), hi - lo, end - first);
      }
    });
  }

 private:
  // What a row of inputs and outputs adds to one row of outputs: the same one, or a later one.
  struct Share {
    std::vector<int64_t> inLags, outLags;
    std::vector<T> weights;  // for those lags, and then 1, for the partial sum
  };
  struct Section {
    std::vector<Share> shares;
    std::optional<typename Loops::AlongRow> alongRow;
  };
  struct Work {
    T *x, *y, *sum;
    const T** terms;
  };

  int64_t sumPitch() const { return roundUp(std::min(kPiece, extent_[Col]) * step_, 8) + 8; }

  void addSection(const IirSection& given, double tolerance) {
    const Complex128 lead = valueAt(given.a.view(), {});
    const auto rowOf = [&](const Array& coefficients, int64_t row) {
      std::vector<T> values;
      if (row >= coefficients.shape()[outer_]) return values;
      values.resize((coefficients.shape()[Col] - 1) * step_ + 1);
      for (int64_t col = 0; col < coefficients.shape()[Col]; ++col)
        values[col * step_] = Loops::number(valueAt(coefficients.view(), with({0, col, 0, 0}, outer_, row)) / lead);
      history_ = std::max(history_, roundUp(std::ssize(values) - 1, Recursion::kNear));
      return values;
    };
    Section& section = sections_.emplace_back();
    for (int64_t row = 0; row < std::max(given.a.shape()[outer_], given.b.shape()[outer_]); ++row) {
      Share& share = section.shares.emplace_back();
      const auto addTerms = [&](const std::vector<T>& values, double sign, std::vector<int64_t>& lags) {
        for (int64_t lag = 0; lag < std::ssize(values); ++lag) {
          if (values[lag] == T{0}) continue;
          lags.push_back(lag);
          share.weights.push_back(sign * values[lag]);
        }
      };
      addTerms(rowOf(given.b, row), 1, share.inLags);
      if (row > 0) addTerms(rowOf(given.a, row), -1, share.outLags);
      share.weights.push_back(1);
      mostTerms_ = std::max(mostTerms_, std::ssize(share.weights));
    }
    if (given.a.shape()[Col] > 1)
      section.alongRow.emplace(section.shares.size() == 1 ? rowOf(given.b, 0) : std::vector<T>{1}, rowOf(given.a, 0),
                               tolerance);
    sumRows_ += std::ssize(section.shares) - 1;
  }

  void addShare(const Share& share, const Work& work, const T* partialSum, T* to, int64_t count) const {
    const T** term = work.terms;
    for (const int64_t lag : share.inLags) *term++ = work.x - lag;
    for (const int64_t lag : share.outLags) *term++ = work.y - lag;
    if (partialSum != nullptr) *term++ = partialSum;
    loops_.weightedSum(work.terms, share.weights.data(), term - work.terms, to, count);
  }

  // `history` holds the latest tokens of the input, and then of each section's output.
  void filterPiece(const View& in, const View& out, T* history, T* sums, Work work, Scratch& scratch) const {
    const int64_t count = in.shape[Col] * step_, pitch = sumPitch();
    const auto recall = [&](T* line) { std::copy_n(history, history_, line - history_); };
    const auto remember = [&](const T* line) { history = std::copy_n(line + count - history_, history_, history); };
    recall(work.x);
    convert(in, denseView(work.x, work_, in.shape));
    remember(work.x);
    for (const auto& [shares, alongRow] : sections_) {
      const int64_t later = std::ssize(shares) - 1;
      recall(work.y);
      if (later > 0 || !alongRow)
        addShare(shares[0], work, later > 0 ? sums : nullptr, alongRow ? work.sum : work.y, count);
      if (alongRow) alongRow->apply(later > 0 ? work.sum : work.x, work.y, count, scratch);
      remember(work.y);
      for (int64_t row = 1; row <= later; ++row, sums += pitch)
        addShare(shares[row], work, row < later ? sums + pitch : nullptr, sums, count);
      std::swap(work.x, work.y);
    }
    convert(denseView(work.x, work_, in.shape), out);
  }

  Loops loops_;
  Axis outer_;
  Shape extent_;
  Type work_;
  int64_t step_, history_ = 0, sumRows_ = 0, mostTerms_ = 0;
  std::vector<Section> sections_;
  OpenLines rows_, columns_;
};

Index swapped(const Index& index) { return {index[Col], index[Row], index[Plane], index[Frame]}; }

void transposeInto(const View& from, const View& to) {
  transpose(from.data, from.stride[Row], to.data, to.stride[Row], from.shape[Row], from.shape[Col], from.type.bytes());
}

// Filters a few long columns as rows, since they would leave most lanes idle.
class Transposed final : public Iir {
 public:
  Transposed(std::vector<IirSection> sections, Type out, const Shape& extent) {
    for (IirSection& section : sections)
      for (Array* coefficients : {&section.b, &section.a}) {
        const Array turned(coefficients->type(), swapped(coefficients->shape()));
        transposeInto(coefficients->view(), turned.view());
        *coefficients = turned;
      }
    rows_ = planIir(sections, Row, out, swapped(extent));
  }

  void apply(const Box& box, const View& in, const View& out, Scratch& scratch) override {
    forEachTile(box.shape(), {kPiece, kFewColumns, 1, 1}, [&](const Box& tile) {
      const Scratch::Scope scope(scratch);
      const Box turned{swapped(box.lo + tile.lo), swapped(box.lo + tile.hi)};
      const View x = takeView(scratch, in.type, turned.shape()), y = takeView(scratch, out.type, turned.shape());
      transposeInto(in.sub(tile), x);
      rows_->apply(turned, x, y, scratch);
      transposeInto(y, out.sub(tile));
    });
  }

 private:
  std::unique_ptr<Iir> rows_;
};

}  // namespace

std::unique_ptr<Iir> planIir(const std::vector<IirSection>& sections, Axis outer, Type out, const Shape& extent) {
  if (outer == Row && extent[Col] <= kFewColumns && extent[Row] > kFewColumns)
    return std::make_unique<Transposed>(sections, out, extent);
  const bool complex = std::ranges::any_of(sections, [](const IirSection& section) {
    return leastTypeFor(section.b.view()).isComplex() || leastTypeFor(section.a.view()).isComplex();
  });
  if (complex) return std::make_unique<Cascade<ComplexLoops>>(sections, outer, out, extent);
  return std::make_unique<Cascade<RealLoops>>(sections, outer, out, extent);
}

}  // namespace mdsdf::kernels
