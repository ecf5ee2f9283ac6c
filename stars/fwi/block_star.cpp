#include "fwi/block_star.hpp"

#include "kernels/copy.hpp"

namespace mdsdf::fwi {
namespace {

/// `view` itself if it has no gaps, or else room for its tokens.
View gapless(const View& view, Scratch& scratch) {
  View dense = denseView(view.data, view.type, view.shape);
  if (std::ranges::any_of(kAxes, [&](Axis a) { return view.shape[a] > 1 && view.stride[a] != dense.stride[a]; }))
    dense.data = scratch.take<std::byte>(volume(view.shape) * view.type.bytes());
  return dense;
}

}  // namespace

const float* Firing::read(size_t port) const {
  const View block = in(port), dense = gapless(block, scratch);
  if (dense.data != block.data) kernels::copy(block, dense);
  return dense.at<const float>({});
}

void Firing::write(size_t port, const std::function<void(float*)>& fill) const {
  const View block = out(port), dense = gapless(block, scratch);
  fill(dense.at<float>({}));
  if (dense.data != block.data) kernels::copy(dense, block);
}

size_t BlockStar::addInput(std::string name, Type type, const Shape& rate) {
  if (rate[Row] == kAll || rate[Col] == kAll) modelInputs_.push_back(inputs.size());
  inputs.push_back({std::move(name), rate});
  signature_.inputs.push_back(type);
  return inputs.size() - 1;
}

size_t BlockStar::addOutput(std::string name, Type type, const Shape& rate) {
  outputs.push_back({std::move(name), rate});
  signature_.outputs.push_back(type);
  return outputs.size() - 1;
}

void BlockStar::deriveRates() {
  if (modelInputs_.empty()) return;
  const Port& first = inputs[modelInputs_.front()];
  for (const Axis axis : {Row, Col}) {
    for (const size_t i : modelInputs_)
      if (inputs[i].rate[axis] != first.rate[axis])
        throw Error(fmt::format("'{}' has {} x {} cells, but '{}' has {} x {}", first.name, first.rate[Row],
                                first.rate[Col], inputs[i].name, inputs[i].rate[Row], inputs[i].rate[Col]));
    for (Port& output : outputs)
      if (output.rate[axis] == kAll) output.rate[axis] = first.rate[axis];
  }
}

Signature BlockStar::types(std::span<const Type> offered) const {
  for (size_t i = 0; i < offered.size(); ++i)
    if (offered[i].isComplex() && !signature_.inputs[i].isComplex())
      throw Error(fmt::format("'{}' must be real, not {}", inputs[i].name, toText(offered[i])));
  return signature_;
}

std::unique_ptr<Kernel> BlockStar::eachFiring(std::function<void(const Firing&)> fire) const {
  return makeKernel([this, fire = std::move(fire)](const Call& call) {
    forEachIndex(call.firings, [&](const Index& at) {
      const Scratch::Scope scope(call.scratch);
      fire(Firing(*this, call, at));
    });
  });
}

}  // namespace mdsdf::fwi
