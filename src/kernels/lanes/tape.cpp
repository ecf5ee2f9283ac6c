#include "kernels/lanes/tape.hpp"

#include <algorithm>

#include "kernels/lanes/primitives-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mdsdf::kernels::lanes::HWY_NAMESPACE {
namespace {

using Slot = Tape::Slot;
constexpr int kNoOperand = 4;

template <typename T>
HWY_INLINE T* address(const Slot::Place& place, int64_t lane) {
  return reinterpret_cast<T*>(place.data + lane * place.stride);
}

// Operand `kHeld` is taken from its register, which spares the wait for a store.
template <class F, int kHeld>
const Slot* runFunction(const Slot* slot, int64_t lane, float lastFloat, double lastDouble) {
  using In = F::In;
  using Out = F::Out;
  const hn::CappedTag<typename F::Widest, 1> d;
  const auto operand = [&](int i) HWY_ATTR {
    if constexpr (kHeld != kNoOperand)
      if (i == kHeld) return hn::Set(hn::Rebind<In, decltype(d)>(), std::is_same_v<In, float> ? lastFloat : lastDouble);
    return F::load(d, address<In>(slot->in[i], lane));
  };
  const auto first = operand(0);
  const auto later = [&](int i) HWY_ATTR { return i < F::kArity ? operand(i) : first; };
  const Out result = hn::GetLane(F::apply(first, later(1), later(2), later(3)));
  *address<Out>(slot->out, lane) = result;
  if constexpr (std::is_same_v<Out, float>) lastFloat = result;
  if constexpr (std::is_same_v<Out, double>) lastDouble = result;
  return slot[1].run(slot + 1, lane, lastFloat, lastDouble);
}

template <typename T>
const Slot* runComplex(const Slot* slot, int64_t lane, float lastFloat, double lastDouble) {
  *address<std::complex<T>>(slot->out, lane) = {*address<T>(slot->in[0], lane), *address<T>(slot->in[1], lane)};
  return slot[1].run(slot + 1, lane, lastFloat, lastDouble);
}

template <typename T>
const Slot* runCheck(const Slot* slot, int64_t lane, float lastFloat, double lastDouble) {
  const bool fits =
      isWithin(*address<T>(slot->in[0], lane), *address<T>(slot->in[1], lane), *address<T>(slot->in[2], lane));
  return fits ? slot[1].run(slot + 1, lane, lastFloat, lastDouble) : slot;
}

struct HandlerMaker {
  /// By the operand that is held.
  using Result = std::array<Tape::Handler, kNoOperand + 1>;

  template <class F>
  static Result make() {
    const auto holding = []<int kHeld>() {
      constexpr bool kCan = kHeld < F::kArity && std::is_floating_point_v<typename F::In>;
      return &runFunction < F, kCan ? kHeld : kNoOperand > ;
    };
    return {holding.template operator()<0>(), holding.template operator()<1>(), holding.template operator()<2>(),
            holding.template operator()<3>(), runFunction<F, kNoOperand>};
  }
  template <typename T>
  static Result makeComplex() {
    return alike(runComplex<T>);
  }
  template <typename T>
  static Result makeCheck() {
    return alike(runCheck<T>);
  }
  static Result alike(Tape::Handler handler) { return {handler, handler, handler, handler, handler}; }
};

Tape::Handler handlerFor(const Operation& operation, int64_t held) { return makeFor<HandlerMaker>(operation)[held]; }

}  // namespace
}  // namespace mdsdf::kernels::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

namespace mdsdf::kernels::lanes {

Tape::Tape(const Program& program) : program_(program) {
  std::map<Scalar, Operand> latest;
  for (const Step& step : program.body) {
    const Operation& operation = step.operation;
    const auto last = latest.find(operation.from);
    const auto held = last == latest.end() ? step.in.end() : std::ranges::find(step.in, last->second);
    handlers_.push_back(HWY_NAMESPACE::handlerFor(operation, held - step.in.begin()));
    std::erase_if(latest, [&](const auto& entry) { return entry.second == step.out; });
    if (operation.primitive != Primitive::Check) latest[operation.to] = step.out;
  }
}

void Tape::run(std::byte* const* bases, const int64_t* strides, int64_t count, Status& status, Scratch& scratch) const {
  const auto place = [&](const Operand& operand) -> Slot::Place {
    if (operand.base < 0) return {};
    if (operand.base >= kPositions) return {bases[operand.base], strides[operand.base]};
    // One lane of each work array is enough, and close together they do not fight over cache sets.
    const int64_t offset = operand.base == kWork ? operand.offset / program_.chunk * sizeof(double) : operand.offset;
    return {bases[operand.base] + offset, 0};
  };
  const Scratch::Scope scope(scratch);
  Slot* slots = scratch.take<Slot>(std::ssize(handlers_) + 1);
  for (size_t i = 0; i < handlers_.size(); ++i) {
    const Step& step = program_.body[i];
    slots[i] = {handlers_[i], place(step.out), {}, step.fault};
    std::ranges::transform(step.in, slots[i].in.begin(), place);
  }
  slots[handlers_.size()].run = [](const Slot*, int64_t, float, double) -> const Slot* { return nullptr; };
  for (int64_t lane = 0; lane < count; ++lane) {
    if (const Slot* failed = slots->run(slots, lane, 0, 0)) {
      status = {.fault = failed->fault, .lane = lane};
      return;
    }
  }
}

}  // namespace mdsdf::kernels::lanes
