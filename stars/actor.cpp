#include "star/registry.hpp"

namespace mdsdf {
namespace {

class Actor final : public Star {
 public:
  explicit Actor(const Settings& settings) {
    traits.isAbstract = true;
    timing.reentrant = settings["reentrant"].flag();
    const Setting time = settings["time"];
    if (time.value().kind != Value::Kind::Map) {
      timing.ticks = {{"", time.integer(0)}};
      return;
    }
    timing.ticks.clear();
    for (const Setting& ticks : time.items())
      timing.ticks.emplace_back(time.value().keys[timing.ticks.size()].text, ticks.integer(0));
    if (timing.ticks.empty()) time.fail("names no core type");
  }

  Signature types(std::span<const Type> offered) const override {
    return {{offered.begin(), offered.end()}, std::vector(outputs.size(), kFloat32)};
  }
  std::unique_ptr<Kernel> prepare(const Binding&) const override { return nullptr; }
};

const Registration kActor{{
    .name = "Actor",
    .family = "Modelling",
    .summary = "Computes nothing: it stands for a task, to schedule and to time.",
    .ports = "whatever its arcs state with `produce`, `consume`, `before`, `after` and `bytes`",
    .settings = {{"time", SettingKind::Other, "1", "Ticks per firing, or a map from core type to ticks."},
                 {"reentrant", SettingKind::Flag, "false", "Whether its firings may overlap."}},
    .example = "{type: Actor, time: 2}",
    .details = "`run` refuses a graph that has one. Arcs that name the same output share it.",
    .make = make<Actor>,
}};

}  // namespace
}  // namespace mdsdf
