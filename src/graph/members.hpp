// The stars and galaxies that one graph file names, and the arcs and ports that it writes between them.
#pragma once

#include <map>
#include <unordered_map>

#include "graph/outline.hpp"
#include "graph/params.hpp"

namespace mdsdf {

enum class Side { Input, Output };

inline const char* sideName(Side side) { return side == Side::Input ? "input" : "output"; }

/// The error for a terminal whose port is not among `ports`, or is left out where there is not exactly one.
Error portError(std::string_view star, const Terminal& terminal, Side side, const std::vector<std::string>& ports);
Error secondArcError(std::string_view star, std::string_view port, const Location& second, const Location& first);
Diagnostic missingArcError(std::string_view star, std::string_view port, const Location& where);

struct GalaxyPort {
  std::vector<Terminal> terminals;  ///< One for an output.
  std::optional<Location> fedAt;
};
using GalaxyPorts = std::map<std::string, GalaxyPort>;

struct Member {
  std::string name;
  Location where;
  int star = Terminal::kUnknown;  ///< Its index in the outline; unknown for a galaxy, and after a fault.
  bool isGalaxy = false;
  GalaxyPorts inputs, outputs;
};

class Members {
 public:
  Members(const Params& params, Outline& outline, Budget& budget, Faults& faults)
      : params_(params), outline_(outline), budget_(budget), faults_(faults) {}

  void add(Member member);
  /// Adds the file's `arcs`, as written, to the outline.
  void addArcs(const Value& arcs);
  /// Reads the file's `inputs` or `outputs`, as written. Tells whether all were sound.
  bool mapPorts(const Value& written, Side side, GalaxyPorts& ports);
  /// Call it last: records the inputs of galaxies that nothing feeds.
  void checkGalaxyInputs();

 private:
  void addChain(const Value& chain);
  void addMapArc(Value arc);
  void addArc(const Value& from, const Value& to, bool fromIsMiddle, const std::shared_ptr<const Value>& options,
              const Location& where);
  /// The terminals that "star" or "star.port" stands for.
  std::vector<Terminal> resolve(const Value& end, Side side, bool ignorePort = false);
  std::pair<Member*, std::string> findMember(const Value& end);

  const Params& params_;
  Outline& outline_;
  Budget& budget_;
  Faults& faults_;
  std::vector<Member> members_;
  std::unordered_map<std::string, size_t> indices_;
};

}  // namespace mdsdf
