#include "kernels/reduce.hpp"

#include <numeric>

#include "blocks/blocks.hpp"
#include "blocks/types.hpp"
#include "kernels/convert.hpp"
#include "kernels/copy.hpp"
#include "kernels/rank.hpp"
#include "star/fusible.hpp"
#include "star/token_formula.hpp"

namespace mdsdf {
namespace {

enum class Op { Sum, Mean, Min, Max, Median, Argmax };

/// A block with shorter rows than this cannot fill vectors alone.
constexpr int64_t kShortRow = 32;

/// Works on a few firings at a time: across them, a lane for each, or else within one block after another. The choice
/// holds for the whole run, so that the order of a sum does not depend on the schedule.
class Reducer final : public Kernel {
 public:
  Reducer(Op op, const Shape& block, const Shape& step, const Index& origin, const Binding& binding)
      : op_(op),
        block_(block),
        step_(step),
        origin_(origin),
        size_(volume(block)),
        type_(binding.types.inputs[0]),
        isPair_(op == Op::Median && size_ % 2 == 0),
        isMean_(op == Op::Mean || (isPair_ && !type_.isFixed())),
        selection_(op == Op::Median ? size_ : 1, op == Op::Median ? (size_ - 1) / 2 : 0, isPair_) {
    constexpr int64_t kMostFirings = 1024, kGatheredBytes = 16384, kLargestGathered = 4096;
    inPlace_ = step[Col] == 1 && binding.firings[Col] >= kShortRow;
    const bool isShort = block[Col] < kShortRow && (inPlace_ || size_ <= kLargestGathered);
    across_ = cappedVolume(binding.firings) >= 4 &&
              (op == Op::Median ? size_ <= kernels::Selection::kLargestNetwork : isShort);
    if (op == Op::Argmax && size_ > (type_.bytes() == 1 ? INT8_MAX : INT16_MAX)) across_ = false;
    inPlace_ = inPlace_ && across_;
    const int64_t fitting = roundUp(ceilDiv(kGatheredBytes, size_), kCacheLine) / type_.bytes();
    batch_ = across_ && !inPlace_ ? std::min(fitting, kMostFirings) : kMostFirings;
    if (op == Op::Median) batch_ = std::max(batch_, 4 * kCacheLine / type_.bytes());

    resultType_ = type_;
    if (op == Op::Sum || isMean_) resultType_ = kernels::sumType(type_, isMean_);
    // Twice the median counts steps of half the size.
    if (isPair_ && type_.isFixed()) resultType_ = binding.types.outputs[0];
    if (op == Op::Argmax) resultType_ = !across_ || type_.isFixed() ? fixedType(kMaxFixedBits, 0) : type_;
  }

  void fire(const Call& call) override {
    const Shape firings = call.firings.shape();
    if (firings == kUnit && sumsOneShortRow(call)) return;
    Shape batch = kUnit;
    for (const Axis axis : {Col, Row, Plane, Frame})
      if (axis == Col || !inPlace_) batch[axis] = std::min(firings[axis], batch_ / volume(batch));
    forEachPiece(firings, batch, [&](const Box& box) {
      const Scratch::Scope scope(call.scratch);
      reduce(call.in[0].sub(tokensOf(box).shifted(Index{} - origin_)), call.out[0].sub(box), call.scratch);
    });
  }

 private:
  Box tokensOf(const Box& firings) const { return {firings.lo * step_, (firings.hi - kUnit) * step_ + block_}; }

  /// A feedback loop fires once per call, where setting up vectors would cost more than the sum.
  bool sumsOneShortRow(const Call& call) const {
    if (op_ != Op::Sum || !across_ || size_ != block_[Col]) return false;
    const auto add = [&]<typename T>(T) {
      const T* tokens = call.in[0].at<T>(Index{} - origin_);
      *call.out[0].at<T>({}) = static_cast<T>(std::accumulate(tokens + 1, tokens + size_, double{tokens[0]}));
      return true;
    };
    return (type_ == kFloat32 && add(float{})) || (type_ == kFloat64 && add(double{}));
  }

  void reduce(const View& in, const View& out, Scratch& scratch) const {
    const int64_t count = volume(out.shape), pitch = roundUp(count, kCacheLine) * sizeof(Complex128);
    std::byte* results = scratch.take<std::byte>(3 * pitch);
    std::byte* firstResults = isPair_ ? results + pitch : results;
    if (across_)
      reduceAcross(runsOf(in, out.shape, scratch), firstResults, pitch, scratch);
    else
      reduceWithin(in, out.shape, firstResults, pitch, scratch);
    if (isPair_) kernels::sumAcross({type_, {{results + pitch, results + 2 * pitch}}, count}, isMean_, results);
    kernels::convert(denseView(results, resultType_, out.shape), out);
  }

  /// A run for each token of the block, in C order, that holds it for all the firings.
  kernels::Runs runsOf(const View& in, const Shape& firings, Scratch& scratch) const {
    const int64_t count = volume(firings);
    Blocks runs(in, step_);
    if (!inPlace_) {
      const int64_t pitch = roundUp(count * type_.bytes(), kCacheLine);
      const View first = denseView(scratch.take<std::byte>(size_ * pitch), type_, firings);
      runs = {first.data, first.stride, stridesInCOrder(block_, pitch)};
      copyBlocks(type_, firings, block_, {in, step_}, runs);
    }
    const auto** starts = scratch.take<const std::byte*>(size_);
    size_t size = 0;
    forEachIndex({{}, block_}, [&](const Index& token) { starts[size++] = runs.from(token).data; });
    return {type_, {starts, size}, count};
  }

