#include "kernels/strided.hpp"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <algorithm>
#include <cstring>
#include <random>

namespace mdsdf::kernels {
namespace {

void naiveCopy(const std::byte* from, std::byte* to, int64_t bytes, std::vector<CopyLoop> loops) {
  if (loops.empty()) {
    std::memcpy(to, from, bytes);
    return;
  }
  const CopyLoop loop = loops.back();
  loops.pop_back();
  for (int64_t i = 0; i < loop.count; ++i) naiveCopy(from + i * loop.from, to + i * loop.to, bytes, loops);
}

void checkRandomNest(std::mt19937& random) {
  const auto pick = [&](std::initializer_list<int64_t> options) { return options.begin()[random() % options.size()]; };
  const int64_t bytes = pick({1, 2, 4, 4, 8, 16});
  std::vector<CopyLoop> loops(1 + random() % 3);
  int64_t toBytes = bytes, fromBytes = bytes, start = 0;
  for (CopyLoop& loop : loops) {
    loop.count = toBytes > 200 * bytes ? 2 : pick({1, 2, 3, 4, 5, 8, 16, 37, 70});
    loop.to = toBytes + bytes * pick({0, 0, 0, 0, 1});
    toBytes = loop.to * loop.count;
  }
  std::shuffle(loops.begin(), loops.end(), random);
  for (CopyLoop& loop : loops) {
    loop.from = pick({fromBytes, fromBytes, fromBytes, -fromBytes, 2 * fromBytes, bytes, 0});
    fromBytes += std::abs(loop.from) * (loop.count - 1);
    start -= std::min<int64_t>(loop.from, 0) * (loop.count - 1);
  }
  std::vector<std::byte> from(fromBytes), found(toBytes + 64), wanted(found);
  std::generate(from.begin(), from.end(), [&] { return static_cast<std::byte>(random()); });
  CopyNest nest(bytes);
  for (const CopyLoop& loop : loops) nest.add(loop);
  nest.copy(from.data() + start, found.data());
  naiveCopy(from.data() + start, wanted.data(), bytes, loops);
  ASSERT_EQ(std::memcmp(found.data(), wanted.data(), found.size()), 0);
}

TEST(CopyNest, MatchesPlainLoopsOnEveryInstructionSet) {
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    std::mt19937 random(1);
    for (int i = 0; i < 1500; ++i) ASSERT_NO_FATAL_FAILURE(checkRandomNest(random)) << hwy::TargetName(target) << i;
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace
}  // namespace mdsdf::kernels
