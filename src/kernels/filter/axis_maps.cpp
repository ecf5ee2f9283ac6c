#include "kernels/filter/axis_maps.hpp"

#include "kernels/filter/band_loops.hpp"
#include "kernels/filter/loops.hpp"
#include "kernels/filter/tiles.hpp"

namespace mdsdf::kernels {

class AxisMaps::Pass {
 public:
  explicit Pass(const AxisMap& map) : axis(map.axis), in(map.in), out(std::ssize(map.bands)), margin(map.margin) {}
  virtual ~Pass() = default;
  virtual void apply(const View& from, const View& to, Scratch& scratch) const = 0;

  Axis axis;
  int64_t in, out, margin;
};

namespace {

// A tile's rows stay in the first cache while several outputs read them.
constexpr int64_t kTileRows = 8, kTileCols = 512;
// Bands at least this long are better summed one at a time, along their length.
constexpr int64_t kLongBand = 256;

// A map's bands in the precision of the tokens. Complex tokens in a row are pairs of reals, so `step` is then 2.
template <typename T>
class Bands {
 public:
  struct Entry {
    int64_t first, count;
    const T* weights;
  };

  Bands(const std::vector<Band>& bands, int64_t step) {
    int64_t total = 0;
    for (const Band& band : bands) total += std::ssize(band.weights) * step;
    memory_ = Memory(total * sizeof(T));
    T* next = reinterpret_cast<T*>(memory_.data());
    for (const auto& [first, weights] : bands) {
      const int64_t count = std::max<int64_t>((std::ssize(weights) - 1) * step + 1, 0);
      for (int64_t part = 0; part < step; ++part) entries_.push_back({first * step + part, count, next});
      for (int64_t k = 0; k < std::ssize(weights); ++k) next[k * step] = static_cast<T>(weights[k]);
      next += count;
      longest_ = std::max(longest_, count);
    }
  }

  const Entry& operator[](int64_t i) const { return entries_[i]; }
  int64_t size() const { return std::ssize(entries_); }
  int64_t longest() const { return longest_; }

 private:
  Memory memory_;
  std::vector<Entry> entries_;
  int64_t longest_ = 0;
};

template <typename T>
class AcrossRows final : public AxisMaps::Pass {
 public:
  AcrossRows(const AxisMap& map, int64_t step) : Pass(map), step_(step), bands_(map.bands, 1) {}

  void apply(const View& from, const View& to, Scratch& scratch) const override {
    const int64_t lines = to.shape[axis] / out * in + margin, cols = to.shape[Col] * step_;
    const T** rows = scratch.take<const T*>(lines);
    forEachRow(with(to.shape, axis, 1), [&](const Index& at) {
      for (int64_t i = 0; i < lines; ++i) rows[i] = from.row<T>(with(at, axis, i));
      std::byte* row = to.address(at);
      for (int64_t start = 0; start + margin < lines; start += in)
        for (int64_t phase = 0; phase < out; ++phase, row += to.stride[axis]) {
          const auto& band = bands_[phase];
          loop_(rows + start + band.first, band.weights, band.count, reinterpret_cast<T*>(row), cols);
        }
    });
  }

 private:
  decltype(FilterLoops<T>::weightedSum) loop_ = filterLoops<T>().weightedSum;
  int64_t step_;
  Bands<T> bands_;
};

// Adjacent outputs fill a vector, and each input is broadcast to it. A run is as many periods as fill vectors well.
template <typename T>
class AlongRows final : public AxisMaps::Pass {
  static constexpr int kRuns = BandLoops<T>::kRuns;

 public:
  AlongRows(const AxisMap& map, int64_t step) : Pass(map), periodIn_(in * step), bands_(map.bands, step) {
    while (8 * periods_ * bands_.size() < 7 * roundUp(periods_ * bands_.size(), loops_.lanes)) ++periods_;
    if (bands_.longest() < kLongBand && periodIn_ < kLongBand * bands_.size()) layOutGroups();
  }

