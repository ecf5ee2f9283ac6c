"""`mdsdf split` gives what `mdsdf run` gives, or refuses. Here the tests carry the tasks, in place of Dask."""
import json
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
import soundfile
from PIL import Image


def carry(mdsdf, task, results):
    """Runs a task among copies of its files."""
    root = results / task["name"] / "in"
    for file in task["files"]:
        copy = root / file["path"][1:]
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(Path(file["path"]).read_bytes()[file["offset"]:][:file["bytes"]])
    folder, out = root / task["folder"][1:], root.with_name("out")
    folder.mkdir(parents=True, exist_ok=True)
    # Nothing leads back to the originals, but for the input that is split, which a worker never opens.
    assert not [text for text in task["arguments"] if re.search("(^|=)/", text) and "pictures.npy" not in text]
    done = subprocess.run([mdsdf.binary, *task["arguments"], f"--out={out}"], cwd=folder, capture_output=True,
                          text=True)
    outcome = {"timed_out": False, "signal": 0, "status": done.returncode, "stdout": done.stdout, "stderr": done.stderr,
               "seconds": 0, "outputs": [path.name for path in out.glob("*")]}
    root.with_name("outcome.json").write_text(json.dumps(outcome))


def split(mdsdf, *args, status=0):
    results = mdsdf.folder / "tasks"
    shutil.rmtree(results, ignore_errors=True)
    args = ["split", "--parts=3", "--out=joined", *args]
    for task in json.loads(mdsdf(*args, "--tasks", results).stdout):
        carry(mdsdf, task, results)
    return mdsdf(*args, "--finished", results, "--json", status=status)


def assert_same_as_whole(mdsdf, graph, *args, sets=(), tolerance=0):
    """Returns the parts."""
    sets = [f"--set={text}" for text in sets]
    whole = json.loads(mdsdf("run", graph, *sets, "--out=whole", "--json").stdout)["outputs"]
    joined = json.loads(split(mdsdf, graph, *sets, *args).stdout)
    assert whole and sorted(joined["outputs"]) == sorted(name.replace("whole", "joined", 1) for name in whole)
    for name in whole:
        found = name.replace("whole", "joined", 1)
        if tolerance:
            mdsdf("compare", found, name, "--atol", tolerance)
        else:
            assert (mdsdf.folder / found).read_bytes() == (mdsdf.folder / name).read_bytes(), name
    return joined["parts"]


@pytest.fixture
def chain(mdsdf, rng):
    """Writes the graph x -> stars -> y. A star's `arc` is that into it, and its `also` is a second source for it."""
    np.save(mdsdf.folder / "x.npy", rng.integers(0, 99, (5, 12, 6, 1)).astype(np.float32))
    np.save(mdsdf.folder / "mask.npy", rng.integers(0, 9, (12, 6)).astype(np.float32))

    def write(*middle, source={}, **top):
        stars, arcs, last = {"x": {"type": "ReadArray", "path": "x.npy", **source}}, [], "x"
        for name, star in [*((f"s{i}", dict(star)) for i, star in enumerate(middle)),
                           ("y", {"type": "WriteArray", "path": "y.npy"})]:
            arcs.append({"from": last, "to": name, **star.pop("arc", {})})
            if "also" in star:
                stars["other"] = star.pop("also")
                arcs.append({"from": "other", "to": name})
            stars[name], last = star, name
        return mdsdf.write({"stars": stars, "arcs": arcs, **top})
    return write


def plus(source):
    return {"type": "Add", "also": source}


