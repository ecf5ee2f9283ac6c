#include "star/token_formula.hpp"

#include "kernels/lanes/pointwise.hpp"

namespace mdsdf {
namespace {

using expr::Token;
namespace lanes = kernels::lanes;

class PointwiseFiring final : public Firing {
 public:
  PointwiseFiring(lanes::Code& code, std::span<const Token> in, Diagnostic blame)
      : Firing(code, std::move(blame)), in_(in) {}

  Token input(int port, const Index&) override { return in_[port]; }
  lanes::Value position(Axis axis) override { return code().position(axis); }

 private:
  std::span<const Token> in_;
};

}  // namespace

std::vector<Token> loadAll(lanes::Code& code, std::span<const Type> types) {
  std::vector<Token> tokens;
  for (const Type type : types) tokens.push_back(Token::load(code, type));
  return tokens;
}

Token PointwiseStar::token(Firing& firing, const Index&) const {
  std::vector<Token> in;
  for (int port = 0; port < std::ssize(inputs); ++port) {
    in.push_back(firing.input(port, {}));
    firing.widenTo(in.back().type);
  }
  return compute(firing, in);
}

Token PointwiseStar::write(lanes::Code& code, std::span<const Token> in, Diagnostic blame) const {
  PointwiseFiring firing(code, in, std::move(blame));
  const Token result = token(firing, {});
  return firing.settle(result, result.type);
}

Signature PointwiseStar::types(std::span<const Type> offered) const {
  lanes::Code code;
  return {{offered.begin(), offered.end()}, {write(code, loadAll(code, offered), {}).type}};
}

std::unique_ptr<Kernel> PointwiseStar::prepare(const Binding& binding) const {
  lanes::Code code;
  const Token result = write(code, loadAll(code, binding.types.inputs), {});
  storeToken(code, result.parts, result.type);
  return pointwiseKernel(code, outputs[0].rate);
}

std::unique_ptr<Kernel> pointwiseKernel(const lanes::Code& code, const Shape& rate) {
  return makeKernel([pointwise = lanes::Pointwise(code), rate](const Call& call) {
    const Index origin = call.firings.lo * rate;
    pointwise.run(call.in, call.out[0], &origin, call.scratch);
  });
}

}  // namespace mdsdf
