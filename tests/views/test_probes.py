"""`mdsdf run` with --probe, --profile and --trace."""
import json
import re

import numpy as np
import pytest
from drawings import CONTROLS, HOSTILE, chain, parse
from PIL import Image
from scipy import ndimage, signal

POINTWISE = """
stars:
  x: {type: Generate, out: [300, 400], expr: row - col}
  twice: {type: Gain, gain: 2}
  size: {type: Expr, expr: abs(x)}
  y: {type: WriteArray, path: y.npy}
arcs: [x -> twice -> size -> y]"""
RAMP = np.subtract.outer(np.arange(300), np.arange(400))


def test_a_probe_sees_a_signal_that_would_be_fused(mdsdf, strategy):
    graph = mdsdf.write(POINTWISE)
    assert "twice+size" in mdsdf("schedule", graph, "--strategy", "fast").stdout
    mdsdf("run", graph, "--strategy", strategy, "--probe", "twice.out", "--probe", "x=first.csv", "--out", "o")
    assert np.array_equal(mdsdf.load("o/twice.out.npy"), 2 * RAMP)
    assert np.array_equal(np.loadtxt(mdsdf.folder / "o/first.csv", delimiter=","), RAMP)
    assert np.array_equal(mdsdf.load("o/y.npy"), abs(2 * RAMP))


def test_probes_in_a_feedback_loop(mdsdf, strategy):
    graph = mdsdf.write("""
        iterations: 50
        stars: {x: {type: Generate, expr: col}, sum: {type: Add}, fade: {type: Gain, gain: 0.5},
                y: {type: WriteArray, path: y.npy}}
        arcs: [x -> sum -> y, sum -> fade, {from: fade, to: sum, delay: 1, initial: 3}]""")
    mdsdf("run", graph, "--strategy", strategy, "--probe", "fade", "--probe", "sum.in2")
    sums = signal.lfilter([1], [1, -0.5], np.arange(50), zi=[3])[0]
    assert np.allclose(mdsdf.load("fade.out.npy"), sums / 2)
    assert np.allclose(mdsdf.load("sum.in2.npy"), [3, *sums[:-1] / 2])


def test_a_probe_in_a_galaxy_and_in_other_formats(mdsdf):
    mdsdf("run", mdsdf.project / "graphs/edges.yaml",
          *(f"--probe={probe}" for probe in ("photo", "slope/dx.out", "slope/dx=dx.png", "slope/dx=dx.svg")))
    slope = ndimage.sobel(mdsdf.load("photo.out.npy"), axis=1, mode="nearest")
    assert np.allclose(mdsdf.load("slope.dx.out.npy"), slope, atol=1e-5)
    assert np.allclose(Image.open(mdsdf.folder / "dx.png"), 255 * (slope - slope.min()) / np.ptp(slope), atol=0.51)
    assert parse(mdsdf.folder / "dx.svg").findall("{*}image")


@pytest.mark.parametrize("probe, message", [
    ("phota", "did you mean 'photo'"), ("edge.z", "names no port"), ("slope.x", "such as slope/dx.out"),
    ("edge=a.doc", "must end in one of"), ("edge=edges.png", "two outputs have this same path"), ("", "unknown star")])
def test_bad_probes_are_refused(mdsdf, probe, message):
    assert message in mdsdf("run", mdsdf.project / "graphs/edges.yaml", "--probe", probe, status=2).stderr
    assert not list(mdsdf.folder.iterdir())


def test_the_profile_lists_every_star(mdsdf):
    graph = mdsdf.write(POINTWISE)
    text = mdsdf("run", graph, "--profile", "--strategy", "flat").stdout
    rows = re.findall(r"(?m)^  (\w+) +\w+ +(\d+) +1 +([\d.]+) +([\d.]+)%$", text)
    assert {row[0]: int(row[1]) for row in rows} == {"x": 1, "twice": RAMP.size, "size": RAMP.size, "y": RAMP.size}
    times = [float(row[2]) for row in rows]
    assert times == sorted(times, reverse=True) and sum(float(row[3]) for row in rows) == pytest.approx(100, abs=0.3)


def test_the_json_has_the_keys_of_the_manual(mdsdf):
    summary = json.loads(mdsdf("run", mdsdf.write(POINTWISE), "--json", "--profile").stdout)
    section = (mdsdf.project / "docs/commands.md").read_text().partition("\n## run\n")[2].partition("\n## ")[0]
    keys = {*summary, *(f"seconds.{key}" for key in summary["seconds"])} - {"seconds"}
    assert keys == set(re.findall(r"(?m)^\| `([a-z_.]+)` \|", section))
    assert any("twice+size" in star["star"] for star in summary["profile"])
    assert "profile" not in json.loads(mdsdf("run", "graph.yaml", "--json").stdout)


def calls(mdsdf, graph, *args):
    mdsdf("run", mdsdf.write(graph), "--trace", "trace.json", *args)
    return [event for event in json.loads((mdsdf.folder / "trace.json").read_text())["traceEvents"]
            if event["ph"] == "X"]


def test_the_trace_holds_each_firing_once_and_a_threads_calls_in_turn(mdsdf):
    events = calls(mdsdf, POINTWISE, "--threads", 2)
    fired = np.zeros(RAMP.shape, int)
    for box in (event["args"] for event in events if event["name"] == "y" and event["cat"] == "fire"):
        fired[tuple(slice(first, first + count) for first, count in zip(box["first"], box["count"]))] += 1
    assert (fired == 1).all()
    events.sort(key=lambda event: (event["tid"], event["ts"], event["dur"]))
    assert all(a["tid"] != b["tid"] or a["ts"] + a["dur"] <= b["ts"] + 0.002 for a, b in zip(events, events[1:]))


def test_a_long_trace_is_cut_and_says_so(mdsdf):
    graph = {"iterations": 60_000, "stars": {"x": {"type": "Noise"}, "y": {"type": "Print"}}, "arcs": ["x -> y"]}
    events = calls(mdsdf, graph, "--strategy", "flat", "--threads", 1)
    listed = sum(event["cat"] == "fire" for event in events)
    [unlisted] = [event["args"]["calls"] for event in events if event["cat"] == "unlisted"]
    assert 99_000 < listed <= 100_000 and listed + unlisted == 2 * 60_000


def test_names_stay_text(mdsdf):
    graph = {**chain([*HOSTILE, CONTROLS], {"type": "Print"}), "name": CONTROLS}
    events = calls(mdsdf, graph, "--strategy", "flat", "--probe", f"{HOSTILE[0]}.out")
    assert set(HOSTILE) <= {event["name"] for event in events}
    assert mdsdf.load(f"{HOSTILE[0]}.out.npy").shape == (4, 6)


def test_a_failed_run_leaves_no_view(mdsdf):
    graph = mdsdf.write(chain([], {"type": "Assert"}))
    mdsdf("run", graph, "--trace", "t.json", "--report", "r.html", "--probe", "source", status=1)
    assert [path.name for path in mdsdf.folder.iterdir()] == [graph]


@pytest.mark.parametrize("option, name, message", [
    ("--report", "other.yaml", "must end in .html"), ("--trace", "other.yaml", "must end in .json"),
    ("--trace", "graph.json", "it is also an input")])
def test_a_slip_replaces_no_graph(mdsdf, option, name, message):
    mdsdf.write(POINTWISE, "other.yaml")
    assert message in mdsdf("run", option, name, mdsdf.write(POINTWISE, "graph.json"), status=2).stderr
    assert (mdsdf.folder / name).read_text() == POINTWISE
