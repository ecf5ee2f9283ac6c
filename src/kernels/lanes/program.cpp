#include "kernels/lanes/program.hpp"

#include <algorithm>
#include <utility>

namespace mdsdf::kernels::lanes {
namespace {

using enum Primitive;

constexpr int64_t kWorkBudget = 16 << 10, kLeastChunk = 128, kMostChunk = 512;

// What a value varies with.
enum Varies { kWithColumn = 1, kWithRow = 2, kWithBoth = 3 };

struct Node : Instruction {
  int uses = 0, varies = 0;
  bool outlivesStage = false;
  Operand home;

  bool isComputed() const { return operation.primitive > Constant; }
  bool isLive() const { return uses > 0 || operation.primitive == Check; }
  int stage() const { return std::max(varies - 1, 0); }
};

class Compiler {
 public:
  Compiler(const Code& code, bool hoist, Program& program) : code_(code), program_(program) {
    for (const Instruction& instruction : code.instructions()) nodes_.push_back({instruction});
    findVariation(hoist);
    placeOutputs();
    countUses();
    mergeSteps();
    placeLeaves();
    emitSteps();
  }

 private:
  void findVariation(bool hoist) {
    for (Node& node : nodes_) {
      const Primitive primitive = node.operation.primitive;
      if (primitive == Position) node.varies = node.immediate == Col ? kWithColumn : kWithRow;
      if (!hoist || primitive == Input || primitive == Check) node.varies = kWithBoth;
      for (const Value arg : node.args)
        if (arg != kNone) node.varies |= nodes_[arg].varies;
    }
  }

  // The step that computes an output writes it in place, if it runs for every token.
  void placeOutputs() {
    int base = kPorts + static_cast<int>(code_.inputs().size());
    for (Value value : code_.outputs()) {
      if (const Node& node = nodes_[value]; !node.isComputed() || node.varies != kWithBoth || node.home.base >= 0) {
        const bool again = code_.is(value, Convert) || code_.is(value, Complex);
        const Scalar type = node.operation.to;
        nodes_.push_back({again ? code_[value] : Instruction{{Copy, type, type}, {value, kNone, kNone, kNone}}});
        value = static_cast<Value>(nodes_.size()) - 1;
      }
      nodes_[value].home = {base++};
      nodes_[value].varies = kWithBoth;
      nodes_[value].uses = 1;
    }
    program_.ports = base - kPorts;
  }

  void countUses() {
    for (auto node = nodes_.rbegin(); node != nodes_.rend(); ++node)
      for (const Value arg : node->args) {
        if (arg == kNone || !node->isLive()) continue;
        ++nodes_[arg].uses;
        nodes_[arg].outlivesStage |= nodes_[arg].stage() != node->stage();
      }
  }

  // One pass through the registers then does up to three operations, each rounded as it would be alone. Working up
  // from the inputs leaves the fewest passes.
  void mergeSteps() {
    for (Node& node : nodes_) {
      if (!node.isLive() || node.args[0] == kNone || node.args[2] != kNone) continue;
      std::array<Value, 4> args{kNone, kNone, kNone, kNone};
      auto next = args.begin();
      const std::array merges{canAbsorb(node, 0), canAbsorb(node, 1)};
      for (const int side : {0, 1}) {
        if (!merges[side]) {
          *next++ = node.args[side];
          continue;
        }
        Node& inner = nodes_[node.args[side]];
        (side == 0 ? node.operation.left : node.operation.right) = inner.operation.primitive;
        next = std::copy_n(inner.args.begin(), 2, next);
        // A square computes its operand twice.
        if (--inner.uses > 0)
          for (const int i : {0, 1}) ++nodes_[inner.args[i]].uses;
      }
      node.args = args;
    }
  }

  bool canAbsorb(const Node& node, int side) const {
    if (node.args[side] == kNone) return false;
    const Node& inner = nodes_[node.args[side]];
    const bool squares = node.args[0] == node.args[1] && isArithmetic(node.operation.primitive);
    return absorbs(node.operation, side, inner.operation.primitive) && inner.uses == (squares ? 2 : 1) &&
           !inner.outlivesStage && inner.operation.left == Copy && inner.operation.right == Copy;
  }

