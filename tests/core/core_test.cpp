#include <gmock/gmock.h>

#include <latch>

#include "core/border.hpp"
#include "core/diagnostic.hpp"
#include "core/digraph.hpp"
#include "core/parallel.hpp"
#include "core/type.hpp"
#include "support/workspace.hpp"

namespace mdsdf {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(Index, DivisionRoundsOneWayOnBothSidesOfZero) {
  EXPECT_EQ(floorDiv(-7, 2), -4);
  EXPECT_EQ(ceilDiv(-7, 2), -3);
  EXPECT_EQ(ceilDiv(7, 2), 4);
  EXPECT_EQ(floorMod(-7, 3), 2);
}

TEST(Index, ProductsStopPastTheLargestCount) {
  EXPECT_EQ(cappedProduct(int64_t{1} << 31, int64_t{1} << 31), kMaxCount);
  EXPECT_GT(cappedVolume({1 << 20, 1 << 20, 1 << 20, 1 << 20}), kMaxCount);
}

// The patterns are those that scipy.ndimage documents for "a b c d".
TEST(Border, ExtendsAsSciPyDoes) {
  const auto extended = [](Border border) {
    std::string text;
    for (int64_t position = -8; position < 12; ++position)
      text += "abcd0"[applyBorder(border, position, 4).value_or(4)];
    return text;
  };
  EXPECT_EQ(extended(Border::Zero), "00000000abcd00000000");
  EXPECT_EQ(extended(Border::Nearest), "aaaaaaaaabcddddddddd");
  EXPECT_EQ(extended(Border::Reflect), "abcddcbaabcddcbaabcd");
  EXPECT_EQ(extended(Border::Mirror), "cbabcdcbabcdcbabcdcb");
  EXPECT_EQ(extended(Border::Wrap), "abcdabcdabcdabcdabcd");
}

TEST(Type, MixedInputsTakeTheWidestKindAndPrecision) {
  EXPECT_EQ(promote(kUInt8, kInt8), kInt16);
  EXPECT_EQ(promote(kInt32, kFloat32), kFloat32);
  EXPECT_EQ(promote(kFloat64, kComplex64), kComplex128);
  EXPECT_EQ(promote(fixedType(2, 14), kUInt8), fixedType(9, 14));
}

TEST(Type, NamesParse) {
  EXPECT_EQ(parseType("fixed2.14"), fixedType(2, 14));
  EXPECT_EQ(parseType("complex128"), kComplex128);
  for (const char* name : {"fixed", "fixed0.8", "fixed33.32", "fixed1.-1", "int64"}) EXPECT_FALSE(parseType(name));
}

TEST(Diagnostic, ShowsTheLineWithACaret) {
  const auto source = std::make_shared<const SourceText>(SourceText{"a.yaml", "one\r\ntwo three\r\n"});
  EXPECT_EQ(render({{source, 2, 5}, "bad", {"hint: better"}}, "error"),
            "a.yaml:2:5: error: bad\n    2 | two three\n      |     ^\n  hint: better");
}

TEST(Diagnostic, SuggestsTheNearestName) {
  EXPECT_THAT(suggestName("boarder", {"taps", "border"}), ElementsAre("hint: did you mean 'border'?"));
  EXPECT_THAT(suggestName("x", {"taps", "border"}), ElementsAre("hint: the choices are taps, border"));
}

TEST(Digraph, ComponentsComeInTopologicalOrder) {
  EXPECT_THAT(strongComponents({{}, {2}, {1, 0}, {1}}), ElementsAre(ElementsAre(3), ElementsAre(1, 2), ElementsAre(0)));
}

TEST(Digraph, ALongChainNeedsNoDeepStack) {
  Digraph chain(300'000);
  for (size_t i = 0; i + 1 < chain.size(); ++i) chain[i] = {static_cast<int>(i + 1)};
  EXPECT_EQ(strongComponents(chain).size(), chain.size());
}

TEST(Parallel, RunsEachPieceOnce) {
  std::vector<int> runs(1000);
  withThreads(3, [&] { parallelFor(1000, [&](int64_t piece) { ++runs[piece]; }); });
  EXPECT_THAT(runs, Each(1));
}

TEST(Parallel, GivesEachThreadItsOwnNumberInEveryLoop) {
  constexpr int kThreads = 4;
  withThreads(kThreads, [&] {
    for (int loop = 0; loop < 50; ++loop) {
      // No piece ends before all have started, so each needs a thread.
      std::latch started(kThreads);
      std::vector<int> numbers(kThreads);
      parallelFor(kThreads, [&](int64_t piece) {
        numbers[piece] = threadNumber();
        started.arrive_and_wait();
      });
      EXPECT_THAT(numbers, testing::UnorderedElementsAre(0, 1, 2, 3));
    }
  });
}

TEST(Parallel, ReportsTheFirstPieceThatFails) {
  const auto failFrom7 = [](int64_t piece) {
    if (piece >= 7) throw Error("piece " + std::to_string(piece));
  };
  EXPECT_THAT(test::errorOf([&] { withThreads(3, [&] { parallelFor(50, failFrom7); }); }), HasSubstr("piece 7"));
}

TEST(Scratch, ReusesWhatAScopeGivesBack) {
  Scratch scratch;
  const auto takeOnce = [&] {
    const Scratch::Scope scope(scratch);
    return scratch.take<float>(1000);
  };
  const float* first = takeOnce();
  EXPECT_EQ(takeOnce(), first);
  EXPECT_EQ(scratch.bytes(), 4000);
}

}  // namespace
}  // namespace mdsdf