ACROSS = {"type": "FIR", "taps": [[1, 2, 1]]}
MASK = plus({"type": "ReadArray", "path": "mask.npy"})
SAFE = {
    "a window along another axis": ("row", [ACROSS], [4, 8]),
    "state along another axis": ("row", [{"type": "IIR", "b": [1], "a": [1, -1]}], [4, 8]),
    "a delay along another axis": ("col", [{"type": "Gain", "gain": 2, "arc": {"delay": [1, 0, 0, 1]}}], [2, 4]),
    "a position on another axis": ("row", [{"type": "Expr", "expr": "x + col * frame"}], [4, 8]),
    "the whole of other axes": ("frame", [{"type": "Reduce", "op": "max"}], [2, 4]),
    "a mask for each frame": ("frame", [MASK], [2, 4]),
    "blocks of 2 and 3": ("row", [{"type": "Flip", "in": [2, 1], "axis": "row"},
                                  {"type": "Downsample", "in": [3, 1]}], [6]),
    "a tiled constant": ("row", [plus({"type": "Const", "value": [[1], [2], [3]]})], [6, 9]),
    "a last block that is not full": ("frame", [{"type": "Reduce", "in": [1, 1, 1, 2], "op": "sum"}], [2, 4]),
    "blocks that change shape": ("col", [{"type": "Transpose", "in": [4, 2]}, {"type": "Repeat", "out": 2}], [2, 4]),
    "the input's extent": ("row", [{"type": "Gain", "gain": "rows(x)"}], [4, 8]),
    "fixed point": ("row", [{"type": "Cast", "dtype": "fixed40.20"}], [4, 8]),
}
UNSAFE = [
    ("col", [ACROSS], "'s0' has a window"),
    ("col", [{"type": "Resample", "in": 2, "out": 3}], "'s0' has a window"),
    ("col", [{"type": "IIR", "b": [1], "a": [1, -1]}], "'s0' carries state"),
    ("frame", [{"type": "Fork", "arc": {"delay": 1}}], "x -> s0 has a delay"),
    ("row", [{"type": "Fork", "arc": {"delay": [-1, 0]}}], "x -> s0 has a delay"),
    ("row", [{"type": "Fork", "arc": {"delay": [0, 1], "initial": [[1], [2], [3]]}}], "initial values"),
    ("row", [ACROSS, {"type": "Reduce", "op": "max"}], "'s1' takes that whole axis"),
    ("row", [{"type": "Flip", "in": [4, 1], "axis": "row"}, {"type": "Downsample", "in": [3, 1]}], "no place"),
    ("row", [{"type": "Expr", "expr": "x * row"}], "'s0' depends on its position"),
    ("frame", [plus({"type": "Generate", "expr": "frame"})], "'other' depends on its position"),
    ("col", [plus({"type": "Generate", "expr": "sin(pi * col / 2)"})], "'other' depends on its position"),
    ("frame", [plus({"type": "Noise"})], "'other' depends on its position"),
    ("row", [MASK], "'other' reads another file"),
    ("frame", [plus({"type": "ReadArray", "path": "x.npy"})], "'other' reads another file"),
]


@pytest.mark.parametrize("axis, stars, cuts", SAFE.values(), ids=SAFE)
def test_a_safe_split_changes_no_byte(mdsdf, chain, axis, stars, cuts):
    parts = assert_same_as_whole(mdsdf, chain(*stars), "--input=x", "--axis", axis)
    assert [start for start, _ in parts] == [0, *cuts]


@pytest.mark.parametrize("axis, stars, cause", UNSAFE)
def test_a_split_that_would_change_the_result_is_refused(mdsdf, chain, axis, stars, cause):
    message = mdsdf("split", chain(*stars), "--input=x", "--axis", axis, "--tasks=tasks", status=2).stderr
    assert re.match(rf"graph.yaml:\d+:\d+: error: splitting 'x' along {axis} would change the result", message)
    assert cause in message and not (mdsdf.folder / "tasks").exists()


def test_the_length_of_the_run_is_kept(mdsdf, chain):
    assert "'iterations'" in mdsdf("split", chain(iterations=7), status=2).stderr
    assert "repeats its file" in mdsdf("split", chain(source={"repeat": True}), status=2).stderr
    assert "whole axis" in mdsdf("split", chain(source={"out": "all"}), "--axis=row", status=2).stderr
    assert_same_as_whole(mdsdf, chain(iterations=7), "--axis=row")
    assert_same_as_whole(mdsdf, chain(source={"repeat": True, "out": [1, 1, 1, 2]}, iterations=4), "--axis=row")
    longer = chain({"type": "Downsample", "in": [1, 1, 1, 2]}, iterations=2)
    assert "would fire" in mdsdf("split", longer, "--axis=row", "--local=s0", status=2).stderr


def test_every_source_has_been_judged(mdsdf):
    """A new source that depends on its position must be Positional; then add it here."""
    sources = re.search(r"(?m)^Sources.*\n((?:  .*\n)+)", mdsdf("stars").stdout)[1]
    assert set(re.findall(r"(?m)^  (\w+)", sources)) == {"Const", "Generate", "Noise", "Taper"}