  void placeLeaves() {
    const auto isConstant = [](const Node& node) { return node.isLive() && node.operation.primitive == Constant; };
    program_.constants = Memory(kCacheLine * std::count_if(nodes_.begin(), nodes_.end(), isConstant));
    int64_t offset = 0;
    for (Node& node : nodes_) {
      if (!node.isLive() || node.isComputed()) continue;
      if (isConstant(node)) {
        fillConstant(static_cast<Value>(&node - nodes_.data()), program_.constants.data() + offset);
        node.home = {kConstants, 0, std::exchange(offset, offset + kCacheLine)};
      } else if (node.operation.primitive == Input) {
        node.home = {kPorts + static_cast<int>(node.immediate)};
      } else {
        node.home = {kPositions + static_cast<int>(node.immediate)};
        program_.usesPositions = program_.usesPosition[node.immediate] = true;
      }
    }
  }

  void fillConstant(Value value, std::byte* line) const {
    const auto fill = [&]<typename T>(T number) {
      std::fill_n(reinterpret_cast<T*>(line), kCacheLine / sizeof(T), number);
    };
    if (code_.typeOf(value) == Scalar::Float32)
      fill(static_cast<float>(code_.numberOf(value)));
    else
      fill(code_[value].immediate);
  }

  void emitSteps() {
    const std::array stages{&program_.perColumns, &program_.perRow, &program_.body};
    for (size_t stage = 0; stage < stages.size(); ++stage)
      for (Node& node : nodes_)
        if (node.isLive() && node.isComputed() && node.stage() == stage) stages[stage]->push_back(emit(node));

    // Offsets have been in bytes per lane so far.
    const int64_t fitting = kWorkBudget / std::max<int64_t>(laneBytes_, 1) / kLeastChunk * kLeastChunk;
    program_.chunk = std::clamp(fitting, kLeastChunk, kMostChunk);
    program_.workBytes = laneBytes_ * program_.chunk;
    const auto scale = [&](Operand& operand) { operand.offset *= operand.base == kWork ? program_.chunk : 1; };
    for (std::vector<Step>* steps : stages)
      for (Step& step : *steps) {
        scale(step.out);
        std::ranges::for_each(step.in, scale);
      }
  }

  Step emit(Node& node) {
    Step step{.run = kernelFor(node.operation), .operation = node.operation, .fault = static_cast<int>(node.immediate)};
    for (size_t i = 0; i < node.args.size() && node.args[i] != kNone; ++i) {
      Node& arg = nodes_[node.args[i]];
      step.in[i] = arg.home;
      // A row's values fill one group, which steps over longer runs read again and again.
      if (arg.varies == kWithRow && node.varies != kWithRow) step.in[i].mask = 0;
      if (--arg.uses == 0 && arg.home.base == kWork && !arg.outlivesStage)
        free_[bytesOf(arg.operation.to)].push_back(arg.home.offset);
    }
    if (node.operation.primitive == Check) node.home = {kStatus};
    if (node.home.base < 0) node.home = {.base = kWork, .offset = takeSlot(bytesOf(node.operation.to))};
    step.out = node.home;
    return step;
  }

  // A step may overwrite its operand only if their lanes are as wide, so slots keep their width.
  int64_t takeSlot(int64_t bytes) {
    std::vector<int64_t>& free = free_[bytes];
    if (free.empty()) return std::exchange(laneBytes_, laneBytes_ + bytes);
    const int64_t offset = free.back();
    free.pop_back();
    return offset;
  }

  const Code& code_;
  Program& program_;
  std::vector<Node> nodes_;
  std::map<int64_t, std::vector<int64_t>> free_;
  int64_t laneBytes_ = 0;
};

}  // namespace

Program::Program(const Code& code, bool hoist) : faults(code.faults()) { Compiler(code, hoist, *this); }

std::byte** Program::bind(Scratch& scratch, Status& status) const {
  auto** bases = scratch.take<std::byte*>(kPorts + ports);
  bases[kConstants] = constants.data();
  bases[kWork] = scratch.take<std::byte>(workBytes);
  bases[kStatus] = reinterpret_cast<std::byte*>(&status);
  for (const Axis axis : kAxes)
    if (usesPosition[axis]) bases[kPositions + int{axis}] = scratch.take<std::byte>(chunk * sizeof(double));
  return bases;
}

void Program::setPositions(std::byte* const* bases, const Index& first, const Index& step, int64_t count) const {
  for (const Axis axis : kAxes)
    if (usesPosition[axis])
      fillRamp(positionLanes(bases, axis), static_cast<double>(first[axis]), static_cast<double>(step[axis]), count);
}

void Program::fail(int fault, const Index* position) const {
  Diagnostic diagnostic = faults[fault];
  if (position) diagnostic.message += " at " + toText(*position, 0);
  throw RunFailure({std::move(diagnostic)});
}

}  // namespace mdsdf::kernels::lanes
