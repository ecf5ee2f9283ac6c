"""Each fuzzer's first inputs and words, and the folder that it runs in."""
import io
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import yaml

from fuzz.samples import make_samples

GRAPHS = Path(__file__).resolve().parents[2] / "graphs"
FUZZERS = ["expression", "arcs", "npy", "table", "graph"]

NUMBERS = ["0", "-1", "1e308", "1e-320", "nan", "inf", ".5", *(str(2**n) for n in (16, 31, 32, 40, 53, 62, 63))]
OPERATORS = """** ^ % <= >= == != && || ! and or not j pi row col plane frame where( min( max( abs( sign( floor( ceil(
    round( sqrt( exp( log( log2( log10( hypot( sin( cos( tan( asin( acos( atan( atan2( sinh( cosh( tanh( real( imag(
    conj( arg( rows( cols( planes(""".split()
ARC_WORDS = [" -> ", ".in", ".out", ".a", ".b", "all", "$n", "$shift", "{from: ", ", to: ", "one", "Gen", "Sum", "Less",
             "Fork", "Half", "Taps", "Up", "Thin", "Nest", "Write", "D.E", "[1, 2]", "[0, 0, 1]", "[0, 0, 0, 1]",
             *(f", {key}: " for key in "delay initial capacity produce consume before after bytes".split())]
YAML_WORDS = ["&a ", "*a", "<<: ", "---\n", "? ", "|\n", "!!", "$$", "$(", "\ufeff", "\u00a0", "\r\n", "params:",
              "iterations: ", "inputs:", "outputs:", "time: row", "fixed2.14", "complex64", "uint8", "float64", "wrap"]

ARCS = [
    "A -> B -> C\nA.x -> C.y",
    "{from: A, to: B, produce: [2, 1], consume: [1, 3], before: [0, 1], bytes: 2}\n{from: B, to: A, delay: 9}",
    "{from: A.o, to: D.E.i, produce: 3, consume: 2, after: 1, capacity: 12}\n{from: A.o, to: C, consume: all}",
    "{from: A, to: A, delay: [1, -1], produce: [2, 2], consume: [2, 2]}\n{from: A, to: B, consume: [4, $n]}",
    "Gen -> Sum -> Half -> Write\n{from: Half, to: Sum, delay: $shift, initial: [1, 2]}",
    "Gen -> Fork -> Taps -> Less.a -> Write\n{from: Fork, to: Less.b, delay: [-1, 2], capacity: 64}",
    "Gen -> Sum -> Up -> Taps -> Thin\n{from: Thin, to: Sum, delay: 4, initial: 0.5}",
    "Gen -> Nest.a -> Write\n{from: Nest.out, to: Nest.b, delay: 1}",
]
GALAXY = """params: {gain: 2}
inputs: {a: [sum, sum], b: sum}
outputs: {out: gain}
stars: {sum: {type: Add}, gain: {type: Gain, gain: $gain}}
arcs: [sum -> gain]
"""
USER_OF_GALAXY = """params: {n: 2, shape: [$n, 2 * $n], file: signal.npy}
stars:
  x: &source {type: ReadArray, path: $file, out: [rows(x), 1]}
  y: {<<: *source, repeat: true}
  g: {type: galaxy.yaml, gain: 1 / cols(y)}
  z: {type: Reduce, in: $shape}
arcs: [x -> g.a -> z, {from: y, to: g.b, delay: 1}]
"""
SDF3 = """<?xml version="1.0"?>
<sdf3 type="sdf"><applicationGraph name="pair"><sdf>
<actor name="a"><port name="o" rate="2"/><port name="i" rate="2"/></actor>
<actor name="b"><port name="i" rate="3"/><port name="o" rate="3"/></actor>
<channel name="ab" srcActor="a" srcPort="o" dstActor="b" dstPort="i"/>
<channel name="ba" srcActor="b" srcPort="o" dstActor="a" dstPort="i" initialTokens="4"/>
</sdf><sdfProperties>
<actorProperties actor="b"><processor type="p" default="true"><executionTime time="5"/></processor></actorProperties>
<channelProperties channel="ab"><tokenSize sz="17"/></channelProperties>
</sdfProperties></applicationGraph></sdf3>
"""
TABLES = ["1,2,3\n4,5,6\n", "\ufefftitle\r\n\r\na;b\r\n1,5;-2\r\n\"3,25\";4e3\r\n",
          "# note\n1\t2\n+3\t\u22124 # more\n", "  1.5   2\r  nan -inf\r", ",1,,2,\n,3,,4,\n", "x,y\n\"1,234\",#N/A\n"]


@dataclass
class Seeds:
    inputs: list[bytes]
    words: list[bytes]


def encoded(inputs, words) -> Seeds:
    return Seeds([text.encode() for text in inputs], [word.encode() for word in words])


def npy_files():
    for dtype in ["?", "u1", "i1", ">i2", "u2", "u4", "i8", ">u8", "f2", "f4", ">f8", "c8", ">c16"]:
        for shape, order, version in [((), "C", 1), ((5,), "C", 2), ((2, 3), "F", 3), ((2, 1, 3, 2), "C", 1)]:
            file = io.BytesIO()
            np.lib.format.write_array(file, np.ones(shape, dtype, order), (version, 0))
            yield file.getvalue()


def furnish(binary: Path, folder: Path) -> dict[str, Seeds]:
    """Puts what the seeds read into `folder`, without subfolders' files being out of a graph's reach."""
    for source in [*sorted(path for path in GRAPHS.rglob("*") if path.is_dir()), GRAPHS]:
        shutil.copytree(source, folder, dirs_exist_ok=True)
    (folder / "galaxy.yaml").write_text(GALAXY)
    samples = make_samples(binary, folder)
    examples = [re.sub(r"(?m)(^description:|#).*|\.\./", "", path.read_text())
                for path in sorted(GRAPHS.rglob("*.yaml"))]
    small = [yaml.safe_dump(sample.graph(), default_flow_style=None, sort_keys=False) for sample in samples.values()]
    settings = sorted({f", {name}: " for sample in samples.values() for name in sample.settings})
    expressions = re.findall(r'expr: "?([^"\n}]+)', re.sub(r"\$\w+", "3", "".join(examples)))
    expressions += [f"where({a} < {b}, {a} * {b} % 3, -{a} / 2 ^ {b})" for a, b in zip("defghijklm", "mlkhgfedxy")]
    return {
        "expression": encoded(expressions, NUMBERS + OPERATORS),
        "arcs": encoded(ARCS, NUMBERS + ARC_WORDS),
        "npy": Seeds(list(npy_files()),
                     encoded([], [*NUMBERS, "True", "False", "'descr'", "'shape'", "L, ", "<f4"]).words),
        "table": encoded(TABLES, [*NUMBERS, *",;\t\"#\ufeff\u00a0\u2212\x1a", "\r\n", "#N/A", "1e999", "1,234"]),
        "graph": encoded([*examples, *small, USER_OF_GALAXY, SDF3],
                         [*NUMBERS, *OPERATORS, *ARC_WORDS, *YAML_WORDS, *samples, *settings]),
    }
