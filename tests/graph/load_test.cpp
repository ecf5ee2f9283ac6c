// What sound graph files load as. test_diagnostics.py has the errors.
#include "graph/load.hpp"

#include <gmock/gmock.h>

#include "star/registry.hpp"
#include "support/workspace.hpp"

namespace mdsdf {
namespace {

using ::testing::ElementsAre;
using Path = std::filesystem::path;

/// Keeps a setting of each kind. With `extent`, it poses as a file source.
struct Probe final : Star {
  explicit Probe(const Settings& settings)
      : number(settings["number"].complex()),
        count(settings["count"].integer()),
        flag(settings["flag"].flag()),
        choice(settings["choice"].choice()),
        text(settings["text"].text()),
        expression(settings["expr"].expression()),
        offset(settings["offset"].offset()),
        axis(settings["axis"].axis()),
        type(settings["dtype"].type()),
        matrix(settings["matrix"].matrix()),
        output(settings["save"].outputPath()) {
    if (settings.has("path")) input = settings["path"].inputPath();
    if (settings["fed"].flag()) inputs = {settings.input("in")};
    outputs = {{"out", settings["out"].shape()}};
    if (!settings.has("extent")) return;
    const Shape extent = settings["extent"].shape();
    file = FileSource{.extent = extent, .isPicture = extent[Row] > 1};
  }
  std::unique_ptr<Kernel> prepare(const Binding&) const override { return nullptr; }

  Complex128 number;
  int64_t count;
  bool flag;
  size_t choice;
  std::string text, expression;
  Index offset;
  Axis axis;
  Type type;
  Array matrix;
  Path input;
  io::OutputPath output;
};

const Registration kProbe{{
    .name = "Probe",
    .settings = {{"number", SettingKind::Number, "0"},
                 {"count", SettingKind::Integer, "7"},
                 {"flag", SettingKind::Flag, "false"},
                 {"choice", SettingKind::Choice, "first", "", {"first", "second"}},
                 {"text", SettingKind::Text, "none"},
                 {"expr", SettingKind::Expression, "x"},
                 {"offset", SettingKind::Offset, "0"},
                 {"axis", SettingKind::Axis, "row"},
                 {"dtype", SettingKind::Type, "float32"},
                 {"matrix", SettingKind::Matrix, "1"},
                 {"path", SettingKind::InputPath, kOptional},
                 {"save", SettingKind::OutputPath, "y.npy"},
                 {"fed", SettingKind::Flag, "false"},
                 {"in", SettingKind::Rate, kOptional},
                 {"out", SettingKind::Shape, "[1, 1]"},
                 {"extent", SettingKind::Shape, kOptional}},
    .make = make<Probe>,
}};

class Load : public ::testing::Test {
 protected:
  void load(const std::string& text, const std::vector<std::string>& overrides = {}) {
    graph = loadGraph(space.write("graph.yaml", text), overrides);
  }
  /// Loads one star, `p`.
  const Probe& probe(const std::string& settings, const std::string& params = "",
                     const std::vector<std::string>& overrides = {}) {
    load("params: {" + params + "}\nstars: {p: {type: Probe, " + settings + "}}", overrides);
    return star("p");
  }
  template <typename S = Probe>
  const S& star(const std::string& name) const {
    for (const Graph::Instance& instance : graph.stars)
      if (instance.name == name) return dynamic_cast<const S&>(*instance.star);
    throw std::out_of_range(name);
  }
  std::vector<std::string> arcs() const {
    std::vector<std::string> texts;
    for (const Graph::Arc& arc : graph.arcs) {
      const Graph::Instance &from = graph.stars[arc.from.star], &to = graph.stars[arc.to.star];
      texts.push_back(from.name + "." + from.star->outputs[arc.from.port].name + " " + to.name + "." +
                      to.star->inputs[arc.to.port].name);
    }
    return texts;
  }

