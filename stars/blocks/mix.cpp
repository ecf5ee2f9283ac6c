#include "blocks/blocks.hpp"
#include "kernels/convert.hpp"
#include "kernels/matmul.hpp"

namespace mdsdf {
namespace {

class Mix final : public Star {
 public:
  explicit Mix(const Settings& settings) : matrix_(settings["matrix"].matrix()), axis_(settings["axis"].axis()) {
    const Shape& shape = matrix_.shape();
    if (shape[Plane] > 1 || shape[Frame] > 1) settings["matrix"].fail("must have only rows and columns");
    inputs = {{"in", with(kUnit, axis_, shape[Col])}};
    outputs = {{"out", with(kUnit, axis_, shape[Row])}};
  }

  Signature types(std::span<const Type> offered) const override {
    const Type type = matrix_.type().isComplex() ? complexOf(offered[0]) : floatingOf(offered[0]);
    return {{type}, {type}};
  }

  std::unique_ptr<Kernel> prepare(const Binding& binding) const override {
    const Array matrix = kernels::converted(matrix_.view(), binding.types.inputs[0]);
    return axis_ == Col ? mixAlongRows(matrix) : mixRows(matrix);
  }

 private:
  /// The matrix times the rows that hold each block's tokens.
  std::unique_ptr<Kernel> mixRows(const Array& matrix) const {
    return makeKernel([this, matrix](const Call& call) {
      const auto rows = [&](const View& view, const Shape& rate, const Index& firing) {
        return View{view.address(firing * rate),
                    view.type,
                    {rate[axis_], view.shape[Col], 1, 1},
                    {view.stride[axis_], view.stride[Col]}};
      };
      forEachRow(call.firings.shape(), [&](const Index& firing) {
        kernels::multiplyMatrices(matrix.view(), rows(call.in[0], inputs[0].rate, firing),
                                  rows(call.out[0], outputs[0].rate, firing), call.scratch);
      });
    });
  }

  /// A row's blocks, one above another, times the matrix's transpose.
  std::unique_ptr<Kernel> mixAlongRows(const Array& matrix) const {
    const Array transpose(matrix.type(), {matrix.shape()[Col], matrix.shape()[Row], 1, 1});
    const Index stride = transpose.view().stride;
    copyBlocks(matrix.type(), kUnit, matrix.shape(), {matrix.view(), kUnit},
               {transpose.view().data, {}, {stride[Col], stride[Row]}});
    return makeKernel([this, transpose](const Call& call) {
      const auto stacked = [&](const View& view, const Shape& rate, const Index& at) {
        return denseView(view.address(at), view.type, {call.firings.shape()[Col], rate[Col], 1, 1});
      };
      forEachRow(call.firings.shape(), [&](const Index& at) {
        kernels::multiplyMatrices(stacked(call.in[0], inputs[0].rate, at), transpose.view(),
                                  stacked(call.out[0], outputs[0].rate, at), call.scratch);
      });
    });
  }

  Array matrix_;
  Axis axis_;
};

const Registration kMix{{
    .name = "Mix",
    .family = "Blocks",
    .summary = "Multiplies the tokens along one axis by a matrix: out[i] = sum_k matrix[i][k] in[k].",
    .ports = "along `axis`, `in` has a token for each of the matrix's columns, and `out` one for each of its rows",
    .settings = {{"matrix", SettingKind::Matrix, kRequired, "The weights: a row for each output."},
                 {"axis", SettingKind::Axis, "plane", "`plane` mixes colours, and `row` the channels of a sound."}},
    .example = "{type: Mix, matrix: [0.299, 0.587, 0.114]}",
    .details = "Integer and fixed-point tokens give float32; MatMul is exact for them.",
    .make = make<Mix>,
}};

}  // namespace
}  // namespace mdsdf
