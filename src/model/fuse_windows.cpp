// Lets a star read overlapping blocks where they lie, in place of the copies that the star before it would make.

#include "model/fusion.hpp"
#include "star/fusible.hpp"

namespace mdsdf {
namespace {

class FusedWindow final : public FusedStar {
 public:
  FusedWindow(const Node& window, const Node& reader)
      : reader_(std::dynamic_pointer_cast<const WindowReader>(reader.star)),
        origin_(dynamic_cast<const WindowCopier&>(*window.star).origin()),
        instances_{window.instance, reader.instance} {}

  std::unique_ptr<Kernel> prepare(const Binding& binding) const override {
    return reader_->prepareForWindows(binding, inputs[0].rate, origin_);
  }

  void unfold(const Box& firings, const Visit& visit) const override {
    for (const int instance : instances_) visit(instance, firings);
  }

 private:
  std::shared_ptr<const WindowReader> reader_;
  Index origin_;
  std::array<int, 2> instances_;
};

}  // namespace

std::vector<Fusion> fuseWindows(const Model& model) {
  std::vector<Fusion> fusions;
  for (const Link& link : model.links) {
    const Node &window = model.nodes[model.writer(link)], &reader = model.nodes[link.to.star];
    if (!dynamic_cast<const WindowCopier*>(window.star.get()) ||
        !dynamic_cast<const WindowReader*>(reader.star.get()) || !isAligned(model, link) || !isSoleReader(model, link))
      continue;
    const auto star = std::make_shared<FusedWindow>(window, reader);
    Fusion& fusion = fusions.emplace_back(startFusion(model, {model.writer(link), link.to.star}, star));
    adoptInput(model, window.inputs[0], kUnit, fusion, *star);
    adoptOutput(model, link.to.star, kUnit, fusion, *star);
  }
  return fusions;
}

}  // namespace mdsdf
