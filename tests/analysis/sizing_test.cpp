// The search against brute force on more graphs, and larger ones, than a naive simulation has time for. The period of
// each set of capacities comes from the solver, which test_analyze.py holds to that simulation.
#include "analysis/sizing.hpp"

#include <gtest/gtest.h>

#include <numeric>
#include <random>

#include "analysis/cover.hpp"
#include "graph/load.hpp"
#include "support/workspace.hpp"

namespace mdsdf::analysis {
namespace {

int between(std::mt19937& random, int least, int most) {
  return least + static_cast<int>(random() % (most - least + 1));
}

/// Calls `visit` with each way to add `spare` tokens to `capacities`.
void distribute(Capacities& capacities, size_t from, int64_t spare, const std::function<void()>& visit) {
  for (int64_t added = from + 1 == capacities.size() ? spare : 0; added <= spare; ++added) {
    capacities[from] += added;
    if (from + 1 == capacities.size())
      visit();
    else
      distribute(capacities, from + 1, spare - added, visit);
    capacities[from] -= added;
  }
}

std::string randomGraph(std::mt19937& random) {
  std::vector<int> repetitions(between(random, 3, 4));
  std::string text = "stars:\n";
  for (size_t star = 0; star < repetitions.size(); ++star) {
    repetitions[star] = between(random, 1, 4);
    text += fmt::format("  s{}: {{type: Actor, time: {}, reentrant: {}}}\n", star, between(random, 0, 20),
                        star > 0 && random() % 2 == 0);
  }
  text += "arcs:\n";
  const int stars = static_cast<int>(repetitions.size());
  for (int arc = 1; arc <= 4; ++arc) {
    const int to = arc < stars ? arc : between(random, 0, stars - 1);
    const int from = between(random, 0, std::min(arc, stars) - 1);
    const int tokens = std::lcm(repetitions[from], repetitions[to]);
    text += fmt::format("  - {{from: s{}, to: s{}, produce: {}, consume: {}, delay: {}, before: {}}}\n", from, to,
                        tokens / repetitions[from], tokens / repetitions[to],
                        (from >= to ? tokens : 0) + between(random, 0, 2), between(random, 0, 1));
  }
  return text;
}

/// Compares the points with up to `mostSpare` tokens beyond the least, and returns how many there are.
size_t checkFront(const std::string& text, int64_t mostSpare) {
  const test::Workspace workspace;
  const auto graph = settleRates(loadGraph(workspace.write("graph.yaml", text)));
  const Network network = buildNetwork(timedModel(graph, Buffering::Shared), kMaxFirings);
  PeriodSolver solver(network);
  const Cycle unlimited = solver.criticalCycle(Capacities(network.least.size(), kUnlimited));
  if (unlimited.period.ticks == 0) return 0;

  Capacities capacities = network.least;
  const int64_t least = std::reduce(capacities.begin(), capacities.end());
  std::vector<std::pair<int64_t, double>> wanted, found;
  Period best = kDeadlock;
  for (int64_t spare = 0; spare <= mostSpare && best > unlimited.period; ++spare) {
    const Period before = best;
    distribute(capacities, 0, spare, [&] { best = std::min(best, solver.criticalCycle(capacities).period); });
    if (best < before) wanted.emplace_back(least + spare, best.value());
  }
  Patience patience;
  testing::internal::CaptureStderr();
  const Sizings front = tradeoff(network, unlimited, patience);
  EXPECT_GE(std::ranges::count(testing::internal::GetCapturedStderr(), '\n'), front.points.size());
  for (const Sizing& point : front.points)
    if (point.tokens <= least + mostSpare) found.emplace_back(point.tokens, point.period.value());
  EXPECT_EQ(found, wanted) << text;
  return wanted.size();
}

TEST(Tradeoff, EqualsBruteForce) {
  std::mt19937 random(1);
  size_t points = 0;
  for (int trial = 0; trial < 100; ++trial) points += checkFront(randomGraph(random), 12);
  EXPECT_GT(points, 400);
}

// Many ways to spend tokens are nearly as good as each other, so demands pile up and get sharpened.
TEST(Tradeoff, EqualsBruteForceWhereBuffersTradeFinely) {
  std::mt19937 random(3);
  for (int trial = 0; trial < 5; ++trial) {
    const std::string text = fmt::format(
        "stars: {{a: {{type: Actor, time: 200}}, b: {{type: Actor, time: {}, reentrant: true}},\n"
        "  c: {{type: Actor, time: {}, reentrant: true}}, d: {{type: Actor, time: {}, reentrant: true}},\n"
        "  e: {{type: Actor, time: 300}}}}\n"
        "arcs: [{{from: a, to: b, produce: 24}}, b -> c -> d, {{from: d, to: e, consume: 24}}]",
        10 + 7 * trial, 40 - 5 * trial, between(random, 10, 40));
    EXPECT_GT(checkFront(text, 22), 10);
  }
}

TEST(Cover, EqualsBruteForce) {
  constexpr int kBuffers = 6;
  std::mt19937 random(2);
  const Patience patience;
  for (int trial = 0; trial < 40; ++trial) {
    Cover cover(Capacities(kBuffers), patience);
    std::vector<std::vector<Size>> demands;
    const auto meetsAll = [&](const Capacities& capacities) {
      return std::ranges::all_of(demands, [&](const std::vector<Size>& sizes) {
        return std::ranges::any_of(sizes, [&](const Size& size) { return capacities[size.buffer] >= size.tokens; });
      });
    };
    while (demands.size() < 20) {
      std::vector<Size> sizes;
      for (int buffer = 0; buffer < kBuffers; ++buffer)
        if (random() % 5 < 2) sizes.push_back({buffer, between(random, 1, 3)});
      if (sizes.size() < (demands.size() == 10 ? 1 : 2)) continue;
      cover.demand(demands.emplace_back(sizes));
      const Capacities cheapest = cover.cheapest().value_or(Capacities(kBuffers));
      ASSERT_TRUE(meetsAll(cheapest));
      Capacities fewer(kBuffers);
      distribute(fewer, 0, std::reduce(cheapest.begin(), cheapest.end()) - 1, [&] { ASSERT_FALSE(meetsAll(fewer)); });
    }
  }
}

}  // namespace
}  // namespace mdsdf::analysis
