"""The Plot star. Values are read back from the drawing by way of its own ticks."""
import re

import cv2
import numpy as np
import pytest
from drawings import CONTROLS, HOSTILE, SCRIPT, parse, picture, words


def plot(mdsdf, *signals, status=0, args=(), **settings):
    stars = {"plot": {"type": "Plot", "path": "plot.svg", **settings}}
    for i, signal in enumerate(signals):
        np.save(mdsdf.folder / f"x{i}.npy", signal)
        stars[f"x{i}"] = {"type": "ReadArray", "path": f"x{i}.npy"}
    graph = {"stars": stars, "arcs": [f"x{i} -> plot" for i in range(len(signals))]}
    done = mdsdf("run", mdsdf.write(graph), *args, status=status)
    return done.stderr if status else parse(mdsdf.folder / "plot.svg")


def ticks(svg, anchor, coordinate):
    """The pixels and the values of one axis."""
    return np.array([(float(text.get(coordinate)), float(text.text)) for text in svg.findall("{*}text")
                     if text.get("text-anchor") == anchor and re.fullmatch(r"[\d.e+-]+", text.text)]).T


def lines(svg, scale=lambda value: value):
    """Each line's points, in the units of the axes."""
    across, (pixels, values) = np.polyfit(*ticks(svg, "middle", "x"), 1), ticks(svg, "end", "y")
    up = np.polyfit(pixels, scale(values), 1)
    points = [np.array(re.findall(r"[ML]([\d.-]+) ([\d.-]+)", path.get("d")), float)
              for path in svg.findall("{*}svg/{*}path")]
    return [(np.polyval(across, line[:, 0]), np.polyval(up, line[:, 1])) for line in points]


def test_lines_with_axes_labels_and_a_legend(mdsdf, rng):
    signals = rng.uniform(-3, 5, (2, 50))
    svg = plot(mdsdf, *signals, title="Two", xlabel="Hz", ylabel="dB", legend=["left", "right"], xrange=[100, 590])
    assert {"Two", "Hz", "dB", "left", "right"} <= set(words(svg))
    for (x, y), signal in zip(lines(svg), signals, strict=True):
        assert np.allclose(x, np.arange(100, 600, 10), atol=0.2) and np.allclose(y, signal, atol=0.01)


@pytest.mark.parametrize("size", [1e-200, 1e-5, 1, 1.5e6, 1e300])
def test_ticks_tell_the_truth_at_any_size(mdsdf, size):
    signal = np.array([0, 1, 0.25, -0.5])
    svg = plot(mdsdf, signal * size)
    assert np.allclose(lines(svg, lambda values: values / size)[0][1], signal, atol=0.002)
    assert len({word.partition("e")[2] for word in words(svg) if re.fullmatch(r"[\d.-]+e.*", word)}) <= 1


def test_a_logarithmic_scale(mdsdf):
    assert np.allclose(lines(plot(mdsdf, 10.0 ** np.arange(-4, 5), log=True), np.log10)[0][1], range(-4, 5), atol=0.01)


def test_a_long_line_keeps_its_peaks_in_a_small_file(mdsdf):
    signal = np.zeros(1_000_000, np.float32)
    signal[123_456], signal[900_001] = 7, -2
    [(x, y)] = lines(plot(mdsdf, signal))
    assert np.allclose([y.max(), y.min()], [7, -2], atol=0.01) and abs(x[y.argmax()] - 123_456) < 1000
    assert (mdsdf.folder / "plot.svg").stat().st_size < 50_000


def test_a_long_ramp_is_no_staircase(mdsdf):
    [(x, y)] = lines(plot(mdsdf, np.arange(120_000.0)))
    assert np.abs(x - y).max() < 40  # Half a step would be 50.


def test_what_is_not_finite_leaves_a_gap(mdsdf):
    [path] = plot(mdsdf, np.array([1, 2, np.nan, 3, 4, np.inf, 5])).findall("{*}svg/{*}path")
    assert re.findall("[ML]", path.get("d")) == list("MLMLM")
    assert plot(mdsdf, np.full(4, np.nan)).findall("{*}svg/{*}path") == []


def test_a_heat_map_and_its_colour_bar(mdsdf, rng):
    levels = rng.integers(0, 256, (20, 30), np.uint8)
    svg = plot(mdsdf, levels * 2.0 - 10, range=[-10, 500])
    cells, bar = svg.findall("{*}image")
    viridis = cv2.applyColorMap(np.arange(256, dtype=np.uint8), cv2.COLORMAP_VIRIDIS)[:, 0, ::-1].astype(int)
    assert np.abs(picture(cells.get("href"))[..., :3] - viridis[levels]).max() <= 2
    assert np.abs(picture(bar.get("href"))[::-1, 0, :3] - viridis).max() <= 2
    top = float(bar.get("y"))
    ends = np.polyval(np.polyfit(*ticks(svg, "start", "y"), 1), [top, top + float(bar.get("height"))])
    assert np.allclose(ends, [500, -10], atol=0.5)


def test_the_file_is_the_same_under_every_strategy(mdsdf, rng):
    matrix, files = rng.normal(size=(9, 1300)), set()
    for strategy in ("flat", "compact", "fast"):
        assert "means of 1 × 3 tokens" in words(plot(mdsdf, matrix, args=["--strategy", strategy]))
        files.add((mdsdf.folder / "plot.svg").read_text())
    assert len(files) == 1


def test_words_stay_text(mdsdf):
    svg = plot(mdsdf, np.ones((len(HOSTILE), 40)), title=SCRIPT, xlabel=HOSTILE[0], ylabel=CONTROLS, legend=HOSTILE)
    assert {SCRIPT, *HOSTILE, "bell\ufffd esc\ufffd[31m csi\x9b end"} <= set(words(svg))


@pytest.mark.parametrize("inputs, settings, message", [
    (1, {"path": "plot.png"}, "must end in .svg"), (2, {"kind": "heatmap"}, "one input, not 2"),
    (1, {"kind": "lines"}, "more lines than the limit"), (1, {"log": True, "range": [0, 1]}, "must be positive")])
def test_refusals(mdsdf, inputs, settings, message):
    assert message in plot(mdsdf, *np.ones((inputs, 70, 70)), status=2, **settings)
    assert not list(mdsdf.folder.glob("plot.*"))
