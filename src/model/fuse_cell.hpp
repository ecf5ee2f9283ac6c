// One period of a feedback loop, a cell, written out token by token as code.
#pragma once

#include <algorithm>
#include <map>

#include "kernels/lanes/code.hpp"
#include "model/model.hpp"

namespace mdsdf {

/// Nodes that have formulas, and whose firings make up a whole number of cells.
struct Loop {
  std::map<int, Shape> firingsPerCell;  ///< By node.
  std::vector<int> innerLinks;          ///< Ascending. All other links are ports.
  Shape cells = kUnit;                  ///< In the whole run.

  bool isInner(int link) const { return std::ranges::binary_search(innerLinks, link); }
};

struct CellCode {
  /// An input or output of the code that is a token of a port's block.
  struct Token {
    int index;  ///< Among the code's inputs, or outputs.
    int owner;  ///< The link, or the node.
    Index at;
  };
  /// An input that is an output of the cell `offset` away; zero outside the run.
  struct Tap {
    int input, output;
    Index offset;
  };

  kernels::lanes::Code code;
  std::vector<Token> inputs, outputs;
  std::vector<Tap> taps;
  std::vector<std::pair<int, Index>> order;  ///< Nodes and their firings, each after those that it reads from.
  Box interior;                              ///< The cells that neither borders nor initial values reach.
};

/// None if the cell is too large, or has no order. Without `edges`, the code has the same ports but holds only in the
/// interior.
std::optional<CellCode> writeCell(const Model& model, const Loop& loop, bool edges);

}  // namespace mdsdf