  void reduceAcross(const kernels::Runs& runs, std::byte* results, int64_t pitch, Scratch& scratch) const {
    switch (op_) {
      case Op::Sum:
      case Op::Mean: return kernels::sumAcross(runs, isMean_, results);
      case Op::Min:
      case Op::Max: return kernels::extremeAcross(runs, extreme(), results);
      case Op::Median: return selection_.across(runs, results, pitch, scratch);
      case Op::Argmax: return kernels::argmaxAcross(runs, results);
    }
  }

  void reduceWithin(const View& in, const Shape& firings, std::byte* results, int64_t pitch, Scratch& scratch) const {
    const bool gathers = block_[Col] < kShortRow && size_ > block_[Col];
    const View line = gathers ? scratchView(scratch, type_, {1, size_, 1, 1}) : View{};
    const View each = denseView(results, isPair_ ? type_ : resultType_, firings);
    forEachIndex({{}, firings}, [&](const Index& firing) {
      View block = in.sub(tokensOf({firing, firing + kUnit}));
      if (gathers) {
        copyBlocks(type_, kUnit, block_, {block, block_}, {line.data, {}, stridesInCOrder(block_, type_.bytes())});
        block = line;
      }
      switch (op_) {
        case Op::Sum:
        case Op::Mean: return kernels::sumWithin(block, isMean_, each.address(firing));
        case Op::Min:
        case Op::Max: return kernels::extremeWithin(block, extreme(), each.address(firing));
        case Op::Median: return selection_.within(block, each.address(firing), pitch, scratch);
        case Op::Argmax: *each.at<int64_t>(firing) = kernels::argmaxWithin(block);
      }
    });
  }

  kernels::Extreme extreme() const { return op_ == Op::Min ? kernels::Extreme::Least : kernels::Extreme::Greatest; }

  Op op_;
  Shape block_, step_;
  Index origin_;
  int64_t size_;
  Type type_, resultType_;
  bool isPair_;  ///< The median lies between two tokens.
  bool isMean_, across_;
  bool inPlace_;   ///< The input's rows already hold a lane for each firing.
  int64_t batch_;  ///< The most firings to work on at a time.
  kernels::Selection selection_;
};

class Reduce final : public Star, public TokenFormula, public WindowReader {
 public:
  explicit Reduce(const Settings& settings) : op_(static_cast<Op>(settings["op"].choice())) {
    inputs = {settings.input("in")};
    outputs = {{"out"}};
  }

  Signature types(std::span<const Type> offered) const override {
    const Type type = offered[0];
    const int64_t size = cappedVolume(inputs[0].rate);
    if (op_ == Op::Mean) return {{type.isFixed() ? kFloat64 : type}, {floatingOf(type)}};
    if (op_ == Op::Sum && type.isFixed()) return {{type}, {fixedSum(type.integerBits, type.fractionBits, size)}};
    if (op_ == Op::Sum) return {{type}, {type.isInteger() ? kInt32 : type}};
    requireReal(type);
    if (op_ == Op::Argmax) return {{type}, {kInt32}};
    if (op_ != Op::Median || size % 2 == 1) return {{type}, {type}};
    return {{type}, {type.isFixed() ? fixedSum(type.integerBits - 1, type.fractionBits + 1, 2) : floatingOf(type)}};
  }

  std::unique_ptr<Kernel> prepare(const Binding& binding) const override {
    return prepareForWindows(binding, inputs[0].rate, {});
  }

  std::unique_ptr<Kernel> prepareForWindows(const Binding& binding, const Shape& step,
                                            const Index& origin) const override {
    return std::make_unique<Reducer>(op_, inputs[0].rate, step, origin, binding);
  }

  bool hasFormula() const override { return op_ <= Op::Max; }
  expr::Token token(Firing& firing, const Index&) const override {
    if (op_ <= Op::Mean) firing.computeInFloat64();
    const expr::Op op = op_ <= Op::Mean ? expr::Op::Add : op_ == Op::Min ? expr::Op::Min : expr::Op::Max;
    std::optional<expr::Token> result;
    forEachIndex({{}, inputs[0].rate}, [&](const Index& at) {
      result = result ? firing.apply(op, *result, firing.input(0, at)) : firing.input(0, at);
    });
    const expr::Token count = expr::Token::of(static_cast<double>(volume(inputs[0].rate)));
    return op_ == Op::Mean ? firing.apply(expr::Op::Divide, result.value(), count) : result.value();
  }

 private:
  Op op_;
};

const Registration kReduce{{
    .name = "Reduce",
    .family = "Statistics",
    .summary = "Reduces a block to one token.",
    .ports = "`in` as set; `out` at [1, 1]",
    .settings =
        {{"in", SettingKind::Rate, kOptional, kWholeByDefault},
         {"op", SettingKind::Choice, "sum", "What to find.", {"sum", "mean", "min", "max", "median", "argmax"}}},
    .example = "{type: Reduce, in: [2, 2], op: mean}",
    .details = "Floating sums are made in float64 and rounded once. Integer sums are exact int32, and fixed-point sums "
               "grow by the bits that they need. The median of an even count is the mean of the middle two. `argmax` "
               "gives the int32 place of the first greatest token, in C order of (frame, row, col, plane). A NaN makes "
               "the result NaN, and counts as the greatest.",
    .make = make<Reduce>,
}};

}  // namespace
}  // namespace mdsdf
