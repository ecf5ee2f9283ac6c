// Stars that put a block's tokens in another order.
#include "blocks/blocks.hpp"

namespace mdsdf {
namespace {

class Transpose final : public CopyingStar {
 public:
  explicit Transpose(const Settings& settings) : CopyingStar(settings.input("in"), kUnit) {}

  void deriveRates() override { outputs[0].rate = swapped(in()); }

 private:
  static Index swapped(const Index& index) { return {index[Col], index[Row], index[Plane], index[Frame]}; }

  void move(const Call& call, const Blocks& from, const Blocks& to) const override {
    copyBlocks(call, in(), from, {to.data, to.step, swapped(to.stride)});
  }
};

class Flip final : public CopyingStar {
 public:
  explicit Flip(const Settings& settings) : CopyingStar(settings.input("in"), kUnit), axis_(settings["axis"].axis()) {
    if (!settings.has("in") && axis_ == Plane) inputs[0].rate[Plane] = kAll;
  }

  void deriveRates() override { outputs[0].rate = in(); }

 private:
  void move(const Call& call, const Blocks& from, const Blocks& to) const override {
    copyBlocks(call, in(), from.from(with({}, axis_, in()[axis_] - 1)).paced(with(kUnit, axis_, -1)), to);
  }

  Axis axis_;
};

class FFTShift final : public CopyingStar {
 public:
  explicit FFTShift(const Settings& settings)
      : CopyingStar(settings.input("in"), kUnit), inverse_(settings["inverse"].flag()) {}

  void deriveRates() override { outputs[0].rate = in(); }

 private:
  /// Each axis has a head and a tail, which change places.
  void move(const Call& call, const Blocks& from, const Blocks& to) const override {
    Shape tail{}, parts{};
    for (const Axis axis : kAxes) {
      parts[axis] = in()[axis] > 1 ? 2 : 1;
      tail[axis] = in()[axis] > 1 ? (in()[axis] + (inverse_ ? 1 : 0)) / 2 : 0;
    }
    const Shape head = in() - tail;
    forEachIndex({{}, parts}, [&](const Index& isTail) {
      const Index isHead = kUnit - isTail;
      copyBlocks(call, isHead * head + isTail * tail, from.from(isTail * head), to.from(isHead * tail));
    });
  }

  bool inverse_;
};

class Reshape final : public CopyingStar {
 public:
  explicit Reshape(const Settings& settings)
      : CopyingStar(settings.input("in"), kUnit), wanted_(settings["out"].rate()), where_(settings["out"].where()) {
    if (std::count(wanted_.begin(), wanted_.end(), kAll) > 1) settings["out"].fail("may say `all` on one axis only");
  }

  void deriveRates() override {
    Shape& rate = outputs[0].rate;
    std::replace_copy(wanted_.begin(), wanted_.end(), rate.begin(), kAll, int64_t{1});
    const int64_t tokens = cappedVolume(in()), rest = std::max<int64_t>(tokens / cappedVolume(rate), 1);
    std::replace_copy(wanted_.begin(), wanted_.end(), rate.begin(), kAll, rest);
    if (cappedVolume(rate) != tokens)
      throw Error(where_, fmt::format("`in` {} holds {} tokens, but `out` {} holds {}", toText(in()), tokens,
                                      toText(rate), cappedVolume(rate)));
  }

 private:
  /// Copies in one pass, which is possible if the two shapes are groupings of the same factors.
  static bool regroup(const Call& call, const Blocks& from, Shape fromShape, const Blocks& to, Shape toShape) {
    constexpr Axis kInnerFirst[] = {Plane, Col, Row, Frame};
    kernels::CopyNest nest = firingLoops(call.out[0].type, call.firings.shape(), from, to);
    Index fromStride = from.stride, toStride = to.stride;
    for (int i = 0, j = 0; i < 4 && j < 4;) {
      const Axis a = kInnerFirst[i], b = kInnerFirst[j];
      const int64_t factor = std::min(fromShape[a], toShape[b]);
      if (std::max(fromShape[a], toShape[b]) % factor != 0) return false;
      nest.add({factor, fromStride[a], toStride[b]});
      fromStride[a] *= factor;
      toStride[b] *= factor;
      fromShape[a] /= factor;
      toShape[b] /= factor;
      if (fromShape[a] == 1) ++i;
      if (toShape[b] == 1) ++j;
    }
    nest.copy(from.data, to.data);
    return true;
  }

  void move(const Call& call, const Blocks& from, const Blocks& to) const override {
    if (regroup(call, from, in(), to, out())) return;
    const Shape line{1, volume(in()), 1, 1}, all = call.firings.shape() * line;
    const Type type = call.out[0].type;
    const Blocks flat(scratchView(call.scratch, type, all), line);
    regroup(call, from, in(), flat, line);
    regroup(call, flat, line, to, out());
  }

  Shape wanted_;
  Location where_;
};

const Registration kTranspose{{
    .name = "Transpose",
    .family = "Blocks",
    .summary = "Swaps the rows and columns of a block.",
    .ports = "`in` as set; `out` with its rows and columns swapped",
    .settings = {{"in", SettingKind::Rate, kOptional, kWholeByDefault}},
    .example = "{type: Transpose, in: [1, 64]}",
    .make = make<Transpose>,
}};

const Registration kFlip{{
    .name = "Flip",
    .family = "Blocks",
    .summary = "Reverses a block along one axis.",
    .ports = "`in` as set; `out` the same",
    .settings = {{"in", SettingKind::Rate, kOptional, kWholeByDefault},
                 {"axis", SettingKind::Axis, "col", "The axis to reverse."}},
    .example = "{type: Flip, in: [8, 8], axis: row}",
    .details = "With `axis: plane`, the default block has all the planes.",
    .make = make<Flip>,
}};

const Registration kFFTShift{{
    .name = "FFTShift",
    .family = "Transforms",
    .summary = "Moves a spectrum's zero frequency to the middle of the block, on every axis.",
    .ports = "`in` as set; `out` the same",
    .settings = {{"in", SettingKind::Rate, kOptional, kWholeByDefault},
                 {"inverse", SettingKind::Flag, "false", "Moves it back, which differs for odd extents."}},
    .example = "{type: FFTShift, in: [64, 64]}",
    .make = make<FFTShift>,
}};

const Registration kReshape{{
    .name = "Reshape",
    .family = "Blocks",
    .summary = "Writes the same tokens as a block of another shape.",
    .ports = "`in` and `out`, as set",
    .settings = {{"in", SettingKind::Rate, kRequired, "The block that it reads."},
                 {"out", SettingKind::Rate, kRequired, "The block that it writes. One `all` takes what remains."}},
    .example = "{type: Reshape, in: [1, 64], out: [8, 8]}",
    .details = "Tokens keep their C order of (frame, row, col, plane).",
    .make = make<Reshape>,
}};

}  // namespace
}  // namespace mdsdf
