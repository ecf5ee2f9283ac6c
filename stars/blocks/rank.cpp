#include "kernels/rank.hpp"

#include <cstring>

#include "blocks/types.hpp"
#include "star/registry.hpp"

namespace mdsdf {
namespace {

class RankFilter final : public Kernel {
 public:
  RankFilter(const Port& input, int64_t rank)
      : window_{Index{} - input.before, input.after + kUnit},
        size_(volume(window_.shape())),
        rank_(rank),
        selection_(size_, rank, false) {}

  void fire(const Call& call) override {
    constexpr int64_t kPiece = 1024;
    const View &in = call.in[0], &out = call.out[0];
    const int64_t bytes = in.type.bytes();
    const auto** starts = call.scratch.take<const std::byte*>(size_);
    std::byte* spare = call.scratch.take<std::byte>(kPiece * bytes);
    std::byte* columns = call.scratch.take<std::byte>((kPiece + window_.shape()[Col]) * bytes + kCacheLine);
    const auto runsOf = [&](const Box& box, int64_t count) {
      size_t size = 0;
      forEachIndex(box, [&](const Index& at) { starts[size++] = in.row<std::byte>(at); });
      return kernels::Runs{in.type, {starts, size}, count};
    };
    forEachRow(out.shape, [&](Index at) {
      for (; at[Col] < out.shape[Col]; at[Col] += kPiece) {
        const int64_t count = std::min(kPiece, out.shape[Col] - at[Col]), width = window_.shape()[Col];
        const Box window = window_.shifted(at);
        std::byte* results = count * bytes % kCacheLine == 0 ? out.address(at) : spare;
        if (isExtreme(rank_, size_)) {
          // An extreme is that of the columns' extremes.
          const auto which = rank_ == 0 ? kernels::Extreme::Least : kernels::Extreme::Greatest;
          const Box column = window.along(Col, window.lo[Col], window.lo[Col] + 1);
          kernels::extremeAcross(runsOf(column, count + width - 1), which, columns);
          for (int64_t i = 0; i < width; ++i) starts[i] = columns + i * bytes;
          kernels::extremeAcross({in.type, {starts, static_cast<size_t>(width)}, count}, which, results);
        } else if (size_ <= kernels::Selection::kLargestNetwork) {
          selection_.across(runsOf(window, count), results, 0, call.scratch);
        } else {
          for (int64_t i = 0; i < count; ++i)
            selection_.within(in.sub(window.shifted({0, i, 0, 0})), results + i * bytes, 0, call.scratch);
        }
        if (results == spare) std::memcpy(out.address(at), spare, count * bytes);
      }
    });
  }

  static bool isExtreme(int64_t rank, int64_t size) { return rank == 0 || rank == size - 1; }

 private:
  Box window_;
  int64_t size_, rank_;
  kernels::Selection selection_;
};

class Rank final : public Star {
 public:
  explicit Rank(const Settings& settings) {
    const Shape window = settings["size"].shape();
    const int64_t size = cappedVolume(window);
    if (size > kLargestWindow) settings["size"].fail(fmt::format("may hold {} tokens at most", kLargestWindow));
    const Setting rank = settings["rank"];
    rank_ = rank.is("median") ? size / 2
            : rank.is("min")  ? 0
            : rank.is("max")  ? size - 1
                              : floorMod(rank.integer(-size, size - 1), size);
    Port input{.name = "in", .border = settings["border"].border()};
    for (const Axis axis : kAxes) input.before[axis] = window[axis] / 2;
    input.after = window - kUnit - input.before;
    input.readsByRow = size <= kernels::Selection::kLargestNetwork || RankFilter::isExtreme(rank_, size);
    inputs = {input};
    outputs = {{"out"}};
  }

  Signature types(std::span<const Type> offered) const override {
    requireReal(offered[0]);
    return Star::types(offered);
  }

  std::unique_ptr<Kernel> prepare(const Binding&) const override {
    return std::make_unique<RankFilter>(inputs[0], rank_);
  }

 private:
  static constexpr int64_t kLargestWindow = 1 << 24;

  int64_t rank_;
};

const Registration kRank{{
    .name = "Rank",
    .family = "Filters",
    .summary = "The median, least, greatest or any other ranked token of a sliding window.",
    .ports = "`in` and `out`, at [1, 1]",
    .settings = {{"size", SettingKind::Shape, kRequired, "The window, which starts `size // 2` tokens earlier."},
                 {"rank", SettingKind::Other, "median",
                  "`median`, `min`, `max`, or a place in the sorted window: from 0, or back from -1."},
                 {"border", SettingKind::Border, "zero", "What lies outside the input."}},
    .example = "{type: Rank, size: [3, 3], border: nearest}",
    .details = "It equals `scipy.ndimage.rank_filter`, so the median of an even count is the upper of the middle two. "
               "`min` erodes and `max` dilates. A NaN in the window makes the result NaN.",
    .make = make<Rank>,
}};

}  // namespace
}  // namespace mdsdf
