// Makes an outline's stars from their settings.
#pragma once

#include <map>
#include <unordered_map>

#include "graph/graph.hpp"
#include "graph/outline.hpp"

namespace mdsdf {

/// A map of the settings that have a default.
Value defaultSettings(const StarType& type);

class StarMaker final : public SettingScope {
 public:
  StarMaker(const Outline& outline, Graph& graph, Faults& faults);

  /// Takes `star` for the source `name`, instead of making that.
  void substitute(std::string_view name, const std::shared_ptr<Star>& star);
  /// Fills `graph.stars`. A star at fault is left null.
  void makeAll();

  Shape fileExtent(std::string_view star, const Location& where) override;
  void noteInput(const std::filesystem::path& path) override { graph_.inputFiles.push_back(path); }

 private:
  void makeOnce(size_t index);
  std::shared_ptr<Star> construct(const Outline::StarEntry& entry, const Value& settings);
  size_t findStar(std::string_view name, const Location& where) const;
  const Value& defaultsOf(const StarType& type);

  const Outline& outline_;
  Graph& graph_;
  Faults& faults_;
  std::vector<bool> tried_;
  std::unordered_map<std::string_view, size_t> indices_;
  std::map<size_t, std::shared_ptr<Star>> measured_;  ///< Sources that were made for their extents.
  std::map<const StarType*, Value> defaults_;
};

}  // namespace mdsdf
