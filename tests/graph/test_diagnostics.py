"""Each error in a graph file: its place, its words, and that no other error follows from it."""
import re

import pytest

GALAXIES = {
    "gain.yaml": "params: {gain: 1}\ninputs: {in: g}\noutputs: {out: g}\nstars: {g: {type: Gain, gain: $gain}}",
    "needy.yaml": "params: {size: }\nstars: {x: {type: Generate, out: $size, expr: col}}",
    "sum.yaml": "inputs: {a: s, b: s}\noutputs: {p: s, q: s}\nstars: {s: {type: Add}}",
    "wrong.yaml": "stars: {x: {type: Const, valeu: 1}}",
    "back.yaml": "stars: {top: {type: graph.yaml}}",
}
ONE = "{type: Const, value: 1}"


def star(settings, top=""):
    """One fed star, on line 3."""
    return f"stars:\n  x: {ONE}\n  s: {{{settings}}}\narcs: [x -> s]\n{top}"


def source(settings, top=""):
    """One source, on line 2."""
    return f"stars:\n  s: {{{settings}}}\n{top}"


def arcs(*lines, s="type: Gain, gain: 2"):
    """Arcs from line 5 on."""
    return f"stars:\n  x: {ONE}\n  s: {{{s}}}\narcs:\n" + "".join(f"  - {line}\n" for line in lines)


def actors(*lines):
    """Arcs from line 3 on."""
    return "stars: {A: {type: Actor}, B: {type: Actor}}\narcs:\n" + "".join(f"  - {line}\n" for line in lines)


def sdf3(body, kind="sdf"):
    """`body` on line 3."""
    return (f'<sdf3 type="{kind}"><applicationGraph><sdf>\n<actor name="a"><port name="o" rate="1"/>'
            f'<port name="i" rate="1"/><port name="none" rate="0"/></actor>\n{body}\n</sdf></applicationGraph></sdf3>')


def errors(mdsdf, graph, *args):
    """Each error's text, with its notes."""
    for name, text in GALAXIES.items():
        mdsdf.write(text, name)
    text = mdsdf("check", mdsdf.write(graph), *args, status=2).stderr
    return re.split(r"\n(?=\S)", text.rstrip())


def case(graph, place, *words, args=()):
    """`place` is a line or "LINE:COLUMN" of the graph, or else how the error starts."""
    start = f"graph.yaml:{place}:" if str(place)[0].isdigit() else place
    return pytest.param(graph, start, words, args, id=words[0])


