// Whole graph files, in YAML or SDF3's XML.
#include "exercise.hpp"
#include "harness.hpp"

void mdsdf::fuzz::tryInput(std::string_view input) { exerciseGraph(input); }