  test::Workspace space;
  Graph graph;
};

TEST_F(Load, WordsComeInAnyLetterCase) {
  load("time: FRAME\nstars: {p: {type: probe, flag: Yes, choice: SECOND, axis: Plane, dtype: Fixed2.14}}");
  const Probe& p = star("p");
  EXPECT_EQ(graph.time, Frame);
  EXPECT_EQ(graph.stars[0].type, "Probe");
  EXPECT_TRUE(p.flag);
  EXPECT_EQ(p.choice, 1);
  EXPECT_EQ(p.axis, Plane);
  EXPECT_EQ(p.type, fixedType(2, 14));
}

TEST_F(Load, ShapesAndOffsetsArePadded) {
  EXPECT_EQ(probe("out: 8").outputs[0].rate, (Shape{1, 8, 1, 1}));
  EXPECT_EQ(probe("out: [8]").outputs[0].rate, (Shape{8, 1, 1, 1}));
  EXPECT_EQ(probe("offset: -3").offset, (Index{0, -3, 0, 0}));
  EXPECT_EQ(probe("offset: [1, 2 - 4, 3]").offset, (Index{1, -2, 3, 0}));
}

TEST_F(Load, RatesMayBeAll) {
  const auto input = [&](const std::string& setting) {
    load("stars: {a: {type: Probe}, b: {type: Probe, fed: true, " + setting + "}}\narcs: [a -> b]");
    return star("b").inputs[0];
  };
  EXPECT_EQ(input("in: all").rate, (Shape{kAll, kAll, 1, 1}));
  EXPECT_EQ(input("in: [2, ALL, all]").rate, (Shape{2, kAll, kAll, 1}));
  EXPECT_FALSE(input("in: all").allByDefault);
  EXPECT_TRUE(input("").allByDefault);
}

TEST_F(Load, WholeNumbersAreExact) {
  EXPECT_EQ(probe("count: 4611686018427387903").count, kMaxCount - 1);
  EXPECT_EQ(probe("count: 0.1 * 3 * 10").count, 3);
  EXPECT_EQ(probe("count: 1e3").count, 1000);
}

TEST_F(Load, ListsTakeTheAxesOfArrays) {
  EXPECT_EQ(probe("matrix: 5").matrix.shape(), kUnit);
  EXPECT_EQ(probe("matrix: [1, 2, 3]").matrix.shape(), (Shape{1, 3, 1, 1}));
  EXPECT_EQ(probe("matrix: [[1], [2]]").matrix.shape(), (Shape{2, 1, 1, 1}));
  const Array three = probe("matrix: [[[1, 2, 3], [4, 5, 6]]]").matrix;
  EXPECT_EQ(three.shape(), (Shape{1, 2, 3, 1}));
  EXPECT_EQ(valueAt(three.view(), {0, 1, 0, 0}), 4.0);
  const Array four = probe("matrix: [[[[1], [2], [3]]], [[[4], [5], [6 * j]]]]").matrix;
  EXPECT_EQ(four.shape(), (Shape{1, 3, 1, 2}));
  EXPECT_EQ(four.type(), kComplex128);
  EXPECT_EQ(valueAt(four.view(), {0, 2, 0, 1}), Complex128(0, 6));
}

TEST_F(Load, AMatrixIsAPathUnlessItIsArithmetic) {
  EXPECT_EQ(valueAt(probe("matrix: 1/4").matrix.view(), {}), 0.25);
  const Path table = space.write("my taps 2.csv", "1,2\n3,4\n");
  EXPECT_EQ(valueAt(probe("matrix: my taps 2.csv").matrix.view(), {1, 0, 0, 0}), 3.0);
  EXPECT_THAT(graph.inputFiles, ElementsAre(space.folder() / "graph.yaml", table));
}

TEST_F(Load, ParamsEnterArithmeticInParenthesesAndTextAsTheyAre) {
  const Probe& p = probe("number: 2 * $m, expr: x ^ $n, text: '$(n)th $$n $5'", "n: 1 + 2, m: $n * 10");
  EXPECT_EQ(p.number, 60.0);
  EXPECT_EQ(p.expression, "x ^ (1 + 2)");
  EXPECT_EQ(p.text, "1 + 2th $n $5");
  EXPECT_EQ(probe("number: -$n ^ 2", "n: -3").number, -9.0);
  EXPECT_EQ(probe("number: 5 * $on, flag: $on", "on: True").number, 5.0);
  EXPECT_TRUE(probe("flag: $n > 2", "n: 3").flag);
}

TEST_F(Load, AParamMayBeAListOrARow) {
  EXPECT_EQ(probe("out: $size", "n: 4, size: [$n, 2 * $n]").outputs[0].rate, (Shape{4, 8, 1, 1}));
  EXPECT_EQ(probe("matrix: [$row, $row]", "row: [1, 2, 3]").matrix.shape(), (Shape{2, 3, 1, 1}));
  EXPECT_EQ(probe("out: [1, $m]", "n: 4, m: $n -1").outputs[0].rate, (Shape{1, 3, 1, 1}));
}

TEST_F(Load, AnEmptyParamLeavesASettingOut) {
  EXPECT_EQ(probe("count: $n", "n: ''").count, 7);
  EXPECT_EQ(probe("count: 1", "", {"p.count="}).count, 7);
}

TEST_F(Load, OverridesReachParamsAndSettings) {
  EXPECT_EQ(probe("count: $m", "n: 1, m: $n + 1", {"n=5", "n=6"}).count, 7);
  EXPECT_EQ(probe("count: $n", "n: ", {"n=5"}).count, 5);
  EXPECT_EQ(probe("count: $m", "n: 4, m: 1", {"m=$n * 2"}).count, 8);
  EXPECT_EQ(probe("out: 1", "n: 4", {"p.out=[2, $n]"}).outputs[0].rate, (Shape{2, 4, 1, 1}));
  EXPECT_EQ(probe("", "", {"p.text=!a: b #c=d"}).text, "!a: b #c=d");
  EXPECT_EQ(probe("", "", {"p.text='[a]'"}).text, "[a]");
}

TEST_F(Load, InputPathsStartFromWhoeverSpellsThem) {
  space.write("lib/read.yaml", "params: {file: own.npy}\nstars: {p: {type: Probe, path: $file}}");
  load("stars: {a: {type: lib/read.yaml}, b: {type: lib/read.yaml, file: b.npy}, c: {type: lib/read.yaml}}",
       {"c.file=c.npy"});
  EXPECT_EQ(star("a/p").input, space.folder() / "lib/own.npy");
  EXPECT_EQ(star("b/p").input, space.folder() / "b.npy");
  EXPECT_EQ(star("c/p").input, "c.npy");
  EXPECT_EQ(probe("path: $dir/a.npy", "dir: x", {"dir=here"}).input, "here/a.npy");
  EXPECT_EQ(probe("path: $(stem).npy", "stem: x", {"stem=y"}).input, space.folder() / "y.npy");
}

TEST_F(Load, OnlyStarsThatUseFilesCountAsIo) {
  probe("");
  EXPECT_EQ(graph.ioSeconds, 0);
  space.write("x.csv", "1,2\n");
  load("stars: {x: {type: ReadArray, path: x.csv}}");
  EXPECT_GT(graph.ioSeconds, 0);
}

TEST_F(Load, OnlyTheCommandLineLetsAnOutputLeaveTheFolder) {
  const auto mayLeave = [&](const std::string& path, const std::string& override) {
    return probe("save: " + path, "a: x, b: $a, n: 1", {override}).output.mayLeaveFolder;
  };
  EXPECT_TRUE(mayLeave("$b", "a=/tmp/y.npy"));
  EXPECT_TRUE(mayLeave("y.npy", "p.save=/tmp/y.npy"));
  EXPECT_TRUE(mayLeave("$a/y.npy", "a=/tmp"));
  EXPECT_FALSE(mayLeave("$a", "n=2"));
  EXPECT_FALSE(mayLeave("/tmp/$n", "n=2"));
  EXPECT_FALSE(mayLeave("$a/../../y.npy", "a=out"));
  EXPECT_FALSE(mayLeave("$(a)./y.npy", "a=./."));
  EXPECT_FALSE(mayLeave("$a/etc/y.npy", "a="));
}

TEST_F(Load, ExtentsMayBeUsedBeforeTheirSourceAndByIt) {
  load(R"(
params: {half: cols(photo) / 2, source: photo}
iterations: planes(photo)
stars:
  p: {type: Probe, out: [rows( photo ), $half], count: rows($source), expr: arrows(x) + rows(photo)}
  photo: {type: Probe, extent: [6, 8, 3], out: [1, cols(photo)]})");
  EXPECT_EQ(star("p").outputs[0].rate, (Shape{6, 4, 1, 1}));
  EXPECT_EQ(star("p").count, 6);
  EXPECT_EQ(star("p").expression, "arrows(x) + (6)");
  EXPECT_EQ(star("photo").outputs[0].rate, (Shape{1, 8, 1, 1}));
  EXPECT_EQ(graph.iterations, 3);
}

TEST_F(Load, AnExtentNamesAStarOfTheFileThatSpellsIt) {
  space.write("g.yaml", R"(
params: {n: , source: }
stars:
  x: {type: Probe, extent: [2, 2]}
  p: {type: Probe, out: [$n, rows(x), rows($source)]})");
  load(
      "stars: {x: {type: Probe, extent: [9, 9]}, y: {type: Probe, extent: [5, 5]}, "
      "g: {type: g.yaml, n: rows(x), source: y}}");
  EXPECT_EQ(star("g/p").outputs[0].rate, (Shape{9, 2, 5, 1}));
}

TEST_F(Load, ABareDelayLiesAlongTime) {
  const auto delay = [&](const std::string& extent, const std::string& top) {
    load(top + "stars: {a: {type: Probe, extent: " + extent +
         "}, b: {type: Probe, fed: true}}\narcs: [{from: a, to: b, delay: 2}]");
    return graph.arcs[0].delay;
  };
  EXPECT_EQ(delay("[1, 9]", ""), (Index{0, 2, 0, 0}));
  EXPECT_EQ(delay("[9, 9]", ""), (Index{0, 0, 0, 2}));
  EXPECT_EQ(delay("[9, 9]", "time: row\n"), (Index{2, 0, 0, 0}));
}

TEST_F(Load, ArcsKeepTheirOptions) {
  load(
      "stars: {a: {type: Probe}, b: {type: Probe, fed: true}}\n"
      "arcs: [{from: a, to: b, delay: [-1, 2], initial: [3, 4], capacity: 2 * 8}]");
  EXPECT_EQ(graph.arcs[0].delay, (Index{-1, 2, 0, 0}));
  EXPECT_EQ(graph.arcs[0].initial.shape(), (Shape{1, 2, 1, 1}));
  EXPECT_EQ(graph.arcs[0].capacity, 16);
}

TEST_F(Load, InTheMiddleOfAChainAPortIsAnInput) {
  load(
      "stars: {x: {type: Probe}, minus: {type: Subtract}, sum: {type: Add}}\n"
      "arcs: [x.out -> minus.b -> sum, x->minus.a, x -> sum.in]");
  EXPECT_THAT(arcs(), ElementsAre("x.out minus.b", "minus.out sum.in", "x.out minus.a", "x.out sum.in2"));
}

TEST_F(Load, ArcsGiveActorsTheirPorts) {
  load(R"(
stars: {A: {type: Actor}, B: {type: Actor}, f: {type: Fork}}
arcs:
  - {from: A, to: B, produce: [2, 3], consume: 5, before: [1, 0], after: 2}
  - {from: A.out, to: f, bytes: 100}
  - {from: A.out, to: B, produce: 1}
  - f -> B)");
  EXPECT_THAT(arcs(), ElementsAre("A.out2 B.in", "A.out f.in", "A.out B.in2", "f.out B.in3"));
  const Star &a = star<Star>("A"), &b = star<Star>("B");
  EXPECT_EQ(a.outputs[0].rate, (Shape{2, 3, 1, 1}));
  EXPECT_EQ(a.outputs[0].tokenBytes, 4);
  EXPECT_EQ(a.outputs[1].tokenBytes, 100);
  EXPECT_EQ(b.inputs[0].rate, (Shape{1, 5, 1, 1}));
  EXPECT_EQ(b.inputs[0].before, (Index{1, 0, 0, 0}));
  EXPECT_EQ(b.inputs[0].after, (Index{0, 2, 0, 0}));
}

TEST_F(Load, GalaxiesNestAndFlatten) {
  space.write("lib/square.yaml", R"(
params: {n: 1, twice: 2 * $n}
inputs: {in: [times, times]}
outputs: {out: p}
stars: {times: {type: Multiply}, p: {type: Probe, fed: true, count: $twice}}
arcs: [times -> p])");
  space.write("lib/fourth.yaml", R"(
params: {n: 1}
inputs: {x: one.in}
outputs: {y: two.out}
stars: {one: {type: square.yaml, n: $n + 1}, two: {type: square.yaml}}
arcs: [one -> two])");
  const std::string top =
      "stars: {a: {type: Probe}, g: {type: lib/fourth.yaml, n: 4}, z: {type: Add}}\n"
      "arcs: [a -> g.x -> z]";
  load(top);
  EXPECT_THAT(arcs(), ElementsAre("g/one/times.out g/one/p.in", "g/two/times.out g/two/p.in",
                                  "g/one/p.out g/two/times.in", "g/one/p.out g/two/times.in2", "a.out g/one/times.in",
                                  "a.out g/one/times.in2", "g/two/p.out z.in"));
  EXPECT_EQ(star("g/one/p").count, 10);
  EXPECT_EQ(star("g/two/p").count, 2);
  EXPECT_EQ(graph.inputFiles.size(), 3);
  load(top, {"g.n=9", "g/two.n=3", "g/two/p.text=set"});
  EXPECT_EQ(star("g/one/p").count, 20);
  EXPECT_EQ(star("g/two/p").count, 6);
  EXPECT_EQ(star("g/two/p").text, "set");
}

TEST_F(Load, FilesReadAsPeopleSaveThem) {
  for (const char* text : {
           "\xEF\xBB\xBFstars:\r\n  p:\r\n    type: Probe\r\n    count: 3\r\n",
           "stars:\r  p:\r    type: Probe\r    count: 3\r",
           "%YAML 1.2\n---\nparams:\nstars:\n  p:\t{type: Probe,\tcount: '3',}  \n\t\narcs:\n...\n---\n",
           "{\n\t\"stars\": {\n\t\t\"p\": {\"type\":\"Probe\", \"count\":3}\n\t}\n}",
           "stars:\n  q: &base {type: Probe, count: 1}\n  p: {count: 3, <<: *base}\n",
       }) {
    load(text);
    EXPECT_EQ(star("p").count, 3) << text;
  }
}

TEST_F(Load, Sdf3FilesBecomeActors) {
  graph = loadGraph(space.write("pair.xml", R"(<?xml version="1.0"?>
<sdf3 type="sdf"><applicationGraph name="pair">
  <sdf>
    <actor name="a.$x"><port name="o" type="out" rate="2"/></actor>
    <actor name="b"><port name="i" type="in" rate="3"/><port name="idle" type="in" rate="1"/></actor>
    <channel name="ab" srcActor="a.$x" srcPort="o" dstActor="b" dstPort="i" initialTokens="4"/>
  </sdf>
  <sdfProperties>
    <actorProperties actor="b">
      <processor type="arm" default="true"><executionTime time="5"/></processor>
      <processor type="dsp" default="true"><executionTime time="6"/></processor>
      <processor type="gpu"><executionTime time="7"/></processor>
    </actorProperties>
    <channelProperties channel="ab"><tokenSize sz="17"/></channelProperties>
  </sdfProperties>
</applicationGraph></sdf3>)"));
  using Ticks = std::pair<std::string, int64_t>;
  const Star &a = star<Star>("a.$x"), &b = star<Star>("b");
  EXPECT_EQ(graph.name, "pair");
  EXPECT_EQ(graph.time, Col);
  EXPECT_THAT(arcs(), ElementsAre("a.$x.o b.i"));
  EXPECT_EQ(graph.arcs[0].delay, (Index{0, 4, 0, 0}));
  EXPECT_EQ(graph.arcs[0].where.line, 6);
  EXPECT_EQ(a.outputs[0].rate, (Shape{1, 2, 1, 1}));
  EXPECT_EQ(a.outputs[0].tokenBytes, 3);
  EXPECT_EQ(b.inputs[0].rate, (Shape{1, 3, 1, 1}));
  EXPECT_TRUE(b.timing.reentrant);
  EXPECT_THAT(a.timing.ticks, ElementsAre(Ticks{"", 0}));
  EXPECT_THAT(b.timing.ticks, ElementsAre(Ticks{"dsp", 6}, Ticks{"arm", 5}, Ticks{"gpu", 7}));
}

}  // namespace
}  // namespace mdsdf
