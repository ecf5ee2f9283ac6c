"""Each kind of report, as headless Chromium shows it."""
import base64
import io
import json
import os
import shutil

import numpy as np
import pytest
import soundfile
from drawings import CONTROLS, HOSTILE, SCRIPT, chain, picture
from PIL import Image
from selenium import webdriver
from selenium.webdriver.chrome.service import Service

MOST_BYTES = 10_000_000
FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync", "--window-size=1280,900"]


class Browser:
    def __init__(self, driver):
        self.driver = driver

    def load(self, path):
        """Returns what the page asked for besides itself, and what the browser complained of."""
        self.driver.get_log("performance")
        self.driver.get(path.as_uri())
        events = [json.loads(entry["message"])["message"] for entry in self.driver.get_log("performance")]
        urls = [event["params"]["request"]["url"] for event in events if event["method"] == "Network.requestWillBeSent"]
        return [url for url in urls if not url.startswith(("data:", path.as_uri()))], self.driver.get_log("browser")

    def open(self, path):
        assert self.load(path) == ([], [])
        assert path.stat().st_size < MOST_BYTES
        assert self.each("script, [onerror], img:not([src^='data:'])") == []
        assert all(self.each("img", "e.naturalWidth > 0"))
        assert self.each("html", "e.scrollWidth <= innerWidth") == [True]
        assert "cannot be shown" not in self.each("body")[0]

    def each(self, selector, value="e.textContent"):
        return self.driver.execute_script(f"return [...document.querySelectorAll(arguments[0])].map(e => {value})",
                                          selector)

    def rows(self):
        return self.each("tr", "[...e.cells].map(cell => cell.textContent).filter(text => text)")


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else []):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    with webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options) as driver:
        driver.get("about:blank")
        yield Browser(driver)


@pytest.fixture
def report(mdsdf, browser):
    def make(*args, status=0):
        mdsdf(*args, "--report", "report.html", status=status)
        browser.open(mdsdf.folder / "report.html")
        return browser
    return make


def test_the_browser_would_notice_a_request(mdsdf, browser):
    requests, complaints = browser.load(mdsdf.folder / mdsdf.write('<img src="missing.png">', "leaky.html"))
    assert requests == [(mdsdf.folder / "missing.png").as_uri()] and complaints


def test_a_run(mdsdf, report):
    graph = mdsdf.project / "graphs/edges.yaml"
    page = report("run", graph)
    assert page.each("h2") == ["Diagram", "Outputs", "Schedule", "Buffers", "Data spaces", "Time per star"]
    assert {"photo", "slope", "dx", "edge"} <= set(page.each(".diagram text"))
    assert np.array_equal(picture(*page.each("img", "e.src")), Image.open(mdsdf.folder / "edges.png"))
    assert "slope/dx[0..179,0..249]" in page.each("pre")[0]
    rows = {row[0].split()[0]: row[1:] for row in page.rows()}
    for strategy in ("flat", "nested", "compact", "fast"):
        assert f"Buffers ({rows[strategy][0]})" in mdsdf("schedule", graph, "--strategy", strategy).stdout
    assert rows["slope/dx.out"][2:5] == [f"{180 * 250 * 4 / 1024:.1f} KiB", "4 B", "4 B"]
    assert rows["slope/dy"][:2] == ["FIR", str(180 * 250)]


def test_a_wide_diagram_starts_as_an_overview(mdsdf, report):
    page = report("run", mdsdf.project / "graphs/fwi/invert.yaml")
    assert page.each(".diagram", "e.scrollWidth > e.clientWidth") == [False]
    page.each("label", "e.click()")
    assert page.each(".diagram", "e.scrollWidth > e.clientWidth") == [True]


def test_the_data_space_of_chen_and_lees_figure(mdsdf, report):
    page = report("run", mdsdf.write("""
        iterations: 1
        stars: {A: {type: Noise, out: [2, 1]}, B: {type: Reduce, in: [1, 3], op: sum}}
        arcs: [A -> B]"""))
    blocks = page.each(".drawing rect[stroke-width='1.5']", "[e.height.baseVal.value, e.width.baseVal.value]")
    token = min(min(blocks))
    shapes = [(round(height / token), round(width / token)) for height, width in blocks]
    assert shapes == [(2, 1)] * 6 + [(1, 3)] * 4


