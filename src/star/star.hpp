// What a star is to the rest of mdsdf: ports, types, and a kernel that fires a box of firings.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/border.hpp"
#include "core/diagnostic.hpp"
#include "core/memory.hpp"
#include "core/view.hpp"

namespace mdsdf {

namespace io {
class Outputs;
}

/// In an input's rate: whatever reaches the port in one least iteration of the stars upstream.
inline constexpr int64_t kAll = -1;

struct Port {
  std::string name;
  Shape rate = kUnit;
  Index before{}, after{};  ///< An input's margins around its block; never negative.
  Border border = Border::Zero;
  /// The rate is `all` only because none was given, which is an error unless time is `frame`.
  bool allByDefault = false;
  /// The kernel finds each of this input's rows with `View::row`, so a window over a ring of rows needs no copy.
  bool readsByRow = false;
  /// A token's size, on an output of a star that computes nothing; 0 means that of its type.
  int64_t tokenBytes = 0;
};

/// An input's view together with its margins.
inline View windowOf(const Port& port, const View& blocks) {
  return blocks.sub({Index{} - port.before, blocks.shape + port.after});
}

/// The file behind a source.
struct FileSource {
  Shape extent = kUnit;
  bool hasFrameAxis = false;   ///< A glob, or an array with a frame axis.
  bool isPicture = false;      ///< A picture, or an array with several rows, planes or frames: time is then `frame`.
  std::optional<bool> repeat;  ///< The user's choice, if any.
  std::optional<double> sampleRate;
};

/// For timing analysis.
struct Timing {
  /// Ticks per firing by core type. One entry with an empty name stands for every type.
  std::vector<std::pair<std::string, int64_t>> ticks{{"", 1}};
  bool reentrant = false;
};

/// What the planner must know of a star besides its ports.
struct Traits {
  /// The kernel carries state along these axes: a box comes only after all firings before it on them, and only once.
  std::array<bool, 4> carriesState{};
  /// Firing does more than write outputs (it stores, prints or asserts), so no firing is ever repeated.
  bool hasEffects = false;
  /// The kernel's time counts as `io`, and it wants whole rows.
  bool usesFiles = false;
  /// The file interleaves this axis, so a box that takes part of it costs as much as one that takes it all.
  Axis interleaved = Plane;
  /// Each output block is the one input token, everywhere. The planner may let readers see the input instead.
  bool passesTokenOn = false;
  /// A stream of n tokens becomes ceil(n * out / in) tokens, not a whole number of blocks.
  bool endsWithInput = false;
  /// Each unnamed arc into the star gets a new input, at rate [1, 1].
  bool takesAnyInputs = false;
  /// The star has no kernel, and its arcs state its ports.
  bool isAbstract = false;
  /// If a default of the star suits only pictures: what to set instead when time is `col`.
  std::string_view signalsNeed;
};

/// The types that a kernel wants its inputs converted to, and those that it writes.
struct Signature {
  std::vector<Type> inputs, outputs;
  friend bool operator==(const Signature&, const Signature&) = default;
};

/// One call of a kernel: a box of firings.
struct Call {
  Box firings;  ///< Absolute indices; never empty.
  /// One view per port, of shape `firings.shape() * rate`: the blocks side by side. An input's margins lie around its
  /// view, at negative indices and past its shape, with borders and delays already applied. Outputs never overlap
  /// inputs. Views may have any alignment; reading, but not writing, may run one cache line past a row's end.
  std::span<const View> in, out;
  Scratch& scratch;  ///< All that is taken from it is given back after the call.
};

/// A star made ready for one run. Threads call `fire` at once, with boxes that overlap only if the star has neither
/// state nor effects. Errors thrown without a place are given the star's name and place.
class Kernel {
 public:
  virtual ~Kernel() = default;
  virtual void fire(const Call& call) = 0;
  /// Called after the last firing of a run that succeeded.
  virtual void finish() {}
};

/// What the graph settles for a star.
struct Binding {
  std::string name;
  Axis time = Col;
  Signature types;
  Shape firings = kUnit;             ///< Over the whole run.
  std::vector<Shape> inputExtents;   ///< Each input's data space over the whole run.
  bool repeatsFile = false;          ///< Past its file's end in time, a source starts again; otherwise it gives zeros.
  std::optional<double> sampleRate;  ///< Of the audio upstream, in tokens per second at the first input.
  io::Outputs* outputs = nullptr;
};

class Star {
 public:
  virtual ~Star() = default;

  /// Called once, when no input's rate holds kAll any more. Sets what follows from those rates, and checks them.
  virtual void deriveRates() {}

  /// The signature for inputs of these types. It must be monotone, so that loops can iterate it. By default every port
  /// takes the inputs' promoted type.
  virtual Signature types(std::span<const Type> offered) const;

  virtual std::unique_ptr<Kernel> prepare(const Binding& binding) const = 0;

  std::vector<Port> inputs, outputs;
  Traits traits;
  std::optional<FileSource> file;
  Timing timing;
};

/// A kernel from a function of the call.
template <typename Fire>
std::unique_ptr<Kernel> makeKernel(Fire fire) {
  struct Simple final : Kernel {
    explicit Simple(Fire&& function) : function(std::move(function)) {}
    void fire(const Call& call) override { function(call); }
    Fire function;
  };
  return std::make_unique<Simple>(std::move(fire));
}

}  // namespace mdsdf
