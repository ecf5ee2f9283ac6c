// Stars that make a block smaller or larger.

#include <algorithm>

#include "blocks/blocks.hpp"
#include "star/token_formula.hpp"

namespace mdsdf {
namespace {

/// The settings that Crop and Pad share.
class Resize : public CopyingStar {
 protected:
  explicit Resize(const Settings& settings)
      : CopyingStar(settings.input("in"), kUnit), offset_(settings["offset"].offset()) {
    if (settings.has("out") && settings.has("multiple")) settings["multiple"].fail("cannot be given with `out`");
    if (!settings.has("out") && !settings.has("multiple")) throw Error("give either `out` or `multiple`");
    if (*std::ranges::min_element(offset_) < 0) settings["offset"].fail("must not be negative");
    if (settings.has("out"))
      wanted_ = settings["out"].rate();
    else
      multiple_ = settings["multiple"].shape();
  }

  /// Throws unless `inner`, at the offset, lies within `outer`.
  void checkFit(const Shape& inner, const Shape& outer, const char* hint) const {
    for (const Axis axis : kAxes)
      if (inner[axis] > outer[axis] - offset_[axis])
        throw Error({},
                    fmt::format("a block of {} at offset {} does not fit in {} on the {} axis", toText(inner),
                                toText(offset_, 0), toText(outer), kAxisNames[axis]),
                    {hint});
  }

  Index offset_;
  Shape wanted_{kAll, kAll, kAll, kAll}, multiple_ = kUnit;
};

class Crop final : public Resize, public TokenFormula {
 public:
  explicit Crop(const Settings& settings) : Resize(settings) {}

  void deriveRates() override {
    for (const Axis axis : kAxes) {
      const int64_t most = std::max<int64_t>((in()[axis] - offset_[axis]) / multiple_[axis], 1) * multiple_[axis];
      outputs[0].rate[axis] = wanted_[axis] == kAll ? most : wanted_[axis];
    }
    checkFit(out(), in(), "hint: Pad makes a block larger");
  }

 private:
  void move(const Call& call, const Blocks& from, const Blocks& to) const override {
    copyBlocks(call, out(), from.from(offset_), to);
  }
  expr::Token token(Firing& firing, const Index& at) const override { return firing.input(0, at + offset_); }
};

class Pad final : public Resize {
 public:
  explicit Pad(const Settings& settings) : Resize(settings), border_(settings["border"].border()) {}

  void deriveRates() override {
    for (const Axis axis : kAxes) {
      const int64_t needed = std::min(in()[axis], kMaxCount - offset_[axis]) + offset_[axis];
      outputs[0].rate[axis] = wanted_[axis] == kAll ? roundUp(needed, multiple_[axis]) : wanted_[axis];
    }
    checkFit(in(), out(), "hint: Crop makes a block smaller");
  }

 private:
  /// A stretch of the output on one axis, whose tokens lie evenly in the input or are all zero.
  struct Run {
    int64_t count;
    std::optional<int64_t> source;
    int64_t pace;
  };

  Run runAt(Axis axis, int64_t start) const {
    const int64_t extent = in()[axis], at = start - offset_[axis], left = out()[axis] - start;
    const std::optional<int64_t> source = applyBorder(border_, at, extent);
    if (at >= 0 && at < extent) return {extent - at, source, 1};
    const int64_t outside = at < 0 ? -at : left;
    if (!source || border_ == Border::Nearest || extent == 1) return {outside, source, 0};
    if (applyBorder(border_, at + 1, extent) == *source - 1) return {std::min(outside, *source + 1), source, -1};
    const bool rises = applyBorder(border_, at + 1, extent) == *source + 1;
    return {rises ? std::min(outside, extent - *source) : 1, source, 1};
  }

  /// Fills `block` tokens on the axes before `axis`, and the whole output on the others.
  void fill(const Call& call, int axis, Shape block, const Blocks& from, const Blocks& to) const {
    static constinit Complex128 zero;
    if (axis == kAxes.size()) return copyBlocks(call, block, from, to);
    const Axis along = kAxes[axis];
    for (int64_t start = 0; start < out()[along]; start += block[along]) {
      const Run run = runAt(along, start);
      block[along] = run.count;
      const Blocks source = run.source ? from.from(with({}, along, *run.source)).paced(with(kUnit, along, run.pace))
                                       : Blocks(reinterpret_cast<std::byte*>(&zero), {}, {});
      fill(call, axis + 1, block, source, to.from(with({}, along, start)));
    }
  }

  void move(const Call& call, const Blocks& from, const Blocks& to) const override { fill(call, 0, kUnit, from, to); }

  Border border_;
};

const Registration kCrop{{
    .name = "Crop",
    .family = "Blocks",
    .summary = "Cuts a smaller block out of a block.",
    .ports = "`in` and `out`, as set",
    .settings = {{"in", SettingKind::Rate, kOptional, kWholeByDefault},
                 {"out", SettingKind::Rate, kOptional, "The part to keep; `all` is all from `offset` on."},
                 {"offset", SettingKind::Offset, "0", "Where that part starts."},
                 {"multiple", SettingKind::Shape, kOptional, "In place of `out`: keep the most whole blocks of this."}},
    .example = "{type: Crop, in: [64, 64], out: [32, 32], offset: [16, 16]}",
    .make = make<Crop>,
}};

const Registration kPad{{
    .name = "Pad",
    .family = "Blocks",
    .summary = "Places a block in a larger one.",
    .ports = "`in` and `out`, as set",
    .settings = {{"in", SettingKind::Rate, kOptional, kWholeByDefault},
                 {"out", SettingKind::Rate, kOptional, "The larger block; `all` ends where the input does."},
                 {"offset", SettingKind::Offset, "0", "Where the input starts in it."},
                 {"multiple", SettingKind::Shape, kOptional, "In place of `out`: pad to whole blocks of this."},
                 {"border", SettingKind::Border, "zero", "How the block is continued."}},
    .example = "{type: Pad, in: [30, 30], multiple: [8, 8], border: nearest}",
    .make = make<Pad>,
}};

}  // namespace
}  // namespace mdsdf
