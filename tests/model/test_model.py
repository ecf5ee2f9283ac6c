"""Rates, repetitions, types and lengths, and the diagnostic for each way that they can be wrong."""
import json

import numpy as np
import pytest

SOURCE = "x: {type: Generate, out: [4, 6], expr: row + col}"
SINK = "y: {type: WriteArray, path: y.npy}"


def graph(stars, arcs, top=""):
    return f"{top}\nstars:\n" + "".join(f"  {s}\n" for s in stars) + "arcs:\n" + "".join(f"  - {a}\n" for a in arcs)


def scheduled(mdsdf, text, *args):
    return json.loads(mdsdf("schedule", mdsdf.write(text), "--json", *args).stdout)


def repetitions(mdsdf, text):
    return {name: star["repetitions"] for name, star in scheduled(mdsdf, text)["stars"].items()}


def test_all_is_one_least_iteration_of_the_stars_upstream_alone(mdsdf):
    found = repetitions(mdsdf, graph([SOURCE, "thin: {type: Downsample, in: [3, 4]}",
                                      "sum: {type: Reduce, in: all, op: sum}"],
                                     ["x -> thin", "x -> sum"]))
    assert found["x"] == found["sum"] == [3, 2, 1, 1]


def test_all_on_a_loop_comes_from_its_other_stars(mdsdf):
    found = repetitions(mdsdf, graph([SOURCE, "sum: {type: Add}", "flip: {type: Flip, axis: row}",
                                      "dct: {type: DCT, in: [8, 4]}"],
                                     ["x -> sum -> flip -> dct", "{from: dct, to: sum, delay: 1}"], "time: frame"))
    assert found["sum"] == [8, 12, 1, 1] and found["flip"] == [1, 1, 1, 1]


def test_a_loop_takes_the_least_type(mdsdf):
    text = graph(["x: {type: Const, value: 1, dtype: uint8}", "sum: {type: Add}"],
                 ["x -> sum", "{from: sum, to: sum, delay: 1}"])
    assert [buffer["type"] for buffer in scheduled(mdsdf, text)["buffers"]] == ["uint8", "int32"]


@pytest.mark.parametrize("initial, dtype", [(7, "uint8"), (-1, "int16"), (0.5, "float32")])
def test_an_initial_value_widens_a_type_that_cannot_hold_it(mdsdf, initial, dtype):
    mdsdf("run", mdsdf.write(graph(["x: {type: Const, value: [200, 201], dtype: uint8}", SINK],
                                   [f"{{from: x, to: y, delay: 1, initial: {initial}}}"])))
    assert mdsdf.load("y.npy").dtype == dtype and mdsdf.load("y.npy").tolist() == [initial, 200]


def test_the_summary_counts_the_zeros_that_pad_a_stream(mdsdf):
    np.save(mdsdf.folder / "x.npy", np.ones(9))
    text = graph(["x: {type: ReadArray, path: x.npy}", "sum: {type: Reduce, in: 4, op: sum}", SINK], ["x -> sum -> y"])
    assert "3 zeros" in mdsdf("run", mdsdf.write(text)).stdout
    assert mdsdf.load("y.npy").tolist() == [4, 4, 1]


@pytest.mark.parametrize("command", ["run", "check"])
def test_a_delay_past_the_edge_draws_a_warning(mdsdf, command):
    done = mdsdf(command, mdsdf.write(graph([SOURCE, SINK], ["{from: x, to: y, delay: [4, 0]}"])))
    assert "graph.yaml:6:" in done.stderr and "warning" in done.stderr and "unread" in done.stderr


@pytest.mark.parametrize("star, warning", [
    ("{type: FIR, taps: [[1], [2], [1]]}", "spans 3 rows"), ("{type: Rank, size: [3]}", "spans 3 rows"),
    ("{type: FFT, in: all}", "out: all"), ("{type: FIR, taps: [1, 2, 1]}", None)])
def test_a_size_that_misses_a_signal_draws_a_warning(mdsdf, star, warning):
    np.save(mdsdf.folder / "x.npy", np.ones(9))
    done = mdsdf("run", mdsdf.write(graph(["x: {type: ReadArray, path: x.npy}", f"s: {star}", SINK], ["x -> s -> y"])))
    assert warning in done.stderr if warning else not done.stderr


