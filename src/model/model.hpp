// A graph with everything settled: rates, repetitions, types, lengths, and which arcs share a buffer.
#pragma once

#include "graph/graph.hpp"

namespace mdsdf {

enum class Buffering { Shared, Fifo };

/// A star that fires.
struct Node {
  std::string name;
  Location where;
  std::shared_ptr<const Star> star;
  int instance = 0;  ///< Its index in `Graph::stars`.
  int part = 0;
  Shape repetitions = kUnit;  ///< Firings in one iteration.
  Shape firings = kUnit;      ///< Firings in the whole run.
  Signature types;
  bool repeatsFile = false;
  std::optional<double> sampleRate;
  std::vector<int> inputs;                ///< The link into each input.
  std::vector<std::vector<int>> outputs;  ///< The channels of each output; none if it is not read.
  std::vector<int> fused;                 ///< Instances that fire within this node.
};

/// Tokens that wait between an output and its readers: one buffer.
struct Channel {
  Endpoint from;  ///< A node and its output.
  Type type;
  int64_t tokenBytes = 0;
  Shape rate = kUnit;    ///< The writer's.
  Shape extent = kUnit;  ///< The writer's space over the whole run.
  std::optional<int64_t> capacity;
  std::vector<int> links;
};

/// One arc on the way from a channel to a reader.
struct Hop {
  int arc = 0;  ///< Its index in `Graph::arcs`.
  Index delay{};
  Array initial;  ///< Empty for zeros.
  /// Before the delay, each token stands for this many frames: a repeat that copies nothing.
  int64_t hold = 1;
};

/// An input's way to its channel: one arc, or several through stars that only pass tokens on.
struct Link {
  int channel = 0;
  Endpoint to;            ///< A node and its input.
  std::vector<Hop> hops;  ///< From the writer to the reader.
  Shape extent = kUnit;   ///< The reader's space over the whole run.
  Location where;

  int64_t hold(Axis axis) const;
  /// All hops' delays together, in the reader's tokens.
  Index delay() const;
};

/// Stars that arcs connect. Each part is solved, and lasts, on its own.
struct Part {
  std::vector<int> nodes;
  int64_t iterations = 1;
};

struct Model {
  std::shared_ptr<const Graph> graph;
  Axis time = Col;
  std::vector<Shape> repetitions;  ///< Of each of the graph's stars, also of those that have no node.
  std::vector<Node> nodes;         ///< In file order.
  std::vector<Channel> channels;   ///< In the file order of their first arcs.
  std::vector<Link> links;         ///< In the file order of their last arcs.
  std::vector<Part> parts;
  int64_t paddedTokens = 0;  ///< Zeros that fill last blocks and shorter inputs.

  int writer(const Link& link) const { return channels[link.channel].from.star; }
  const Port& input(const Link& link) const { return nodes[link.to.star].star->inputs[link.to.port]; }
};

/// Settles the rates of `graph`'s stars, in place, and checks that they balance. Call it once for a graph.
std::shared_ptr<const Graph> settleRates(Graph graph);

struct ModelOptions {
  Buffering buffering = Buffering::Shared;
  std::optional<int64_t> iterations;  ///< Overrides the graph's.
  /// Where not empty, it replaces `buffering`: for each arc, whether the output that it leaves is shared.
  /// A Fork vanishes if the arc into it is shared.
  std::vector<bool> sharedArcs;
  bool holdsFrames = true;  ///< Whether a star that only repeats frames may vanish.
};

/// `graph` comes from `settleRates`.
Model buildModel(std::shared_ptr<const Graph> graph, const ModelOptions& options = {});

}  // namespace mdsdf
