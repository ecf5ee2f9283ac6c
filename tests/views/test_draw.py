"""`mdsdf draw`, read back from the SVG that Graphviz makes."""
import os
import subprocess

import pytest
from drawings import CONTROLS, HOSTILE, SCRIPT, chain, parse, words
from PIL import Image

RED = "#d01c1c"
FIGURE5 = """
stars: {A: {type: Actor}, B: {type: Actor}}
arcs: [{from: A, to: B, produce: [2, 1], consume: [1, 3], delay: [1, 2]}]"""


def draw(mdsdf, graph, *args):
    mdsdf("draw", graph, "-o", "diagram.svg", *args)
    return parse(mdsdf.folder / "diagram.svg")


def groups(svg, kind):
    return [group for group in svg.findall(".//{*}g") if group.get("class") == kind]


def is_red(group):
    return any(part.get("stroke") == RED for part in group.iter())


def test_rates_repetitions_delays_and_buffers(mdsdf):
    svg = draw(mdsdf, mdsdf.write(FIGURE5))
    a, b, delay = sorted(groups(svg, "node"), key=lambda node: ("A" not in words(node), "B" not in words(node)))
    assert set(words(a)) == {"A", "Actor", "[2, 1]", "× [1, 3]"}
    assert set(words(b)) == {"B", "Actor", "[1, 3]", "× [2, 1]"}
    assert words(delay) == ["[1, 2]"] and len(set(delay.find("{*}polygon").get("points").split())) == 4
    svg = draw(mdsdf, mdsdf.project / "graphs/paper/figure3.yaml")
    assert [words(edge) for edge in groups(svg, "edge")] == [["6 × 4 B", "24 B"]]


def test_a_galaxy_is_a_box_around_its_stars(mdsdf):
    svg = draw(mdsdf, mdsdf.project / "graphs/edges.yaml")
    [box] = groups(svg, "cluster")
    across = [float(point.split(",")[0]) for point in box.find("{*}path").get("d").replace("C", " ")[1:].split()]
    inside = {text.text for text in svg.findall(".//{*}text[@font-weight='bold']")
              if min(across) < float(text.get("x")) < max(across)}
    assert words(box) == ["slope"] and inside == {"dx", "dy"}
    assert "sees [3, 3]" in words(svg)


def test_the_strategy_sets_the_buffer_sizes(mdsdf):
    graph = mdsdf.project / "graphs/edges.yaml"
    assert f"{180 * 250 * 4 / 1024:.1f} KiB" in words(draw(mdsdf, graph))
    assert "4 B" in words(draw(mdsdf, graph, "--strategy", "compact"))


@pytest.mark.parametrize("arcs, fault, guilty, red_arcs", [
    ("[x -> half -> sum -> y, x -> sum]", "inconsistent", {"x", "half", "sum"}, 3),
    ("[x -> half -> sum -> y, sum -> sum]", "deadlock", {"sum"}, 1)])
def test_the_guilty_loop_is_red(mdsdf, arcs, fault, guilty, red_arcs):
    svg = draw(mdsdf, mdsdf.write(f"""
        stars: {{x: {{type: Noise, out: [8, 8]}}, half: {{type: Downsample, in: [2, 1]}}, sum: {{type: Add}},
                y: {{type: Print}}}}
        arcs: {arcs}"""))
    assert {node.find("{*}text[@font-weight='bold']").text for node in groups(svg, "node") if is_red(node)} == guilty
    assert sum(map(is_red, groups(svg, "edge"))) == red_arcs
    assert fault in " ".join(words(svg))


def test_names_stay_text(mdsdf):
    graph = {**chain([*HOSTILE, CONTROLS], {"type": "Print"}), "name": SCRIPT}
    shown = words(draw(mdsdf, mdsdf.write(graph)))
    assert {*HOSTILE, SCRIPT} <= set(shown)
    assert any(word.startswith("bell") and word.endswith("end") for word in shown)


def test_formats(mdsdf):
    graph = mdsdf.write(FIGURE5)
    mdsdf("draw", graph, "-o", "a.PNG")
    assert Image.open(mdsdf.folder / "a.PNG").format == "PNG"
    mdsdf("draw", graph, "-o", "a.dot")
    assert (mdsdf.folder / "a.dot").read_text() == mdsdf("draw", graph).stdout
    assert "must end in .svg or .png or .dot" in mdsdf("draw", graph, "-o", "a.gif", status=2).stderr


def test_only_diagrams_need_graphviz(mdsdf):
    def without(*args):
        return subprocess.run([mdsdf.binary, *args], cwd=mdsdf.folder, env={**os.environ, "PATH": str(mdsdf.folder)},
                              capture_output=True, text=True)

    graph = mdsdf.project / "graphs/edges.yaml"
    (mdsdf.folder / "a.svg").write_text("earlier")
    failed = without("draw", graph, "-o", "a.svg")
    assert failed.returncode == 1 and "install the package graphviz" in failed.stderr
    assert (mdsdf.folder / "a.svg").read_text() == "earlier"
    assert without("draw", graph, "-o", "a.dot").returncode == 0
    reported = without("run", graph, "--report", "a.html")
    assert reported.returncode == 0 and "the report has no diagram" in reported.stderr
    assert "libgvc" not in subprocess.check_output(["ldd", mdsdf.binary], text=True)
