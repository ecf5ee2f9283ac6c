// The list of arcs, one to a line. The graph has those of these stars that the arcs mention.
#include <string>

#include "exercise.hpp"
#include "harness.hpp"

namespace {

constexpr std::pair<const char*, const char*> kStars[] = {
    {"A", "{type: Actor}"},
    {"B", "{type: Actor}"},
    {"C", "{type: Actor}"},
    {"D.E", "{type: Actor}"},
    {"Gen", "{type: Generate, out: [2, 6], expr: row + col}"},
    {"Sum", "{type: Add}"},
    {"Less", "{type: Subtract}"},
    {"Fork", "{type: Fork}"},
    {"Half", "{type: Gain, gain: 0.5}"},
    {"Taps", "{type: FIR, taps: [[1, 2, 1], [0, 1, 0]], border: mirror}"},
    {"Up", "{type: Repeat, out: [1, 3]}"},
    {"Thin", "{type: Downsample, in: [1, 3]}"},
    {"Nest", "{type: galaxy.yaml}"},
    {"Write", "{type: WriteArray, path: y.npy}"},
};

}  // namespace

void mdsdf::fuzz::tryInput(std::string_view input) {
  std::string graph = "iterations: 2\nparams: {n: 2, shift: [1, 1]}\nstars:\n  one: {type: Const, value: 1}\n";
  for (const auto& [name, settings] : kStars)
    if (input.contains(name)) graph.append("  ").append(name).append(": ").append(settings) += '\n';
  graph += "arcs:\n- ";
  for (const char c : input) graph += c == '\n' ? "\n- " : std::string(1, c);
  exerciseGraph(graph);
}
