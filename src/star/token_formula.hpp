// Stars that can state each output token as arithmetic, so that they may be fused with others.
#pragma once

#include "expr/arithmetic.hpp"
#include "star/star.hpp"

namespace mdsdf {

/// One firing, as a formula sees it.
class Firing : public expr::Arithmetic {
 public:
  using Arithmetic::Arithmetic;
  virtual ~Firing() = default;

  /// The token at `at` of an input's block or its margins, in the signature's type.
  virtual expr::Token input(int port, const Index& at) = 0;
  /// The absolute position of the token that is being written.
  virtual expr::lanes::Value position(Axis axis) = 0;
};

/// A mix-in for a Star that has one output and no state.
class TokenFormula {
 public:
  virtual ~TokenFormula() = default;

  /// False where the star's settings leave it without a formula.
  virtual bool hasFormula() const { return true; }
  /// The token at `at` of the output's block. The caller rounds it to the output's type.
  virtual expr::Token token(Firing& firing, const Index& at) const = 0;
};

/// A star whose formula is all that it needs: its types and kernel follow. Each output token depends only on its
/// position, and on the input tokens there.
class PointwiseStar : public Star, public TokenFormula {
 public:
  Signature types(std::span<const Type> offered) const override;
  std::unique_ptr<Kernel> prepare(const Binding& binding) const override;
  expr::Token token(Firing& firing, const Index& at) const final;

  /// Writes this star's arithmetic into `code`, and returns its settled result.
  expr::Token write(expr::lanes::Code& code, std::span<const expr::Token> in, Diagnostic blame) const;

 protected:
  virtual expr::Token compute(Firing& firing, std::span<const expr::Token> in) const = 0;
};

/// A new input of `code` for each type.
std::vector<expr::Token> loadAll(expr::lanes::Code& code, std::span<const Type> types);

/// A kernel that runs `code`, which has one output, at each of that output's positions.
std::unique_ptr<Kernel> pointwiseKernel(const expr::lanes::Code& code, const Shape& rate);

}  // namespace mdsdf
