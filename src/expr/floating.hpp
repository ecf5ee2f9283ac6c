// Real and complex functions, as steps on the parts of numbers.
#pragma once

#include "expr/formula.hpp"
#include "kernels/lanes/tokens.hpp"

namespace mdsdf::expr {

namespace lanes = kernels::lanes;

/// The primitive that computes `op` on real lanes, where one does.
lanes::Primitive primitiveFor(Op op);

/// `op` is a function or an arithmetic operator. All parts lie in floating lanes of one type.
lanes::Parts applyFloating(lanes::Code& code, Op op, lanes::Parts a, lanes::Parts b);

}  // namespace mdsdf::expr