def test_sounds_play_signals_are_plotted_and_prints_are_kept(mdsdf, report):
    page = report("run", mdsdf.write("""
        stars:
          tone: {type: Generate, out: [2, 12000], expr: 0.5 * sin(col * (row + 1) / 10)}
          sound: {type: WriteAudio, path: tone.flac, rate: 8000}
          array: {type: WriteArray, path: tone.npy}
          plot: {type: Plot, path: tone.svg}
          show: {type: Print, label: first samples, limit: 4}
        arcs: [tone -> sound, tone -> array, tone -> plot, tone -> show]"""))
    assert page.each("figcaption b") == ["tone.flac", "tone.npy", "tone.svg"]
    assert len(page.each("figure svg svg path")) == 4 and len(page.each("figure img")) == 1
    assert page.each("pre")[0].startswith("first samples: float32 [2, 12000]")
    played, rate = soundfile.read(io.BytesIO(base64.b64decode(page.each("audio", "e.src")[0].partition(",")[2])))
    assert rate == 8000 and np.allclose(played, 0.5 * np.sin(np.outer(np.arange(12000), [1, 2]) / 10), atol=1e-3)
    assert page.driver.execute_async_script("""const [done] = arguments, audio = document.querySelector('audio');
        audio.onloadedmetadata = audio.onerror = () => done(audio.duration); audio.load()""") == 1.5


def test_an_analysis(mdsdf, report):
    graph = mdsdf.project / "graphs/analysis/multicast.yaml"
    page = report("analyze", graph, "--tradeoff")
    assert page.each("h2") == ["Diagram", "Firings", "Room against period", "Figures"]
    assert page.each("dd")[0] == "7"  # The slowest star's time.
    assert {"a1 [0, 0]: 0 to 4", "a3 [0, 0]: 4 to 11", "a5 [0, 0]: 11 to 14"} <= set(page.each("rect title"))
    front = json.loads(mdsdf("analyze", graph, "--tradeoff", "--json").stdout)["tradeoff"]
    assert page.each("circle title") == [f"{point['tokens']}, {point['period']:.10g}" for point in front]


def test_an_analysis_of_a_deadlock(mdsdf, report):
    page = report("analyze", mdsdf.write("""
        stars: {a: {type: Actor}, b: {type: Actor}}
        arcs: [{from: a, to: b, produce: 2, consume: 3, capacity: 3}]"""), "--tradeoff")
    assert "deadlocks" in page.each("header")[0]


def test_an_exploration(mdsdf, report):
    graph = mdsdf.project / "graphs/analysis/multicast.yaml"
    page = report("explore", graph)
    assert page.each("h2") == ["Fronts", "The fastest design", "Diagram", "Figures"]
    front = json.loads(mdsdf("explore", graph, "--json").stdout)["front"]
    fastest = min(front, key=lambda design: (design["period"], design["cores"]))
    assert f"{fastest['cores']}, {fastest['period']:.10g}" in page.each("circle title")
    assert {tip.split()[0] for tip in page.each("rect title")} >= {"a1", "a3", "a4", "a5"}


def write_suite(mdsdf, path, shape, cases=("same", "spoiled")):
    """Records baselines, and then adds 0.5 to one token of each case but the first."""
    mdsdf.write({"params": {"bump": 0}, "arcs": ["x -> y"], "stars": {
        "x": {"type": "Generate", "out": shape, "expr": "0.25 + $bump * (row == 0) * (col == 1000)"},
        "y": {"type": {"png": "WriteImage", "npy": "WriteArray"}[path[-3:]], "path": path}}})
    for bump in (0, 0.5):
        mdsdf.write({"cases": [{"name": name, "graph": "graph.yaml", "set": {"bump": bump * (name != cases[0])}}
                               for name in cases]}, "suite.yaml")
        if not bump:
            mdsdf("test", "suite.yaml", "--update")
    return "suite.yaml"