CASES = [
    # YAML
    case("# nothing\n", 1, "the file is empty"),
    case("- a\n", 1, "a graph must be a map"),
    case("stars: {x: [1, 2}\n", 1, "not valid YAML"),
    case("stars:\n  x: {type: Const value: 1}\n", 2, "comma or a closing bracket"),
    case(source("type: Const, value: [[1, 2] [3, 4]]"), 2, "a comma"),
    case("stars:\n  x:\n    type: Const\n   value: 1\n", 4, "check the indentation"),
    case("stars:\n\tx: {type: Actor}\n", 2, "tabs in indentation"),
    case("stars:\n  x:\n  \ttype: Actor\n", 3, "indent with spaces"),
    case("stars:\n\xa0\xa0x: {type: Actor}\n", 2, "no-break space"),
    case("name:\xa0a\nstars: {x: {type: Actor}}", 1, "(U+00A0)"),
    case(source("type:\xa0Actor"), 2, "type the spaces here again"),
    case("stars:\n  x: {type: Actor\n  y: {type: Actor}\n", 3, "the bracket opens on line 2"),
    case(",", 1, "unexpected character"),
    case("stars:\n  x:\n    type: Expr\n    expr: \"a\n", "4:11", "never closed"),
    case("stars:\n  x:\n    type: Expr\n    expr: !a && b\n", "4:11", "for a tag", "quotes"),
    case("stars:\n  x:\n    type: Expr\n    expr: ! a\n", "4:11", "starts with '!'"),
    case(source("type: ReadImage, path: *.png"), 2, "needs quotes"),
    case(source('type: ReadImage, path: "C:\\photos"'), 2, "single quotes"),
    case(star("type: Expr, expr: max(a, 1)"), "3:25", "at its first comma"),
    case(source("type:Actor"), 2, "space after the colon"),
    case(f"stars:\n  x: {ONE}\n  x: {ONE}\n", "3:3", "'x' is given twice", "line 2"),
    case("stars: {[a]: 1}", 1, "where a key belongs"),
    case("stars: {null: 1}", 1, "a key must be a word"),
    case("stars: &a {x: *a}", 1, "contains it"),
    case("stars: {x: {<<: 1}}", 1, "'<<' merges a map"),
    case(source("type: Actor", "---\nstars: {}"), 4, "second YAML document"),
    case("stars: [\x01\x00", "graph.yaml: ", "not a text file"),
    # Sections
    case("star: {x: {type: Actor}}\narcs: [x -> x]", 1, "unknown key 'star'", "'stars'"),
    case(arcs("x -> s").replace("arcs", "arks"), 4, "unknown key 'arks'", "'arcs'"),
    case(source("type: Const, value: $n", "param: {n: 1}"), 3, "unknown key 'param'", "'params'"),
    case("name: x", 1, "has no 'stars'"),
    case("stars: [a]", 1, "'stars' must be a map"),
    case(source("type: Actor", "params: [a]"), 3, "'params' must be a map"),
    case(source("type: Actor", "name: [a]"), 3, "'name' must be text"),
    case(source("type: Actor", "time: rows"), 3, "'time' must be an axis", "'row'"),
    case(source("type: Actor", "iterations: 0"), 3, "'iterations' must be at least 1"),
    # Stars and their settings
    case("stars: {x: Actor}", 1, "a star must be a map"),
    case("stars: {a/b: {type: Actor}}", 1, "without '/'"),
    case("params: {n: x}\nstars: {x: {type: Actor}, $n: {type: Actor}}", 2, "the star 'x' is given twice"),
    case(star("gain: 2"), 3, "has no 'type'"),
    case(star("Type: Gain"), 3, "unknown key 'Type'", "'type'"),
    case(star("type: [Gain]"), 3, "'type' must name"),
    case(star("type: Gian"), "3:13", "unknown star type 'Gian'", "'Gain'"),
    case(star("type: FIR."), 3, "unknown star type 'FIR.'"),
    case(star("type: FIR, tpas: [1]"), "3:18", "FIR 's': unknown setting 'tpas'", "'taps'"),
    case(star("type: Fork, n: 2"), 3, "it has none"),
    case(star("type: FIR"), "3:3", "'taps' is missing"),
    case(star("type: Gain, gain: "), 3, "must be a number, not nothing"),
    case(star("type: Gain, gain: 2 *"), 3, "must be a number, not '2 *'"),
    case(star("type: Gain, gain: 1 / 0"), 3, "a finite number"),
    case(star("type: Decibel, min: j"), 3, "a real number"),
    case(star("type: Downsample, in: 2.5"), 3, "whole number, not 2.5"),
    case(star("type: Downsample, in: [0, 2]"), "3:30", "at least 1, not 0"),
    case(star("type: Downsample, in: 1e30"), 3, "beyond 2^62"),
    case(star("type: Downsample, in: 9223372036854775807"), 3, "at most"),
    case(star("type: Downsample, in: [2^40, 2^40]"), 3, "more than 2^62 tokens"),
    case(star("type: Downsample, in: [1, 1, 1, 1, 1]"), 3, "1 to 4 numbers"),
    case(source("type: Generate, expr: col, out: all"), 2, "cannot be 'all'"),
    case(source("type: Actor, reentrant: ture"), 2, "true or false, not 'ture'", "'true'"),
    case(source("type: Actor, reentrant: 2"), 2, "true or false, not '2'"),
    case(star("type: Reduce, in: 2, op: maen"), 3, "one of its choices", "'mean'"),
    case(star("type: FIR, taps: 1, border: reflct"), 3, "kind of border", "'reflect'"),
    case(star("type: Cast, dtype: flaot32"), 3, "a token type", "'float32'"),
    case(star("type: Cast, dtype: fixed40.40"), 3, "64 at most"),
    case(star("type: Expr, expr: [x]"), 3, "an expression, not a list"),
    case(star("type: WriteArray, path: ''"), 3, "must be a path"),
    case(star("type: FIR, taps: [1 -1]"), "3:25", "lack a comma in '1 -1'"),
    case(star("type: FIR, taps: [[1, 2], [3 4]]"), 3, "lack a comma in '3 4'"),
    case(star("type: FIR, taps: [1 $a]", "params: {a: -2}"), 3, "lack a comma in '1 -2'"),
    case(star("type: FIR, taps: 1 -2 +1"), 3, "lack a comma in '1 -2 +1'"),
    case(star("type: FIR, taps: [[1, 2], [3]]"), "3:33", "ragged"),
    case(star("type: FIR, taps: [[1, 2], 3]"), 3, "where a list belongs"),
    case(star("type: FIR, taps: [1, [2]]"), 3, "a number, not a list"),
    case(star("type: FIR, taps: []"), 3, "empty list"),
    case(star("type: FIR, taps: [[[[[1]]]]]"), 3, "more than 4 deep"),
    case(star("type: FIR, taps: gone.npy"), 3, "gone.npy"),
    # Extents
    case(star("type: Gain, gain: rows(y)"), 3, "no file source 'y'"),
    case(star("type: Gain, gain: rows(x)"), 3, "'x' is no file source"),
    case(star("type: Gain, gain: 'rows(x'"), 3, "lacks a ')'"),
    case("stars:\n  s: {type: Const, value: rows(f)}\n  f: {type: ReadArray, path: lost.npy}", 3, "lost.npy"),
    # Params
    case(star("type: Gain, gain: $gian", "params: {gain: 1}"), 3, "unknown param 'gian'", "'gain'"),
    case(star("type: Gain, gain: $g"), 3, "$$ for a dollar"),
    case(star("type: Gain, gain: '${g}'"), 3, "names no param"),
    case(star("type: Gain, gain: $a", "params: {a: $b, b: 1}"), 5, "earlier ones only"),
    case(star("type: Gain, gain: 2 * $a", "params: {a: [1]}"), 3, "must stand alone"),
    case(star("type: Gain, gain: $a", "params: {a: }"), 5, "'a' has no default", "--set a="),
    case(star("type: Downsample, in: $n", "params: {n: 0}"), 5, "'in' (from the param 'n') must be at least 1"),
    case(star("type: Downsample, in: $n", "params: {n: [0]}"), 5, "Downsample 's': 'in' (from the param 'n')"),
    case(star("type: Downsample, in: 2 * $m", "params: {n: 1, m: $n}"), 3, "(from the params 'n', 'm')",
         "set by --set n=0", args=["--set", "n=0"]),
    # The command line
    case(star("type: Downsample, in: $n", "params: {n: 1}"), "--set n=-1: ", "the param 'n'",
         "the star is at graph.yaml:3:3", args=["--set", "n=-1"]),
    case(star("type: Fork", "params: {level: 1}"), "--set levle=2: ", "param 'levle'", "'level'",
         args=["--set", "levle=2"]),
    case(star("type: Fork"), "--set ss.a=2: ", "unknown star 'ss'", "'s'", args=["--set", "ss.a=2"]),
    case(star("type: Fork"), "--set x.valeu=2: ", "unknown setting 'valeu'", args=["--set", "x.valeu=2"]),
    case(star("type: Fork"), "--set x: ", "NAME=VALUE", args=["--set", "x"]),
    case(star("type: Fork"), "--set x.value=[[1]: ", "valid YAML", args=["--set", "x.value=[[1]"]),
    # Arcs
    case(star("type: Fork").replace("[x -> s]", "x -> s"), 4, "'arcs' must be a list"),
    case(arcs("[x, s]"), 5, "an arc must be a chain"),
    case(arcs("x > s"), 5, "written a -> b"),
    case(arcs("x -> s ->"), 5, "a star on each side"),
    case(arcs("x -> s: {delay: 1}"), 5, "takes no options"),
    case(arcs("{from: x}"), 5, "lacks 'to'"),
    case(arcs("{from: x, to: [s]}"), 5, "an arc's end"),
    case(arcs("{from: x, to: s, dealy: 1}"), 5, "unknown key 'dealy'", "'delay'"),
    case(arcs("x -> ss -> s"), "5:10", "unknown star 'ss'", "'s'"),
    case(arcs("xx -> s"), "5:5", "unknown star 'xx'"),
    case(arcs("x -> s.inn"), "5:10", "no input 'inn'", "'in'"),
    case(arcs("x.o -> s"), 5, "no output 'o'"),
    case(arcs("x -> s -> x"), 5, "'x' has no inputs"),
    case(arcs("x -> s", s="type: Subtract"), 5, "several inputs", "s.a or s.b"),
    case(arcs("x -> s.a", s="type: Add"), 5, "inputs have no names"),
    case(arcs("x -> s", "x -> s"), 6, "takes one arc", "graph.yaml:5:"),
    case(arcs("x -> s.a", s="type: Subtract"), 3, "'s.b' has no arc"),
    case(arcs(s="type: Add"), 3, "'s.in' has no arc"),
    case(arcs("{from: x, to: s, delay: -1}"), 5, "negative along time"),
    case(arcs("{from: x, to: s, delay: [0, -1]}"), 5, "the col axis"),
    case(arcs("{from: x, to: s, initial: 1}"), 5, "without a 'delay'"),
    case(arcs("{from: x, to: s, capacity: 0}"), 5, "'capacity' must be at least 1"),
    case(arcs("{from: x, to: s, consume: 2}"), 5, "'consume' cannot change a port of Gain 's'"),
    case(arcs("{from: x, to: s, bytes: 2}"), 5, "'bytes' cannot change a port of Const 'x'"),
    case(actors("{from: A.o, to: B, produce: 2}", "{from: A.o, to: B, produce: 3}"), 4, "earlier arc from 'A.o'"),
    case(actors("A -> B.i", "A -> B.i"), 4, "'B.i' takes one arc"),
    case(actors("{from: A, to: B, before: -1}"), 3, "'before' cannot be negative"),
    # Galaxies
    case(star("type: gone.yaml"), "3:13", "cannot read 'gone.yaml'"),
    case(star("type: /dev/null"), 3, "not a regular file"),
    case(source("type: back.yaml"), "back.yaml:1:", "'graph.yaml' contains itself"),
    case(star("type: gain.yaml, gian: 2"), 3, "galaxy 's': unknown param 'gian'", "'gain'"),
    case(star("type: gain.yaml, gain: "), 3, "(from the param 'gain') must be a number, not nothing"),
    case(source("type: needy.yaml"), 2, "'size' has no default"),
    case(source("type: needy.yaml, size: 0"), 2, "Generate 's/x': 'out' (from the param 'size')"),
    case("stars: {a: {type: wrong.yaml}, b: {type: wrong.yaml}}", "wrong.yaml:1:", "Const 'a/x'"),
    case(arcs("x -> s.a", s="type: sum.yaml"), 3, "the input 's.b' has no arc"),
    case(arcs("x -> s.c", s="type: sum.yaml"), 5, "'s' has no input 'c'"),
    case(arcs("x -> s.a -> s.b", s="type: sum.yaml"), 5, "several outputs", "only at its start"),
    case(arcs("x -> s", "x -> s", s="type: gain.yaml"), 6, "'s.in' takes one arc"),
    case(arcs("x -> s/g", s="type: gain.yaml"), 5, "only through its inputs"),
    case("inputs: [g]\nstars: {g: {type: Fork}}", 1, "'inputs' must be a map"),
    case("inputs: {in: h}\nstars: {g: {type: Fork}}", 1, "unknown star 'h'"),
    # SDF3
    case(sdf3("", kind="csdf"), 1, "cyclo-static"),
    case(sdf3("<actor name=b/>"), 3, "not valid XML"),
    case("<sdf3/>", 1, "<applicationGraph> is missing"),
    case(sdf3("<actor/>"), 3, "lacks the attribute 'name'"),
    case(sdf3('<actor name="a"/>'), 3, "<actor> 'a' is given twice"),
    case(sdf3('<channel srcActor="aa"/>'), 3, "unknown srcActor 'aa'", "'a'"),
    case(sdf3('<channel srcActor="a" srcPort="p"/>'), 3, "unknown srcPort 'p'"),
    case(sdf3('<channel srcActor="a" srcPort="none"/>'), 2, "'rate' must be a whole number from 1"),
]


