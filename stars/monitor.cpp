#include <mutex>

#include "core/stopwatch.hpp"
#include "core/terminal.hpp"
#include "kernels/copy.hpp"
#include "star/registry.hpp"
#include "star/words.hpp"

namespace mdsdf {
namespace {

class MonitorKernel final : public Kernel {
 public:
  MonitorKernel(std::string_view label, const Binding& binding)
      : label_(excerpt(label)), time_(binding.time), length_(binding.firings[binding.time]) {}
  // A run that fails must not leave the line in front of its error.
  ~MonitorKernel() override { erase(); }

  void fire(const Call& call) override {
    kernels::copy(call.in[0], call.out[0]);
    if (!onTerminal_) return;
    const std::scoped_lock lock(showing_);
    const double now = clock_.seconds();
    if (now < nextShow_) return;
    nextShow_ = now + terminal::kRefreshSeconds;
    const View& in = call.in[0];
    const Complex128 token = valueAt(in, in.shape - kUnit);
    const std::string value = in.type.isComplex() ? fmt::format("{:.4g}{:+.4g}j", token.real(), token.imag())
                                                  : fmt::format("{:.4g}", token.real());
    terminal::showStatus(terminal::Status::Star, fmt::format("{} {}  ({} {} of {})", label_, value, kAxisNames[time_],
                                                             call.firings.hi[time_], length_));
  }

  void finish() override { erase(); }

 private:
  static void erase() { terminal::showStatus(terminal::Status::Star, ""); }

  const std::string label_;
  const Axis time_;
  const int64_t length_;
  const bool onTerminal_ = terminal::isInteractive(stderr);
  const Stopwatch clock_;
  std::mutex showing_;
  double nextShow_ = terminal::kQuietSeconds;
};

class Monitor final : public Star {
 public:
  explicit Monitor(const Settings& settings)
      : label_(settings.has("label") ? settings["label"].text() : settings.starName()) {
    inputs = {{"in"}};
    outputs = {{"out"}};
    traits.hasEffects = true;
  }

  std::unique_ptr<Kernel> prepare(const Binding& binding) const override {
    return std::make_unique<MonitorKernel>(label_, binding);
  }

 private:
  std::string label_;
};

const Registration kMonitor{{
    .name = "Monitor",
    .family = "Files",
    .summary = "Passes tokens on, and shows the latest and how far the run is on one line of the terminal.",
    .ports = "`in` -> `out`",
    .settings = {{"label", SettingKind::Text, kOptional, "The line's first words; by default the star's name."}},
    .example = "{type: Monitor, label: misfit}",
    .details = "It is silent for the first second, and whenever standard error is not a terminal. To follow a feedback "
               "loop step by step, put it on one of the loop's arcs.",
    .make = make<Monitor>,
}};

}  // namespace
}  // namespace mdsdf