def test_a_repeat_along_frames_has_no_buffer(mdsdf):
    text = graph([SOURCE, "hold: {type: Repeat, out: [1, 1, 1, 1000]}",
                  "sum: {type: Reduce, in: [1, 1, 1, 4], op: sum}"],
                 ["x -> hold -> sum"], "time: frame")
    assert scheduled(mdsdf, text)["total_bytes"] == 4 * 6 * 4


def test_a_loop_of_forks_runs(mdsdf):
    mdsdf("run", mdsdf.write(graph(["a: {type: Fork}", "b: {type: Fork}", SINK],
                                   ["a -> b -> y", "{from: b, to: a, delay: 2, initial: [3, 4]}"], "iterations: 5")))
    assert mdsdf.load("y.npy").tolist() == [3, 4, 3, 4, 3]


FAULTS = {
    "inconsistent": (
        [SOURCE, "half: {type: Downsample, in: [2, 1]}", "sum: {type: Add}"], ["x -> half -> sum", "x -> sum"], "",
        ["graph.yaml:7:", "inconsistent", "x -> half -> sum <- x", "row axis",
         "needs 2 by way of x -> half -> sum, but 4"]),
    "inconsistent self-loop": (
        ["a: {type: Actor}"], ["{from: a, to: a, produce: 2, consume: 3, delay: 9}"], "",
        ["inconsistent", "a -> a", "col"]),
    "all without a size": (
        ["flip: {type: Flip, axis: row}", "gain: {type: Gain, gain: 2}"],
        ["flip -> gain", "{from: gain, to: flip, delay: 1}"], "time: frame", ["graph.yaml:3:", "give a number"]),
    "all along a stream": ([SOURCE, "fft: {type: FFT}"], ["x -> fft"], "", ["graph.yaml:4:", "'in'", "time is col"]),
    "untiled file": (
        ["x: {type: ReadArray, path: seven.npy}", "half: {type: Downsample, in: [2, 1]}"], ["x -> half"], "",
        ["graph.yaml:4:", "'half'", "7 rows", "'x'", "Pad (to 8)", "Crop (to 6)"]),
    "files of two sizes": (
        ["a: {type: ReadArray, path: seven.npy}", "b: {type: ReadArray, path: fourteen.npy}", "sum: {type: Add}"],
        ["a -> sum", "b -> sum"], "", ["graph.yaml:4:", "14 rows", "7 rows"]),
    "initial too large": (
        [SOURCE, SINK], ["{from: x, to: y, delay: 1, initial: [[1], [2], [3], [4], [5]]}"], "",
        ["graph.yaml:6:", "5 rows"]),
    "initial beyond fixed point": (
        ["x: {type: Const, value: 0.5, dtype: fixed1.7}", SINK], ["{from: x, to: y, delay: 1, initial: 1}"], "",
        ["graph.yaml:6:", "fixed1.7"]),
    "wrap along time": (
        [SOURCE, "f: {type: FIR, taps: [1, 2, 3], border: wrap}"], ["x -> f"], "iterations: 2",
        ["graph.yaml:4:", "one iteration"]),
    "fixed point round a loop": (
        ["x: {type: Const, value: 0.5, dtype: fixed1.7}", "sum: {type: Add}"],
        ["x -> sum", "{from: sum, to: sum, delay: 1}"], "", ["graph.yaml:4:", "Cast"]),
    "too many firings": (
        ["a: {type: Actor}", "b: {type: Actor}", "c: {type: Actor}"],
        ["{from: a, to: b, produce: 4000000000, consume: 1}", "{from: b, to: c, produce: 4000000000, consume: 1}"], "",
        ["2^62", "'c'"]),
    "too long a run": ([SOURCE, SINK], ["x -> y"], "iterations: 2 ^ 61", ["2^62", "'x'"]),
    "too long a delay": ([SOURCE, SINK], ["{from: x, to: y, delay: 2 ^ 50}"], "", ["graph.yaml:6:", "2^40"]),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_diagnostic(mdsdf, fault):
    np.save(mdsdf.folder / "seven.npy", np.ones((7, 2)))
    np.save(mdsdf.folder / "fourteen.npy", np.ones((14, 2)))
    *parts, mentions = FAULTS[fault]
    message = mdsdf("schedule", mdsdf.write(graph(*parts)), status=2).stderr
    assert message.startswith("graph.yaml:") and [text for text in mentions if text not in message] == []