def test_a_suite_shows_one_wrong_pixel_in_a_large_picture(mdsdf, report):
    page = report("test", write_suite(mdsdf, "y.png", [600, 2000]), status=1)
    assert page.each("dd") == ["1", "1"] and page.each("h3") == ["spoiled"]
    assert "at row 0, col 1000" in page.each("pre")[0]
    assert [row[::2][:2] for row in page.rows()[1:]] == [["spoiled", "failed"], ["same", "passed"]]
    assert page.each("figcaption b") == ["found: y.png", "baseline", "difference"]
    found, baseline, difference = map(picture, page.each("img", "e.src"))
    assert found.max() > baseline.max() == 64
    [(row, col)] = np.argwhere(difference)
    assert difference.max() == 255 and row == 0 and col / difference.shape[1] == pytest.approx(0.5, abs=0.01)
    assert page.each(".ringed i", "[e.style.top, e.style.left].map(parseFloat)") == [pytest.approx([0, 50], abs=0.1)]


def test_a_suite_of_signals_and_a_suite_that_passes(mdsdf, report):
    suite = write_suite(mdsdf, HOSTILE[0] + ".npy", [1, 2000])
    page = report("test", suite, "--out", "elsewhere", status=1)
    assert len(page.each("figure > div > svg")) == 3 and HOSTILE[0] in page.each("pre")[0]
    assert report("test", suite, "--case", "same").each("h2") == ["All cases"]


@pytest.mark.parametrize("command", ["run", "analyze", "explore"])
def test_names_stay_text(mdsdf, report, command):
    graph = chain([*HOSTILE, CONTROLS], {"type": "WriteImage", "path": SCRIPT + ".png", "range": "auto"})
    platform = mdsdf.project / "graphs/analysis/multicast.yaml"
    args = {"run": ["--strategy", "flat"], "analyze": [], "explore": ["--platform", platform, "--effort", 0.01]}
    if command != "run":
        graph["stars"] = {name: {"type": "Actor"} for name in graph["stars"]}
    page = report(command, mdsdf.write({**graph, "name": SCRIPT, "description": SCRIPT + CONTROLS}), *args[command])
    assert page.each("h1") == [SCRIPT] and page.driver.title.startswith(SCRIPT)
    assert page.each("h1 + p")[0].startswith(SCRIPT + "bell\ufffd")
    assert set(HOSTILE) <= set(page.each(".diagram text"))
    assert all(name in "".join(page.each("pre, rect title")) for name in HOSTILE)
    assert command != "run" or page.each("figcaption b")[0].endswith(SCRIPT + ".png")


def test_4k_video_of_noise(mdsdf, report):
    page = report("run", mdsdf.write("""
        time: frame
        iterations: 14
        stars: {x: {type: Noise, out: [2160, 3840], distribution: uniform}, y: {type: WriteImage, path: f%02d.pgm}}
        arcs: [x -> y]"""))
    shown = page.each("figcaption b")
    assert (shown[0], shown[-1]) == ("f00.pgm", "f13.pgm") and min(page.each("img", "e.naturalWidth")) >= 300
    assert {f"f{frame:02}.pgm" for frame in range(14)} <= set(page.each("td"))
    for frame in mdsdf.folder.glob("*.pgm"):
        frame.unlink()


def test_500_stars_with_100_outputs(mdsdf, report):
    stars, arcs = {}, []
    for branch in range(100):
        name = "".join(chr(ord("a") + int(digit)) for digit in f"{branch:02}")
        stars |= {f"{name}0": {"type": "Noise", "out": [160, 160]}, f"{name}1": {"type": "Gain", "gain": 2},
                  f"{name}2": {"type": "FIR", "taps": [1, 2, 1]}, f"{name}3": {"type": "Gain", "gain": 2},
                  f"{name}4": {"type": "WriteArray", "path": f"{name}.npy"}}
        arcs.append(" -> ".join(f"{name}{step}" for step in range(5)))
    page = report("run", mdsdf.write({"stars": stars, "arcs": arcs}))
    assert set(stars) <= set(page.each(".diagram text"))
    page.each("label", "e.click()")
    assert min(page.each(".diagram text", "e.getBoundingClientRect().height")) >= 9
    assert len(page.each("figure")) == 60 and "jj.npy" in page.each("td")
