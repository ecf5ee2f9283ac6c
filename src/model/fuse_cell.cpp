#include "model/fuse_cell.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "model/fusion.hpp"
#include "model/types.hpp"
#include "star/token_formula.hpp"

namespace mdsdf {
namespace {

namespace lanes = kernels::lanes;
using expr::Op;
using expr::Token;

constexpr size_t kMostInstructions = 8192;

Index quotient(const Index& a, const Shape& b) {
  return {floorDiv(a[0], b[0]), floorDiv(a[1], b[1]), floorDiv(a[2], b[2]), floorDiv(a[3], b[3])};
}

Token numberOf(int64_t number) { return {.type = kFloat64, .number = static_cast<double>(number)}; }

class CellWriter {
 public:
  CellWriter(const Model& model, const Loop& loop, bool edges) : model_(model), loop_(loop), edges_(edges) {
    cell_.interior = {{}, loop.cells};
  }

  CellCode write() && {
    for (const auto& [node, firings] : loop_.firingsPerCell)
      forEachIndex({{}, firings}, [&](const Index& firing) { fire(node, firing); });
    for (const auto& [node, firings] : loop_.firingsPerCell)
      if (isReadOutside(model_.nodes[node]))
        forEachIndex({{}, firings * rateOf(node)},
                     [&](const Index& at) { cell_.outputs.push_back({store(node, at), node, at}); });
    std::map<Place, int> states;
    for (const auto& [key, input] : taps_) {
      const auto [state, isNew] = states.emplace(key.first, 0);
      if (isNew) state->second = store(key.first.first, key.first.second);
      cell_.taps.push_back({input.first, state->second, key.second});
    }
    return std::move(cell_);
  }

 private:
  using Place = std::pair<int, Index>;  // A node or link, and a token or firing within the cell.
  using Input = std::pair<int, Token>;

  class MemberFiring final : public Firing {
   public:
    MemberFiring(CellWriter& writer, int node, const Index& firing, const Index& at)
        : Firing(writer.cell_.code, blameFor(writer.model_.nodes[node])),
          writer_(writer),
          node_(node),
          firing_(firing),
          at_(at) {}

    Token input(int port, const Index& at) override {
      const Node& node = writer_.model_.nodes[node_];
      return writer_.read(node.inputs[port], firing_ * node.star->inputs[port].rate + at);
    }
    lanes::Value position(Axis axis) override {
      const int64_t size = writer_.loop_.firingsPerCell.at(node_)[axis] * writer_.rateOf(node_)[axis];
      const Token start = apply(Op::Multiply, writer_.cellPosition(axis), numberOf(size));
      return (at_[axis] == 0 ? start : apply(Op::Add, start, numberOf(at_[axis]))).parts.re;
    }

   private:
    CellWriter& writer_;
    int node_;
    Index firing_, at_;
  };

  const Shape& rateOf(int node) const { return model_.nodes[node].star->outputs[0].rate; }
  Token cellPosition(Axis axis) { return Token::of(kFloat64, {cell_.code.position(axis)}); }

  bool isReadOutside(const Node& node) const {
    for (const int channel : node.outputs[0])
      for (const int link : model_.channels[channel].links)
        if (!loop_.isInner(link)) return true;
    return false;
  }

  int store(int node, const Index& at) {
    const Token& token = written_.at({node, at});
    storeToken(cell_.code, token.parts, token.type);
    return static_cast<int>(cell_.code.outputs().size()) - 1;
  }

  template <typename Key>
  const Input& load(std::map<Key, Input>& inputs, const Key& key, Type type) {
    const auto [entry, isNew] = inputs.try_emplace(key);
    if (isNew) {
      entry->second.first = static_cast<int>(cell_.code.inputs().size());
      entry->second.second = Token::load(cell_.code, type);
    }
    return entry->second;
  }

  void fire(int index, const Index& firing) {
    const Node& node = model_.nodes[index];
    if (written_.contains({index, firing * rateOf(index)})) return;
    // A border may be all that keeps a firing from depending on itself.
    if (!begun_.emplace(index, firing).second) throw Error("the cell has no order");
    // A firing depends on its whole window, whatever its formula reads.
    for (size_t port = 0; port < node.inputs.size(); ++port) {
      const Port& input = node.star->inputs[port];
      if (loop_.isInner(node.inputs[port]))
        forEachIndex({firing * input.rate - input.before, (firing + kUnit) * input.rate + input.after},
                     [&](const Index& at) { read(node.inputs[port], at); });
    }
    forEachIndex({{}, rateOf(index)}, [&](const Index& at) {
      const Index inCell = firing * rateOf(index) + at;
      MemberFiring member(*this, index, firing, inCell);
      const Token token = dynamic_cast<const TokenFormula&>(*node.star).token(member, at);
      written_[{index, inCell}] = member.settle(token, node.types.outputs[0]);
      if (cell_.code.instructions().size() > kMostInstructions) throw Error("the cell is too large");
    });
    cell_.order.emplace_back(index, firing);
  }

