"""What `run` promises beyond its results, and the loops that are hardest to order."""
import json

import numpy as np
import pytest
import scipy.ndimage

FILTERED_STREAM = """
stars:
  x: {type: Generate, expr: col % 7}
  smooth: {type: FIR, taps: [1, 2, 3]}
  thin: {type: Downsample, in: 1000}
  y: {type: WriteArray, path: y.npy}
arcs: [x -> smooth -> thin -> y]
"""


def summary(mdsdf, *args):
    return json.loads(mdsdf("run", *args, "--json").stdout)


def test_it_runs_in_the_buffers_that_schedule_prints(mdsdf, strategy):
    options = [mdsdf.write(FILTERED_STREAM), "--strategy", strategy, "--iterations", 300, "--threads", 2]
    found = summary(mdsdf, *options)
    assert found["buffer_bytes"] == json.loads(mdsdf("schedule", *options, "--json").stdout)["total_bytes"]
    assert found["iterations"] == 300 and [path.split("/")[-1] for path in found["outputs"]] == ["y.npy"]
    seconds = found["seconds"]
    assert seconds["plan"] + seconds["io"] + seconds["compute"] == pytest.approx(seconds["total"])


def test_a_longer_stream_takes_no_more_memory(mdsdf):
    short, long = (summary(mdsdf, mdsdf.write(FILTERED_STREAM), "--iterations", n)["buffer_bytes"]
                   for n in (3000, 30_000))
    assert long == short


def test_a_delay_longer_than_the_run_takes_no_more_memory_than_the_run(mdsdf):
    graph = FILTERED_STREAM.replace("x -> smooth", "{from: x, to: smooth, delay: 10 ^ 11, initial: 1}, smooth")
    assert summary(mdsdf, mdsdf.write(graph), "--iterations", 3)["buffer_bytes"] < 100_000
    assert mdsdf.load("y.npy").tolist() == [3, 6, 6]


@pytest.mark.parametrize("border", ["zero", "nearest", "reflect", "mirror", "wrap"])
def test_a_picture_in_strips_matches_scipy(mdsdf, rng, border):
    picture, taps = rng.random((1100, 701)), rng.random((3, 5))
    found = mdsdf.star([{"type": "FIR", "taps": taps.tolist(), "border": border}] * 2, picture)
    for _ in range(2):
        picture = scipy.ndimage.convolve(picture, taps, mode="constant" if border == "zero" else border)
    assert np.allclose(found, picture)
    assert summary(mdsdf, "graph.yaml", "--threads", 1)["buffer_bytes"] < picture.nbytes / 4


@pytest.mark.parametrize("borders", [("nearest", "wrap", "zero"), ("wrap", "mirror", "wrap")])
def test_strips_wrap_round_among_other_borders_and_rates(mdsdf, rng, borders):
    picture, taps = rng.random((4002, 120)), rng.random((3, 3))
    stars = [{"type": "FIR", "taps": taps.tolist(), "border": border} for border in borders]
    stars[1:1] = [{"type": "Expr", "expr": "x + row"}, {"type": "Downsample", "in": [2, 1]}]
    found = mdsdf.star(stars, picture)
    for border in borders:
        picture = scipy.ndimage.convolve(picture, taps, mode="constant" if border == "zero" else border)
        if len(picture) == 4002:
            picture = (picture + np.arange(4002)[:, None])[::2]
    assert np.allclose(found, picture)


def test_each_row_looks_further_ahead_than_the_next(mdsdf, strategy):
    mdsdf("run", mdsdf.write("""
iterations: 9
stars:
  x: {type: Generate, out: [4, 1], expr: row + col ^ 2, dtype: float64}
  sum: {type: Add}
  next: {type: FIR, taps: [0.5, 0], origin: 1}
  y: {type: WriteArray, path: y.npy}
arcs: [x -> sum -> y, {from: sum, to: next, delay: [1, 0]}, next -> sum]
"""), "--strategy", strategy)
    wanted = np.add.outer(np.arange(4.0), np.arange(9) ** 2)
    for row in range(1, 4):
        wanted[row, :-1] += 0.5 * wanted[row - 1, 1:]
    assert np.array_equal(mdsdf.load("y.npy"), wanted)


def test_a_loop_that_no_axis_orders(mdsdf, strategy):
    mdsdf("run", mdsdf.write("""
time: frame
stars:
  x: {type: Generate, out: [5, 8], expr: 1 + row * col, dtype: float64}
  sum: {type: Add}
  y: {type: WriteArray, path: y.npy}
arcs: [x -> sum -> y, {from: sum, to: sum, delay: [2, -1]}, {from: sum, to: sum, delay: [-1, 1]}]
"""), "--strategy", strategy)

    def value(row, col):
        inside = 0 <= row < 5 and 0 <= col < 8
        return 1 + row * col + value(row - 2, col + 1) + value(row + 1, col - 1) if inside else 0

    assert mdsdf.load("y.npy").tolist() == [[value(row, col) for col in range(8)] for row in range(5)]


def test_buffers_beyond_memory_are_refused(mdsdf):
    message = mdsdf("run", mdsdf.write("""
stars: {x: {type: Const, value: 1}, huge: {type: Transpose, in: [3000000, 3000000]}}
arcs: [x -> huge]
"""), status=2).stderr
    assert "graph.yaml:3:" in message and "memory" in message and "'huge'" in message


def test_an_actor_cannot_run(mdsdf):
    assert "Actor" in mdsdf("run", mdsdf.write("stars: {a: {type: Actor}}"), status=2).stderr


@pytest.mark.parametrize("args", [["--threads", 0], ["--iterations", "x"], ["--strategy", "slow"], ["--unknown"]])
def test_a_bad_command_line_gives_status_2(mdsdf, args):
    assert args[0] in mdsdf("run", mdsdf.write(FILTERED_STREAM), *args, status=2).stderr
