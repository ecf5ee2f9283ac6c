#include "blocks/blocks.hpp"

namespace mdsdf {
namespace {

class Concat final : public Star {
 public:
  explicit Concat(const Settings& settings) : axis_(settings["axis"].axis()) {
    inputs = {settings.input("a"), settings.input("b")};
    outputs = {{"out"}};
    for (Port& input : inputs)
      if (!settings.has(input.name) && axis_ == Plane) input.rate[Plane] = kAll;
  }

  void deriveRates() override {
    const Shape &a = inputs[0].rate, &b = inputs[1].rate;
    if (with(a, axis_, 1) != with(b, axis_, 1))
      throw Error({},
                  fmt::format("blocks of {} and {} cannot be joined along the {} axis: they differ on another",
                              toText(a), toText(b), kAxisNames[axis_]),
                  {"hint: Pad or Crop one of them"});
    outputs[0].rate = with(a, axis_, std::min(a[axis_], kMaxCount + 1 - b[axis_]) + b[axis_]);
  }

  std::unique_ptr<Kernel> prepare(const Binding&) const override {
    return makeKernel([a = inputs[0].rate, b = inputs[1].rate, out = outputs[0].rate, axis = axis_](const Call& call) {
      const Blocks to(call.out[0], out);
      copyBlocks(call, a, {call.in[0], a}, to);
      copyBlocks(call, b, {call.in[1], b}, to.from(with({}, axis, a[axis])));
    });
  }

 private:
  Axis axis_;
};

const Registration kConcat{{
    .name = "Concat",
    .family = "Blocks",
    .summary = "Writes two blocks side by side.",
    .ports = "`a` and `b`, as set; `out` holds both",
    .settings = {{"a", SettingKind::Rate, "all", "The first block."},
                 {"b", SettingKind::Rate, "all", "The second block."},
                 {"axis", SettingKind::Axis, "col", "The axis along which `b` follows `a`."}},
    .example = "{type: Concat, a: 1, b: 1, axis: row}",
    .details = "With `axis: plane`, the default blocks have all the planes.",
    .make = make<Concat>,
}};

}  // namespace
}  // namespace mdsdf
