// Merges a star that only multiplies into the filter that sums its products, as in a local variance or correlation.
// Every border commutes with a product, so the filter's window moves to the factors.

#include <algorithm>

#include "model/fusion.hpp"
#include "model/needs.hpp"
#include "star/fusible.hpp"
#include "star/token_formula.hpp"

namespace mdsdf {
namespace {

class FusedProduct final : public FusedStar {
 public:
  FusedProduct(const Node& product, const Node& filter)
      : filter_(std::dynamic_pointer_cast<const ProductReader>(filter.star)),
        productInstance_(product.instance),
        filterInstance_(filter.instance),
        extent_(product.firings) {}

  std::unique_ptr<Kernel> prepare(const Binding& binding) const override {
    return filter_->prepareForProducts(binding);
  }

  void unfold(const Box& firings, const Visit& visit) const override {
    const Port& port = inputs[0];
    const auto window = [&](Axis axis) {
      return foldWindow(port.border, {firings.lo[axis] - port.before[axis], firings.hi[axis] + port.after[axis]},
                        extent_[axis]);
    };
    for (const Range rows : window(Row))
      for (const Range cols : window(Col))
        visit(productInstance_, firings.along(Row, rows.lo, rows.hi).along(Col, cols.lo, cols.hi));
    visit(filterInstance_, firings);
  }

 private:
  std::shared_ptr<const ProductReader> filter_;
  int productInstance_, filterInstance_;
  Shape extent_;
};

// Whether the node writes the square of its one input, or the product of its two, and does nothing else.
bool onlyMultiplies(const Node& node) {
  if (!isPointwise(node) || node.inputs.empty() || node.inputs.size() > 2) return false;
  expr::lanes::Code code;
  const std::vector<expr::Token> in = loadAll(code, node.types.inputs);
  const expr::lanes::Value result = dynamic_cast<const PointwiseStar&>(*node.star).write(code, in, {}).parts.re;
  return code.faults().empty() &&
         result == code.apply(expr::lanes::Primitive::Multiply, in.front().parts.re, in.back().parts.re);
}

bool canFuse(const Model& model, const Link& link) {
  const Node &product = model.nodes[model.writer(link)], &filter = model.nodes[link.to.star];
  const auto* reader = dynamic_cast<const ProductReader*>(filter.star.get());
  if (!reader || !isAligned(model, link) || !isSoleReader(model, link)) return false;
  const Type type = filter.types.outputs[0];
  const auto canTakeWindow = [&](int input) {
    const Link& factor = model.links[input];
    return product.types.inputs[factor.to.port] == type && factor.extent == link.extent &&
           !model.channels[factor.channel].capacity;
  };
  return type.isFloating() && !type.isComplex() && filter.types.inputs[0] == type &&
         std::ranges::all_of(product.inputs, canTakeWindow) && onlyMultiplies(product) && reader->readsProducts();
}

Fusion merge(const Model& model, const Link& link) {
  const Node& product = model.nodes[model.writer(link)];
  const auto star = std::make_shared<FusedProduct>(product, model.nodes[link.to.star]);
  Fusion fusion = startFusion(model, {model.writer(link), link.to.star}, star);
  for (const int factor : product.inputs) {
    adoptInput(model, factor, kUnit, fusion, *star);
    Port window = model.input(link);
    window.name = star->inputs.back().name;
    star->inputs.back() = window;
  }
  adoptOutput(model, link.to.star, kUnit, fusion, *star);
  return fusion;
}

}  // namespace

std::vector<Fusion> fuseProducts(const Model& model) {
  std::vector<Fusion> fusions;
  // A window along time would multiply tokens of other periods.
  if (model.time == Row || model.time == Col) return fusions;
  for (const Link& link : model.links)
    if (canFuse(model, link)) fusions.push_back(merge(model, link));
  return fusions;
}

}  // namespace mdsdf