  // The token that a link's reader sees at `at`, counted from the start of the cell.
  Token read(int index, const Index& at) {
    const Link& link = model_.links[index];
    const Type type = model_.nodes[link.to.star].types.inputs[link.to.port];
    if (!loop_.isInner(index)) {
      const bool isNew = !streams_.contains({index, at});
      const Input& input = load(streams_, {index, at}, type);
      if (isNew) cell_.inputs.push_back({input.first, index, at});
      return input.second;
    }
    if (const auto known = seen_.find({index, at}); known != seen_.end()) return known->second;

    const int writer = model_.writer(link);
    const Shape block = loop_.firingsPerCell.at(writer) * rateOf(writer);
    Index position = at - link.delay();
    const Index offset = quotient(position, block), inCell = position - offset * block;
    if (offset == Index{}) fire(writer, quotient(inCell, rateOf(writer)));
    Token token = offset == Index{}
                      ? written_.at({writer, inCell})
                      : load(taps_, {{writer, inCell}, offset}, model_.channels[link.channel].type).second;
    token = arithmetic_.settle(token, type);

    // Each hop gives its initial value where it reads outside the run, and the border then gives zeros. A tap is zero
    // there already, and that is all that is needed if it leaves the run first.
    bool isPlain = true;
    const auto guard = [&](const Array& fill, const Index& from, const Index& to) {
      const Index away = quotient(from, block);
      const auto leavesLater = [&](Axis axis) { return away[axis] * (offset[axis] - away[axis]) >= 0; };
      if (away == Index{} || (isPlain && fill.empty() && std::ranges::all_of(kAxes, leavesLater))) return;
      isPlain = false;
      const Box inside = Box{{}, loop_.cells}.shifted(Index{} - away);
      cell_.interior = cell_.interior.clipped(inside);
      if (edges_) token = within(inside, token, fillAt(fill.empty() ? Array(type, kUnit) : fill, to, block));
    };
    for (const Hop& hop : link.hops) {
      guard(initialTokens(hop.initial, model_.channels[link.channel].type, type), position, position + hop.delay);
      position = position + hop.delay;
    }
    guard({}, at, at);
    return seen_[{index, at}] = token;
  }

  Token choose(const Token& condition, const Token& a, const Token& b) {
    return arithmetic_.settle(arithmetic_.apply(Op::Where, condition, a, b), a.type);
  }

  Token within(const Box& cells, Token token, const Token& otherwise) {
    for (const Axis axis : kAxes) {
      if (cells.lo[axis] > 0)
        token = choose(arithmetic_.apply(Op::Less, cellPosition(axis), numberOf(cells.lo[axis])), otherwise, token);
      if (cells.hi[axis] < loop_.cells[axis])
        token = choose(arithmetic_.apply(Op::Less, cellPosition(axis), numberOf(cells.hi[axis])), token, otherwise);
    }
    return token;
  }

  // fill[(cell * block + at) mod its shape], with the axes before `axis` chosen already.
  Token fillAt(const Array& fill, Index at, const Shape& block, int axis = 0) {
    if (axis == kAxes.size()) return arithmetic_.constant(fill.view(), at);
    const int64_t size = fill.shape()[axis], period = size / std::gcd(size, block[axis]), start = at[axis];
    std::optional<Token> token;
    for (int64_t phase = 0; phase < period; ++phase) {
      at[axis] = floorMod(phase * block[axis] + start, size);
      const Token own = fillAt(fill, at, block, axis + 1);
      const Token actual = arithmetic_.apply(Op::Modulo, cellPosition(kAxes[axis]), numberOf(period));
      token = token ? choose(arithmetic_.apply(Op::Equal, actual, numberOf(phase)), own, *token) : own;
    }
    return token.value();
  }

  const Model& model_;
  const Loop& loop_;
  bool edges_;
  CellCode cell_;
  expr::Arithmetic arithmetic_{cell_.code};
  std::set<Place> begun_;
  std::map<Place, Token> written_, seen_;
  std::map<Place, Input> streams_;
  std::map<std::pair<Place, Index>, Input> taps_;
};

}  // namespace

std::optional<CellCode> writeCell(const Model& model, const Loop& loop, bool edges) {
  try {
    return CellWriter(model, loop, edges).write();
  } catch (const Error&) {
    // Also where a formula's fixed-point steps are wider than those of its star's own kernel.
    return std::nullopt;
  }
}

}  // namespace mdsdf