  void apply(const View& from, const View& to, Scratch&) const override {
    const int64_t periods = to.shape[Col] / out;
    const T* runsFrom[kRuns];
    T* runsTo[kRuns];
    int runs = 0;
    const auto flush = [&] {
      std::fill(runsFrom + runs, runsFrom + kRuns, runsFrom[0]);
      std::fill(runsTo + runs, runsTo + kRuns, runsTo[0]);
      // The zeros that pad the bands would spread a token that is not finite.
      if (!loops_.multiply(runsFrom, runsTo, groups_, reinterpret_cast<const T*>(weights_.data())))
        for (int run = 0; run < runs; ++run) sumEachBand(runsFrom[run], runsTo[run], periods_);
      runs = 0;
    };
    forEachRow(to.shape, [&](const Index& at) {
      const T* x = from.row<T>(at);
      T* y = to.at<T>(at);
      if (groups_.empty() || periods < periods_) return sumEachBand(x, y, periods);
      for (int64_t next = 0; next < periods; next += periods_) {
        const int64_t period = std::min(next, periods - periods_);
        runsFrom[runs] = x + period * periodIn_;
        runsTo[runs] = y + period * bands_.size();
        if (++runs == kRuns) flush();
      }
    });
    if (runs > 0) flush();
  }

 private:
  auto bandOf(int64_t output) const {
    auto band = bands_[output % bands_.size()];
    band.first += output / bands_.size() * periodIn_;
    return band;
  }

  void layOutGroups() {
    const int64_t lanes = loops_.lanes, outputs = periods_ * bands_.size();
    int64_t vectors = 0;
    for (int64_t start = 0; start < outputs; start += lanes) {
      const int64_t count = std::min(lanes, outputs - start);
      int64_t first = kMaxCount, end = 0;
      for (int64_t output = start; output < start + count; ++output) {
        first = std::min(first, bandOf(output).first);
        end = std::max(end, bandOf(output).first + bandOf(output).count);
      }
      groups_.push_back({first, end - first, count});
      vectors += end - first;
    }
    weights_ = Memory(vectors * lanes * sizeof(T));
    T* next = reinterpret_cast<T*>(weights_.data());
    int64_t output = 0;
    for (const BandGroup& group : groups_) {
      for (int64_t lane = 0; lane < group.outputs; ++lane) {
        const auto band = bandOf(output++);
        for (int64_t k = 0; k < band.count; ++k) next[(band.first - group.first + k) * lanes + lane] = band.weights[k];
      }
      next += group.span * lanes;
    }
  }

  void sumEachBand(const T* x, T* y, int64_t periods) const {
    for (int64_t period = 0; period < periods; ++period, x += periodIn_)
      for (int64_t i = 0; i < bands_.size(); ++i)
        *y++ = loops_.dot(x + bands_[i].first, bands_[i].weights, bands_[i].count);
  }

  BandLoops<T> loops_ = bandLoops<T>();
  int64_t periodIn_, periods_ = 1;
  Bands<T> bands_;
  std::vector<BandGroup> groups_;
  Memory weights_;
};

template <typename T>
std::unique_ptr<const AxisMaps::Pass> planPass(const AxisMap& map, int64_t step) {
  if (map.axis == Col) return std::make_unique<AlongRows<T>>(map, step);
  return std::make_unique<AcrossRows<T>>(map, step);
}

}  // namespace

AxisMaps::AxisMaps(std::vector<AxisMap> maps, Type type) : tile_{kTileRows, kTileCols, 1, 1} {
  // Columns go last, so that a strip of few rows computes none twice.
  std::ranges::sort(maps, {}, [](const AxisMap& map) { return map.axis == Col ? 1 : -map.axis; });
  const int64_t step = type.isComplex() ? 2 : 1;
  for (const AxisMap& map : maps) {
    passes_.push_back(type.isDouble() ? planPass<double>(map, step) : planPass<float>(map, step));
    const Pass& pass = *passes_.back();
    tile_[map.axis] = roundUp(std::max(tile_[map.axis], 4 * pass.margin * pass.out / pass.in), pass.out);
  }
}

AxisMaps::~AxisMaps() = default;

void AxisMaps::apply(const View& window, const View& out, Scratch& scratch) const {
  if (passes_[0]->axis == Col) return passes_[0]->apply(window, out, scratch);
  forEachTile(out.shape, tile_, [&](const Box& tile) {
    const Scratch::Scope scope(scratch);
    Box needed = tile;
    for (const auto& pass : passes_)
      needed = needed.along(pass->axis, tile.lo[pass->axis] / pass->out * pass->in,
                            tile.hi[pass->axis] / pass->out * pass->in + pass->margin);
    View from = window.sub(needed);
    for (const auto& pass : passes_) {
      const Shape shape = with(from.shape, pass->axis, tile.shape()[pass->axis]);
      const View to = pass == passes_.back() ? out.sub(tile) : takeView(scratch, out.type, shape);
      pass->apply(from, to, scratch);
      from = to;
    }
  });
}

}  // namespace mdsdf::kernels