def test_the_network_splits_by_picture(mdsdf, rng):
    np.save(mdsdf.folder / "pictures.npy", rng.integers(0, 256, (4, 32, 32, 3), np.uint8))
    graph = mdsdf.project / "graphs/bnn/classify.yaml"
    assert len(assert_same_as_whole(mdsdf, graph, sets=[f"images={mdsdf.folder}/pictures.npy"])) == 3


def test_the_inversion_splits_by_layer(mdsdf):
    graph = mdsdf.project / "graphs/fwi/layers.yaml"
    assert "--local compare" in mdsdf("split", graph, "--axis=row", status=2).stderr
    parts = assert_same_as_whole(mdsdf, graph, "--axis=row", "--local=compare", sets=["outer=2", "inner=3"])
    assert parts == [[0, 16], [16, 24], [24, 32]]


def test_pictures_keep_their_numbers_and_their_range(mdsdf, rng):
    for number in range(11):
        Image.fromarray(rng.integers(0, 20 * number + 9, (6, 8), np.uint8)).save(mdsdf.folder / f"in{number}.png")
    np.save(mdsdf.folder / "taps.npy", [[1.0, 2, 1]])
    graph = mdsdf.write("""
        stars:
          x: {type: ReadImage, path: "in*.png"}
          blur: {type: FIR, taps: none.npy}
          y: {type: WriteImage, path: "sub/out%02d.png", range: auto}
          table: {type: Reduce, in: [1, all], op: max}
          z: {type: WriteArray, path: z.csv, axes: [frame, row]}
        arcs: [x -> blur -> y, blur -> table -> z]""")
    for axis in ("frame", "row"):
        assert_same_as_whole(mdsdf, graph, "--axis", axis, sets=[f"blur.taps={mdsdf.folder}/taps.npy"])


def test_sound_keeps_its_rate(mdsdf, rng):
    soundfile.write(mdsdf.folder / "x.wav", rng.uniform(-1, 1, (1001, 2)), 8000)
    graph = mdsdf.write("""
        stars: {x: {type: ReadAudio, path: x.wav}, half: {type: Downsample, in: 2}, y: {type: WriteAudio, path: y.flac}}
        arcs: [x -> half -> y]""")
    assert assert_same_as_whole(mdsdf, graph) == [[0, 334], [334, 668], [668, 1001]]
    assert soundfile.info(mdsdf.folder / "joined/y.flac").samplerate == 4000


def test_a_failed_part_leaves_the_earlier_outputs(mdsdf, chain):
    x = np.zeros((6, 2, 2, 1), np.int32)
    np.save(mdsdf.folder / "x.npy", x)
    graph = chain({"type": "Expr", "expr": "x * x"})
    split(mdsdf, graph)
    x[0], x[3] = 5, 2**30
    np.save(mdsdf.folder / "x.npy", x)
    message = split(mdsdf, graph, status=1).stderr
    assert "frames 2 to 3" in message and "overflow" in message
    assert [path.name for path in (mdsdf.folder / "joined").iterdir()] == ["y.npy"]
    assert not mdsdf.load("joined/y.npy").any()


def test_a_short_result_is_not_joined(mdsdf, chain):
    split(mdsdf, chain())
    (mdsdf.folder / "tasks/part-1/out/0.tokens").write_bytes(b"1234")
    assert "does not hold" in mdsdf("split", "graph.yaml", "--parts=3", "--finished=tasks", status=2).stderr
    assert not (mdsdf.folder / "y.npy").exists()


@pytest.mark.parametrize("stars, args, cause", [
    ([], ["--set=y.path=x.npy"], "also an input"), ([], ["--axis=plane"], "only one plane"),
    ([MASK], [], "--input x"), ([], ["--input=y"], "no file source"), ([], ["--local=z"], "unknown star"),
    ([], ["--parts=1000000"], "limit"), ([], ["--stand-in={}"], "describes no source")])
def test_faults_are_found_before_any_task(mdsdf, chain, stars, args, cause):
    assert cause in mdsdf("split", chain(*stars), *args, "--tasks=tasks", status=2).stderr


def test_an_absolute_path_in_the_graph_cannot_travel(mdsdf, chain):
    graph = chain({"type": "FIR", "taps": str(mdsdf.folder / "mask.npy")})
    assert "path is absolute" in mdsdf("split", graph, "--tasks=tasks", status=2).stderr


def test_the_parts_warnings_are_passed_on_once(mdsdf):
    assert split(mdsdf, mdsdf.project / "graphs/bnn/classify.yaml").stderr.count("random weights") == 1
