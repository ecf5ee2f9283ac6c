// Stars that drop, add or repeat tokens.
#include "blocks/blocks.hpp"
#include "kernels/copy.hpp"
#include "star/fusible.hpp"
#include "star/token_formula.hpp"

namespace mdsdf {
namespace {

class Repeat : public CopyingStar, public TokenFormula {
 public:
  explicit Repeat(const Settings& settings) : Repeat(settings["out"].shape()) {}

 protected:
  explicit Repeat(const Shape& copies) : CopyingStar({"in"}, copies) { traits.passesTokenOn = true; }

 private:
  void move(const Call& call, const Blocks& from, const Blocks& to) const override {
    copyBlocks(call, out(), from.paced({}), to);
  }
  expr::Token token(Firing& firing, const Index&) const override { return firing.input(0, {}); }
};

class Fork final : public Repeat {
 public:
  explicit Fork(const Settings&) : Repeat(kUnit) {}
};

class Downsample final : public CopyingStar, public TokenFormula {
 public:
  explicit Downsample(const Settings& settings) : CopyingStar(settings.input("in"), kUnit) {}

 private:
  void move(const Call& call, const Blocks& from, const Blocks& to) const override {
    copyBlocks(call, kUnit, from, to);
  }
  expr::Token token(Firing& firing, const Index&) const override { return firing.input(0, {}); }
};

class Upsample final : public CopyingStar, public TokenFormula {
 public:
  explicit Upsample(const Settings& settings) : CopyingStar({"in"}, settings["out"].shape()) {}

 private:
  void move(const Call& call, const Blocks& from, const Blocks& to) const override {
    kernels::clear(call.out[0]);
    copyBlocks(call, kUnit, from, to);
  }
  expr::Token token(Firing& firing, const Index& at) const override {
    return at == Index{} ? firing.input(0, {}) : expr::Token::of(0);
  }
};

class Window final : public CopyingStar, public TokenFormula, public WindowCopier {
 public:
  explicit Window(const Settings& settings)
      : CopyingStar(settings.input("in"), settings["out"].shape()), origin_(settings["origin"].offset()) {
    inputs[0].border = settings["border"].border();
  }

  void deriveRates() override {
    for (const Axis axis : kAxes) {
      inputs[0].before[axis] = std::max<int64_t>(origin_[axis], 0);
      inputs[0].after[axis] = std::max<int64_t>(out()[axis] - in()[axis] - origin_[axis], 0);
    }
  }

 private:
  void move(const Call& call, const Blocks& from, const Blocks& to) const override {
    copyBlocks(call, out(), from.from(Index{} - origin_), to);
  }
  expr::Token token(Firing& firing, const Index& at) const override { return firing.input(0, at - origin_); }
  Index origin() const override { return origin_; }

  Index origin_;
};

const Registration kFork{{
    .name = "Fork",
    .family = "Rates",
    .summary = "Copies its input to every arc that leaves it.",
    .ports = "`in` and `out`, at [1, 1]",
    .example = "{type: Fork}",
    .details = "Any output may feed several arcs, so a Fork only names the branching point. With shared buffers it "
               "copies nothing.",
    .make = make<Fork>,
}};

const Registration kRepeat{{
    .name = "Repeat",
    .family = "Rates",
    .summary = "Fills a block with copies of one token.",
    .ports = "`in` at [1, 1]; `out` as set",
    .settings = {{"out", SettingKind::Shape, kRequired, "The block to fill."}},
    .example = "{type: Repeat, out: [2, 2]}",
    .make = make<Repeat>,
}};

const Registration kDownsample{{
    .name = "Downsample",
    .family = "Rates",
    .summary = "Keeps the first token of each block.",
    .ports = "`in` as set; `out` at [1, 1]",
    .settings = {{"in", SettingKind::Rate, kRequired, "The block."}},
    .example = "{type: Downsample, in: [2, 2]}",
    .details = "Nothing is filtered; Resample guards against aliasing.",
    .make = make<Downsample>,
}};

const Registration kUpsample{{
    .name = "Upsample",
    .family = "Rates",
    .summary = "Writes a block that holds the token first and zeros after it.",
    .ports = "`in` at [1, 1]; `out` as set",
    .settings = {{"out", SettingKind::Shape, kRequired, "The block."}},
    .example = "{type: Upsample, out: [2, 2]}",
    .make = make<Upsample>,
}};

const Registration kWindow{{
    .name = "Window",
    .family = "Rates",
    .summary = "Cuts its input into blocks that may overlap.",
    .ports = "`in` and `out`, as set",
    .settings = {{"in", SettingKind::Rate, "[1, 1]", "The step from one block to the next."},
                 {"out", SettingKind::Shape, kRequired, "The block."},
                 {"origin", SettingKind::Offset, "0", "How many tokens before the step's start the block starts."},
                 {"border", SettingKind::Border, "zero", "What lies outside the input."}},
    .example = "{type: Window, in: 256, out: 1024}",
    .details = "A negative `origin` starts the block later.",
    .make = make<Window>,
}};

}  // namespace
}  // namespace mdsdf
