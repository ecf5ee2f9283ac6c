#include "kernels/lookup.hpp"

#include "blocks/blocks.hpp"

namespace mdsdf {
namespace {

class Lookup final : public Star {
 public:
  explicit Lookup(const Settings& settings) {
    inputs = {settings.input("table"), settings.input("in")};
    outputs = {{"out"}};
  }

  void deriveRates() override { outputs[0].rate = inputs[1].rate; }

  Signature types(std::span<const Type> offered) const override {
    if (!offered[1].isInteger())
      throw Error({}, fmt::format("`in` takes integer tokens, not {}", toText(offered[1])),
                  {"hint: Cast them to int32"});
    return {{offered[0], offered[1] == kUInt8 ? kUInt8 : kInt32}, {offered[0]}};
  }

  std::unique_ptr<Kernel> prepare(const Binding&) const override {
    return makeKernel([shape = inputs[0].rate, rate = inputs[1].rate](const Call& call) {
      const View &in = call.in[1], &out = call.out[0];
      const int64_t size = volume(shape);
      std::byte* flat = size > shape[Col] ? call.scratch.take<std::byte>(size * out.type.bytes()) : nullptr;
      forEachIndex({{}, call.firings.shape()}, [&](const Index& firing) {
        const View table = blockOf(call.in[0], shape, firing);
        if (flat)
          copyBlocks(out.type, kUnit, shape, {table, shape}, {flat, {}, stridesInCOrder(shape, out.type.bytes())});
        forEachRow(rate, [&](const Index& row) {
          Index at = firing * rate + row;
          const int64_t done = kernels::lookUp({flat ? flat : table.data, size, out.type.bytes()}, in.type,
                                               in.address(at), rate[Col], out.address(at));
          if (done == rate[Col]) return;
          at[Col] += done;
          throw RunFailure(fmt::format("the index {} at {} is out of range: the table has {} entries",
                                       valueAt(in, at).real(), toText(call.firings.lo * rate + at, 0), size));
        });
      });
    });
  }
};

const Registration kLookup{{
    .name = "Lookup",
    .family = "Blocks",
    .summary = "Replaces each integer token with that entry of a table.",
    .ports = "`table` and `in`, as set; `out` at `in`'s rate",
    .settings = {{"table", SettingKind::Rate, "all", "The table."},
                 {"in", SettingKind::Rate, "all", "The block of indices that one table serves."}},
    .example = "{type: Lookup, table: 256, in: [64, 64]}",
    .details =
        "Entries count from 0, in C order of (frame, row, col, plane). An index outside the table fails the run.",
    .make = make<Lookup>,
}};

}  // namespace
}  // namespace mdsdf
