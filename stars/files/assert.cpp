#include <cstring>
#include <mutex>

#include "star/registry.hpp"

namespace mdsdf {
namespace {

// Boxes come in any order, so a zero is reported only once every token up to its time has been seen.
class Checker final : public Kernel {
 public:
  Checker(std::string message, Axis time, const Shape& extent)
      : message_(std::move(message)), time_(time), tokensPerStep_(volume(with(extent, time, 1))) {}

  void fire(const Call& call) override {
    const std::optional<Index> zero = visitType(call.in[0].type, [&]<typename T>(T) { return firstZero<T>(call); });
    const std::scoped_lock lock(lock_);
    keepEarlier(first_, zero);
    seen_ += volume(call.firings.shape());
    reached_ = std::max(reached_, call.firings.hi[time_]);
    if (seen_ == reached_ * tokensPerStep_) finish();
  }

  void finish() override {
    if (!first_) return;
    const Index& at = *first_;
    throw RunFailure(fmt::format("{}: the token at {} (row {}, col {}, plane {}, frame {}) is zero", message_,
                                 toText(at, 0), at[Row], at[Col], at[Plane], at[Frame]));
  }

 private:
  template <typename T>
  std::optional<Index> firstZero(const Call& call) const {
    const View& in = call.in[0];
    std::optional<Index> first;
    forEachRow(in.shape, [&](const Index& at) {
      const int64_t col = findZero(in.at<const T>(at), in.shape[Col]);
      if (col < in.shape[Col]) keepEarlier(first, call.firings.lo + with(at, Col, col));
    });
    return first;
  }

  template <typename T>
  static int64_t findZero(const T* tokens, int64_t count) {
    if constexpr (sizeof(T) == 1) {
      const void* found = std::memchr(tokens, 0, count);
      return found ? static_cast<const T*>(found) - tokens : count;
    }
    return std::find(tokens, tokens + count, T{}) - tokens;
  }

  void keepEarlier(std::optional<Index>& first, const std::optional<Index>& other) const {
    const auto rank = [&](const Index& at) { return std::array{at[time_], at[Frame], at[Row], at[Col], at[Plane]}; };
    if (other && (!first || rank(*other) < rank(*first))) first = other;
  }

  std::string message_;
  Axis time_;
  int64_t tokensPerStep_;
  std::mutex lock_;
  std::optional<Index> first_;
  int64_t seen_ = 0, reached_ = 0;
};

class Assert final : public Star {
 public:
  explicit Assert(const Settings& settings) : message_(settings["message"].text()) {
    inputs = {{"in"}};
    traits.hasEffects = true;
  }

  std::unique_ptr<Kernel> prepare(const Binding& binding) const override {
    return std::make_unique<Checker>(message_, binding.time, binding.inputExtents[0]);
  }

 private:
  std::string message_;
};

const Registration kAssert{{
    .name = "Assert",
    .family = "Files",
    .summary = "Fails the run on a zero token, and gives its position.",
    .ports = "in: [1, 1]",
    .settings = {{"message", SettingKind::Text, "assertion failed", "What to say before the position."}},
    .example = "{type: Assert, message: the error is too large}",
    .details = "Of several zeros it names the earliest in time, and among those the first in the order (frame, row, "
               "col, plane).",
    .make = make<Assert>,
}};

}  // namespace
}  // namespace mdsdf
