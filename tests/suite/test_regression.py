"""`mdsdf compare` and `mdsdf test`."""
import csv
import json
import os
import signal
import subprocess
import time
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
import soundfile
from PIL import Image


def compare(mdsdf, found, wanted, *args):
    """Returns the JSON, whose verdict the exit status must match."""
    names = []
    for name, content in (("found.npy", found), ("wanted.npy", wanted)):
        if not isinstance(content, str):
            np.save(mdsdf.folder / name, content)
        names.append(content if isinstance(content, str) else name)
    done = subprocess.run([mdsdf.binary, "compare", *names, "--json", *map(str, args)], cwd=mdsdf.folder,
                          capture_output=True, text=True)
    assert done.returncode in (0, 1), done.stderr
    result = json.loads(done.stdout)
    assert result["equal"] == (done.returncode == 0)
    return result


class TestCompare:
    @pytest.mark.parametrize("dtype", ["float32", "complex128", "int16"])
    def test_measures(self, mdsdf, rng, dtype):
        wanted = (rng.normal(size=(2, 150, 200, 3)) * 100).astype(dtype)
        noise = rng.integers(-2, 3, wanted.shape) * (1 + 1j if dtype == "complex128" else 1)
        noise[1, 140, 5, 2] = 9
        found = (wanted + noise).astype(dtype)
        error = np.abs(found.astype(complex) - wanted)
        result = compare(mdsdf, found, wanted, "--atol", 0.3, "--rtol", 0.013)
        assert result["differing"] == np.count_nonzero(~np.isclose(found, wanted.astype(complex), 0.013, 0.3))
        assert result["at"] == [140, 5, 2, 1] and result["max_error"] == pytest.approx(error.max())
        assert result["psnr"] == pytest.approx(20 * np.log10(np.abs(wanted).max() / np.sqrt(np.mean(error**2))))
        assert "at row 140, col 5, plane 2, frame 1" in mdsdf("compare", "found.npy", "wanted.npy", status=1).stdout

    @pytest.mark.parametrize("found, wanted, equal", [
        (np.nan, np.nan, True), (np.inf, np.inf, True), (0.0, -0.0, True), (np.nan, 1, False), (1, np.nan, False),
        (1, np.inf, False), (np.inf, -np.inf, False), (complex(np.nan, 1), complex(1, 1), False)])
    def test_no_tolerance_reaches_nan_or_infinity(self, mdsdf, found, wanted, equal):
        assert compare(mdsdf, [found], [wanted], "--atol", 1e300, "--rtol", 10)["equal"] == equal

    def test_exact_by_default(self, mdsdf):
        assert compare(mdsdf, [2**62 + 1], [2**62])["max_error"] == 1
        assert not compare(mdsdf, [np.nextafter(1, 2)], [1.0])["equal"]
        assert compare(mdsdf, np.float32([[1, 2]]), mdsdf.write("a;b\n1;2\n", "wanted.csv"))["equal"]

    def test_shapes_must_match(self, mdsdf):
        assert compare(mdsdf, np.ones(3), np.ones((1, 3)))["mismatch"] == "the shape is (3,), not (1, 3)"

    def test_pictures(self, mdsdf, rng):
        pixels = rng.integers(0, 200, (20, 30, 3), np.uint8)
        Image.fromarray(pixels).save(mdsdf.folder / "a.png")
        Image.fromarray(pixels).convert("RGBA").save(mdsdf.folder / "opaque.tif")
        Image.fromarray(np.dstack([pixels, pixels[..., 0]])).save(mdsdf.folder / "clear.png")
        assert compare(mdsdf, "a.png", "opaque.tif")["equal"] and not compare(mdsdf, "a.png", "clear.png")["equal"]
        assert compare(mdsdf, "a.png", pixels / np.float32(255))["equal"]
        change = np.zeros_like(pixels)
        change[3, 4, 1], change[5, 6, 2] = 50, 10
        Image.fromarray(pixels + change).save(mdsdf.folder / "b.png")
        result = compare(mdsdf, "b.png", "a.png", "--diff", "diff.png")
        assert result["psnr"] == pytest.approx(10 * np.log10(255**2 / np.mean(change.astype(float)**2)))
        assert np.array_equal(Image.open(mdsdf.folder / "diff.png"), change.max(axis=2) // 10 * 51)
        assert "input" in mdsdf("compare", "b.png", "a.png", "--diff", "a.png", status=2).stderr

    def test_sounds(self, mdsdf, rng):
        samples = rng.integers(-30000, 30000, (50000, 2), np.int16)
        for name, rate in (("a.wav", 8000), ("a.flac", 8000), ("fast.wav", 16000)):
            soundfile.write(mdsdf.folder / name, samples, rate)
        assert compare(mdsdf, "a.wav", "a.flac")["equal"]
        assert "sample rate" in compare(mdsdf, "fast.wav", "a.wav")["mismatch"]


GRAPH = """
params: {file: x.npy, taps: [1], out: y.npy}
stars:
  x: {type: ReadArray, path: $file}
  filter: {type: FIR, taps: $taps, origin: 0}
  half: {type: Downsample, in: 2}
  y: {type: WriteArray, path: $out}
arcs: [x -> filter -> half -> y]
"""
ENDLESS = """
iterations: 100000000
stars: {x: {type: ReadArray, path: x.npy}, few: {type: Downsample, in: 1000000}, check: {type: Print}}
arcs: [x -> few -> check]
"""


@pytest.fixture
def suite(mdsdf):
    """Runs a suite that lies beside the folder of its graphs, and returns its cases by name."""
    for folder in ("graphs", "suite"):
        (mdsdf.folder / folder).mkdir()
    np.save(mdsdf.folder / "graphs/x.npy", np.arange(8.0))
    mdsdf.write(GRAPH, "graphs/fir.yaml")
    mdsdf.write(ENDLESS, "graphs/endless.yaml")

    def run(cases, *args, status=0):
        mdsdf.write({"defaults": {"graph": "../graphs/fir.yaml"}, "cases": cases}, "suite/s.yaml")
        done = mdsdf("test", "suite/s.yaml", "--json", *args, status=status)
        return done.stderr if status == 2 else {case["name"]: case for case in json.loads(done.stdout)["cases"]}
    return run


def statuses(cases):
    return [case["status"] for case in cases.values()]


def start_endless_case(mdsdf):
    mdsdf.write({"cases": ["../graphs/endless.yaml", {"graph": "../graphs/fir.yaml", "expect": {"outputs": "none"}}]},
                "suite/s.yaml")
    process = subprocess.Popen([mdsdf.binary, "test", "suite/s.yaml", "--jobs", "1"], cwd=mdsdf.folder,
                               stdout=subprocess.PIPE, text=True)
    while True:
        assert process.poll() is None
        for status in Path("/proc").glob("[0-9]*/status"):
            try:
                if f"PPid:\t{process.pid}\n" in status.read_text():
                    return process, int(status.parent.name)
            except OSError:
                pass
        time.sleep(0.005)


class TestSuite:
    def test_baselines_are_recorded_only_when_asked(self, mdsdf, suite):
        baseline = mdsdf.folder / "suite/baselines/s/fir/y.npy"
        assert "is missing" in suite([{}], status=1)["fir"]["message"] and not baseline.parent.parent.exists()
        assert statuses(suite([{}], "--update")) == ["recorded"] and list(np.load(baseline)) == [0, 2, 4, 6]
        assert statuses(suite([{}])) == ["passed"]
        changed = {"set": {"taps": [1.001]}}
        assert suite([changed], status=1)["fir"]["outputs"][0]["max_error"] == pytest.approx(0.006)
        near = {**changed, "expect": {"outputs": {"y.npy": {"rtol": 0.002}}}}
        assert statuses(suite([near], "--update")) == ["passed"] and np.load(baseline)[1] == 2
        assert statuses(suite([changed], "--update")) == ["recorded"] and np.load(baseline)[1] == 2.002

    def test_an_output_of_an_earlier_run_does_not_count(self, suite):
        suite([{}], "--update")
        assert "did not write 'y.npy'" in suite([{"set": {"out": "z.npy"}}], status=1)["fir"]["message"]

    def test_a_sweep_has_a_folder_and_a_row_for_each_case(self, mdsdf, suite):
        sweep = {"name": "s", "matrix": {"taps": [2, [1, -1]], "out": ["y.npy", "=1+1,\"a\" <b>.npy"]}}
        cases = suite([sweep], "--update", "--out", "o", "--jobs", 3)
        rows = list(csv.DictReader(open(mdsdf.folder / "o/results.csv")))
        assert [row["case"] for row in rows] == list(cases) and rows[0]["case"] == "s/taps=2,out=y.npy"
        assert [(row["taps"], row["out"][:3]) for row in rows] == [
            ("2", "y.n"), ("2", "'=1"), ("[1, -1]", "y.n"), ("[1, -1]", "'=1")]
        assert list(mdsdf.load(f"o/{rows[2]['case']}/y.npy")) == [0, 1, 1, 1]
        assert len(suite([sweep], "--filter", "taps=2*")) == 2
        assert "no case matches" in suite([sweep], "--filter", "nothing", status=2)

    def test_cases_that_share_a_baseline_must_agree(self, suite):
        expect = {"outputs": {"y.npy": {"baseline": "one.npy"}}}
        agreeing = suite([{"strategy": ["flat", "fast"], "expect": expect}], "--update", "--jobs", 1)
        assert statuses(agreeing) == ["recorded", "passed"]
        differing = suite([{"matrix": {"taps": [1, 2]}, "expect": expect}], "--update", "--jobs", 1, status=1)
        assert statuses(differing) == ["passed", "failed"]

    def test_repetitions_memory_and_errors(self, suite):
        missing = {"file": "gone.npy"}
        cases = [({"repetitions": {"x": [1, 2], "y": 1}, "memory": "1 KiB"}, {}, ""),
                 ({"repetitions": {"x": 3}}, {}, "are [1, 2], not [1, 3]"), ({"repetitions": {"z": 1}}, {}, "no star"),
                 ({"memory": 8}, {}, "the budget is 8"), ({"error": "no such FILE"}, missing, ""),
                 ({"error": "deadlock"}, missing, "not with 'deadlock'"), ({"error": "fir.yaml"}, missing, "not with"),
                 ({"error": "deadlock"}, {}, "should fail"), ({"outputs": "none"}, missing, "status 2")]
        results = suite([{"name": f"c{i}", "strategy": "flat", "expect": expect, "set": given}
                         for i, (expect, given, _) in enumerate(cases)], status=1)
        for result, (_, _, cause) in zip(results.values(), cases, strict=True):
            assert cause in result["message"] and result["status"] == ("failed" if cause else "passed")

    def test_a_hang_fails_alone(self, mdsdf, suite):
        cases = [{"graph": "../graphs/e*.yaml", "timeout": 0.2}, {"expect": {"outputs": "none"}},
                 {"name": "odd", "set": {"file": "<&\x01\"]]>"}}]
        assert statuses(suite(cases, "--junit", "junit.xml", status=1)) == ["failed", "passed", "failed"]
        root = ElementTree.parse(mdsdf.folder / "junit.xml").find("testsuite")
        assert (root.get("tests"), root.get("failures")) == ("3", "2")
        assert "time limit" in root[0][0].get("message") and len(root[1]) == 0 and '<& "]]>' in root[2][0].text

    def test_a_crash_fails_alone(self, mdsdf, suite):
        process, child = start_endless_case(mdsdf)
        os.kill(child, signal.SIGKILL)
        printed = process.communicate(timeout=60)[0]
        assert process.returncode == 1 and "it crashed" in printed and "1 passed, 1 failed" in printed

    def test_an_interrupt_ends_the_cases_too(self, mdsdf, suite):
        process, child = start_endless_case(mdsdf)
        process.terminate()
        assert process.wait(60) == -signal.SIGTERM
        assert not Path(f"/proc/{child}").exists() and not (mdsdf.folder / "results").exists()

    def test_a_suite_writes_only_in_its_folders(self, mdsdf, suite):
        for link in ("results/link", "suite/baselines/s/linked"):
            (mdsdf.folder / link).parent.mkdir(parents=True)
            (mdsdf.folder / link).symlink_to(mdsdf.folder / "suite")
        np.save(mdsdf.folder / "suite/mine.npy", [1.0])
        before = {path: path.read_bytes() for path in mdsdf.folder.rglob("*.npy")}
        cases = suite([{"name": "up", "set": {"out": "../../away.npy"}},
                       {"name": "absolute", "set": {"y.path": str(mdsdf.folder / "away.npy")}},
                       {"name": "link", "set": {"out": "away.npy"}},
                       {"name": "linked", "set": {"out": "mine.npy"}},
                       {"name": "reference", "expect": {"outputs": {"y.npy": {"reference": "mine.npy"}}}},
                       {"name": "missing", "expect": {"outputs": {"y.npy": {"reference": "away.npy"}}}},
                       {"name": "script", "expect": {"outputs": {"y.npy": {"baseline": "away.sh"}}}},
                       {"name": "../../away", "expect": {"outputs": "none"}}], "--update", status=1)
        assert statuses(cases) == ["failed"] * 7 + ["passed"] and not list(mdsdf.folder.rglob("away*"))
        assert before == {path: path.read_bytes() for path in before}
        assert "among the baselines" in suite([{}], "--out", "suite/baselines/s", status=1)["fir"]["message"]

    def test_a_suite_runs_no_program(self, mdsdf, suite):
        words = ["$$(touch ran)", "`touch ran`", "; touch ran", "--report=ran"]
        suite([{"name": words[0], "matrix": {"file": words}}, {"graph": words[1:]}], status=1)
        assert not list(mdsdf.folder.rglob("ran"))

    def test_baselines_and_references_may_lie_elsewhere(self, mdsdf, suite):
        suite([{}], "--update", "--baselines", "store")
        assert not (mdsdf.folder / "suite/baselines").exists()
        expect = {"outputs": {"y.npy": {"reference": "../store/fir/y.npy"}}}
        assert statuses(suite([{"matrix": {"taps": [1, 2]}, "expect": expect}], status=1)) == ["passed", "failed"]

    def test_a_plot_is_compared_as_text(self, mdsdf, suite):
        mdsdf.write(GRAPH.replace("WriteArray", "Plot").replace("y.npy", "y.svg"), "graphs/fir.yaml")
        suite([{}], "--update")
        assert statuses(suite([{}])) == ["passed"]
        assert "has changed" in suite([{"set": {"taps": -1}}], status=1)["fir"]["message"]

    def test_no_field_of_the_table_is_a_formula(self, mdsdf, suite):
        values = ["=1", "+A1", "-A1", "@x", "-nan(A1)", "-2.5"]
        suite([{"name": "-x", "matrix": {"=p": values}}], status=1)
        header, *rows = csv.reader(open(mdsdf.folder / "results/results.csv"))
        assert header[1] == "'=p" and [row[1] for row in rows] == [*("'" + text for text in values[:-1]), "-2.5"]
        assert rows[0][0].startswith("'-x")

    def test_a_list_runs_nothing(self, mdsdf, suite):
        assert list(suite([{"graph": "../graphs/*.yaml"}], "--list")) == ["endless", "fir"]
        assert mdsdf("test", "suite/s.yaml", "--list", "--case=fir").stdout == "fir\n"
        assert not (mdsdf.folder / "results").exists()

    @pytest.mark.parametrize("cases, cause", [
        ([], "no 'cases'"), ([{"expct": {}}], "'expect'"), ([{}, {}], "two cases"), ([{"timeout": 0}], "seconds"),
        ([{"matrix": {"a": []}}], "no values"), ([{"expect": {"outputs": ["../y.npy"]}}], "no file"),
        ([{"expect": {"outputs": {"y.npy": {"baseline": "../y.npy"}}}}], "folder of baselines"),
        ([{"expect": {"error": "x", "memory": 1}}], "nothing else"),
        ([{"matrix": {name: list(range(99)) for name in "abcdefghijkl"}}], "limit")])
    def test_faults_in_the_suite_are_located(self, suite, cases, cause):
        message = suite(cases, status=2)
        assert message.startswith("suite/s.yaml:") and cause in message


def test_the_examples_match_their_baselines(mdsdf):
    done = subprocess.run([mdsdf.project / "scripts/regress.sh", "--out", mdsdf.folder, "--json"],
                          env={**os.environ, "MDSDF": str(mdsdf.binary)}, capture_output=True, text=True)
    cases = json.loads(done.stdout)["cases"]
    assert {case["name"]: case["message"] for case in cases if case["status"] != "passed"} == {}
    covered = {(mdsdf.project / "tests/graphs" / case["graph"]).resolve() for case in cases}
    for pattern in ("*.yaml", "paper/*.yaml", "fwi/*.yaml", "bnn/classify.yaml"):
        assert set((mdsdf.project / "graphs").glob(pattern)) <= covered