@pytest.mark.parametrize("graph, place, words, args", CASES)
def test_one_fault_gives_one_located_error(mdsdf, graph, place, words, args):
    found = errors(mdsdf, graph, *args)
    assert len(found) == 1, found
    assert found[0].startswith(place), found[0]
    message = re.sub(r"(?m)^ *\d* \|.*$", "", found[0])
    assert all(word in message for word in words), found[0]


def test_independent_errors_come_together_in_file_order(mdsdf):
    found = errors(mdsdf, """\
stars:
  a: {type: Const, value: [1 2]}
  b: {type: Gian}
  c: {type: FIR, taps: 1, boarder: zero, orign: 0}
arcs:
  - {from: a, to: b, delay: -1, capacity: 0}
  - b -> c -> d
iteration: 2
""")
    assert [int(error.split(":")[1]) for error in found] == [2, 3, 4, 4, 6, 6, 7, 8]


def test_a_galaxy_is_checked_on_its_own_but_not_scheduled(mdsdf):
    galaxy = mdsdf.write("params: {gain: }\ninputs: {in: g}\nstars: {g: {type: Gain, gain: $gain}}")
    assert "ok as a galaxy" in mdsdf("check", galaxy).stdout
    assert "nothing feeds its inputs" in mdsdf("schedule", galaxy, "--set", "gain=1", status=2).stderr


def test_check_reports_every_file(mdsdf):
    good = mdsdf.write(actors("A -> B"), "good.yaml")
    unbalanced = mdsdf.write(actors("A -> B", "{from: A, to: B, produce: 2}"), "unbalanced.yaml")
    stuck = mdsdf.write(actors("A -> B -> A"), "stuck.yaml")
    done = mdsdf("check", "gone.yaml", unbalanced, good, stuck, status=2)
    assert done.stdout == "good.yaml: ok\n"
    assert re.search(r"cannot read 'gone.yaml'.*\nunbalanced.yaml:.*\nstuck.yaml:[^\n]*deadlock", done.stderr, re.S)


def test_errors_are_bounded(mdsdf):
    found = errors(mdsdf, actors(*(f"A -> C{i}" for i in range(1000))))
    assert len(found) == 41 and "stopped after 40 errors" in found[-1]


def test_a_faulty_expression_names_its_param(mdsdf):
    message = mdsdf("check", mdsdf.project / "graphs/edges.yaml", "--set", "level=0,2", status=2).stderr
    assert "the param 'level' is set by --set" in message
