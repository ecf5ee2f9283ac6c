"""Whatever happens to a run, earlier outputs stay whole and no partial file is left."""
import os
import resource
import signal
import subprocess
import time
import wave

import numpy as np
import pytest

from conftest import IS_SANITIZED


def graph(mdsdf, *paths, source="x.npy", check=False, **settings):
    np.save(mdsdf.folder / "x.npy", np.random.default_rng(1).random((2, 300)))
    kinds = {"npy": "Array", "csv": "Array", "wav": "Audio", "flac": "Audio"}
    sinks = {f"y{i}": {"type": "Write" + kinds.get(path.rsplit(".")[-1], "Image"), "path": path, **settings}
             for i, path in enumerate(paths)}
    if check:
        sinks["check"] = {"type": "Assert"}
    stars = {"x": {"type": "ReadArray", "path": source}, **sinks}
    return mdsdf.write({"time": "col", "stars": stars, "arcs": [f"x -> {name}" for name in sinks]})


def contents(folder):
    return {str(path.relative_to(folder)): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_a_failing_star_changes_nothing(mdsdf):
    name = graph(mdsdf, "old.npy", "new/deep/y.png", check=True)
    mdsdf.write("earlier", "old.npy")
    before = contents(mdsdf.folder)
    assert "is zero" in mdsdf("run", name, "--iterations", 301, status=1).stderr
    assert contents(mdsdf.folder) == before


@pytest.mark.parametrize("path", ["y.npy", "y.csv", "y.png", "y.jpg", "y.tif", "y.pgm", "y.wav", "y.flac"])
def test_a_failed_write_changes_nothing(mdsdf, path):
    name = graph(mdsdf, path, **({"rate": 8000} if path in ("y.wav", "y.flac") else {}))
    mdsdf("run", name)
    before = contents(mdsdf.folder)
    for room in (len(before[path]) // 2, len(before[path]) - 1):
        done = mdsdf("run", name, status=1, limit=(resource.RLIMIT_FSIZE, room))
        assert f"cannot write '{path}'" in done.stderr, done.stderr
        assert contents(mdsdf.folder) == before


def test_an_output_beyond_the_disk_fails_before_the_work(mdsdf):
    assert "the disk has space for" in mdsdf("run", graph(mdsdf, "y.npy"), "--iterations", str(10**16), status=1).stderr


@pytest.mark.parametrize("locked, path", [("out", "out/new.npy"), ("out", "out/old.npy"), ("out", "out/deep/y.npy"),
                                          ("out/old.npy", "out/old.npy")])
def test_an_unwritable_path_fails_before_the_work(mdsdf, locked, path):
    """The work itself would fail on its Assert, with status 1."""
    (mdsdf.folder / "out").mkdir()
    mdsdf.write("earlier", "out/old.npy")
    name = graph(mdsdf, "first.npy", path, check=True)
    (mdsdf.folder / locked).chmod(0o555)
    before = contents(mdsdf.folder)
    heed_permissions = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    done = subprocess.run([*heed_permissions, mdsdf.binary, "run", name, "--iterations", "301"], cwd=mdsdf.folder,
                          capture_output=True, text=True)
    assert done.returncode == 2 and f"cannot write '{path}'" in done.stderr and "Permission denied" in done.stderr
    assert contents(mdsdf.folder) == before


def start_slow_run(mdsdf, iterations, *paths):
    """Returns once the outputs are staged, while a branch that writes nothing keeps the run going."""
    stars = {"x": {"type": "ReadArray", "path": "x.npy", "repeat": True}, "few": {"type": "Downsample", "in": 10**6},
             **{f"y{i}": {"type": "WriteArray", "path": path} for i, path in enumerate(paths)}}
    np.save(mdsdf.folder / "x.npy", np.ones(10**4, np.uint8))
    mdsdf.write({"stars": stars, "arcs": ["x -> few", *(f"few -> y{i}" for i in range(len(paths)))]})
    before = contents(mdsdf.folder)
    process = subprocess.Popen([mdsdf.binary, "run", "graph.yaml", "--iterations", str(iterations)], cwd=mdsdf.folder,
                               stderr=subprocess.PIPE, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    while len(list(mdsdf.folder.rglob("*.part"))) < len(paths):
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.001)
    return process, before


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_changes_nothing(mdsdf, number):
    mdsdf.write("earlier", "old.npy")
    process, before = start_slow_run(mdsdf, 10**7, "old.npy", "new/y.npy")
    process.send_signal(number)
    assert process.wait(60) == -number
    after = contents(mdsdf.folder)
    if number == signal.SIGKILL:
        after = {name: content for name, content in after.items() if name != "new" and not name.endswith(".part")}
    assert after == before


def test_if_one_output_cannot_take_its_name_none_does(mdsdf):
    mdsdf.write("earlier", "a.npy")
    process, before = start_slow_run(mdsdf, 20000, "a.npy", "b.npy", "c.npy", "d.npy")
    (mdsdf.folder / "c.npy").mkdir()
    assert process.wait(120) == 1
    assert contents(mdsdf.folder) == {**before, "c.npy": False}


@pytest.mark.parametrize("paths, cause", [
    (["y.npy", "a/../y.npy"], "same path"), (["x.npy"], "also an input"), (["link.npy"], "also an input"),
    (["folder.npy"], "is a folder"), (["x.npy/y.npy"], "Not a directory"),
    (["a.npy", "a.npy/b.npy"], "another output")])
def test_impossible_paths(mdsdf, paths, cause):
    name = graph(mdsdf, *paths)
    (mdsdf.folder / "folder.npy").mkdir()
    (mdsdf.folder / "link.npy").symlink_to("x.npy")
    before = contents(mdsdf.folder)
    assert cause in mdsdf("run", name, status=2).stderr
    assert contents(mdsdf.folder) == before


@pytest.mark.parametrize("path", ["../away/y.npy", "{folder}/away/y.npy", "link/y.npy", "none/../link/y.npy",
                                  "../outer/y.npy", "file.npy"])
def test_only_the_command_line_may_leave_the_folder(mdsdf, path):
    path = path.format(folder=mdsdf.folder)
    for folder in ("out", "away"):
        (mdsdf.folder / folder).mkdir()
    mdsdf.write("earlier", "away/y.npy")
    (mdsdf.folder / "out/link").symlink_to("../away")
    (mdsdf.folder / "out/file.npy").symlink_to("../away/y.npy")
    name = graph(mdsdf, path)
    before = contents(mdsdf.folder)
    given = ["--set", f"y0.path={path}"]
    for more in ([], [*given, "--confine"]):
        assert "outside the output folder" in mdsdf("run", name, "--out", "out", *more, status=2).stderr
        assert contents(mdsdf.folder) == before
    mdsdf("run", name, "--out", "out", *given)
    assert mdsdf.load("outer/y.npy" if "outer" in path else "away/y.npy").shape == (2, 300)


@pytest.mark.parametrize("path", ["taps.txt", "graph.txt", "f0.png"])
def test_settings_globs_and_the_graph_are_inputs_too(mdsdf, path):
    mdsdf("run", graph(mdsdf, "f0.png"))
    stars = {"x": {"type": "ReadImage", "path": "f*.png"}, "f": {"type": "FIR", "taps": mdsdf.write("1 2", "taps.txt")},
             "y": {"type": "WriteImage" if path.endswith("png") else "WriteArray", "path": path}}
    name = mdsdf.write({"stars": stars, "arcs": ["x -> f -> y"]}, "graph.txt")
    before = contents(mdsdf.folder)
    assert "also an input" in mdsdf("run", name, status=2).stderr
    assert contents(mdsdf.folder) == before


@pytest.mark.parametrize("text", ["`touch ran`", "$$(touch ran)", "|touch ran;", "';touch ran;'", '";touch ran;"'])
def test_no_text_of_a_graph_or_suite_reaches_a_shell(mdsdf, text):
    name = graph(mdsdf, f"{text}.npy")
    mdsdf("run", name)
    assert mdsdf.load(text.replace("$$", "$") + ".npy").shape == (2, 300)
    case = {"name": text, "graph": name, "set": {"y0.path": f"{text}.csv"}, "expect": {"outputs": "none"}}
    mdsdf("test", mdsdf.write({"cases": [case]}, "suite.yaml"))
    assert len(list(mdsdf.folder.rglob("*touch ran*.csv"))) == 1
    glob = mdsdf.write({"stars": {"x": {"type": "ReadImage", "path": f"{text}*"}}})
    assert "is not a PNG" in mdsdf("run", glob, status=2).stderr
    assert not list(mdsdf.folder.rglob("ran"))


def test_a_replaced_file_keeps_its_permissions(mdsdf):
    old = mdsdf.folder / mdsdf.write("earlier", "y.npy")
    old.chmod(0o600)
    mdsdf("run", graph(mdsdf, "y.npy"))
    assert old.stat().st_mode & 0o777 == 0o600 and not list(mdsdf.folder.glob(".*"))


def test_many_frames_need_few_open_files(mdsdf):
    np.save(mdsdf.folder / "x.npy", np.ones((300, 2, 2, 1)))
    for source, path in (({"type": "ReadArray", "path": "x.npy"}, "a/%d.png"),
                         ({"type": "ReadImage", "path": "a/*.png"}, "b/%d.png")):
        name = mdsdf.write({"stars": {"x": source, "y": {"type": "WriteImage", "path": path}}, "arcs": ["x -> y"]})
        mdsdf("run", name, "--threads", "2", limit=(resource.RLIMIT_NOFILE, 40))
    assert len(list(mdsdf.folder.glob("b/*.png"))) == 300


def peak_kib(mdsdf, *args):
    """A child's peak counts its parent's until it execs, so a small shell stands between."""
    script = ('"$@" >/dev/null & while p=$(grep VmHWM /proc/$!/status 2>/dev/null); do last=$p; done; '
              'wait $! && echo $last')
    done = subprocess.run(["sh", "-c", script, "sh", mdsdf.binary, *args], cwd=mdsdf.folder, capture_output=True,
                          check=True)
    return int(done.stdout.split()[1])


@pytest.mark.skipif(IS_SANITIZED, reason="a sanitizer takes memory of its own")
def test_memory_does_not_follow_the_length_of_files(mdsdf):
    with wave.open(str(mdsdf.folder / "x.wav"), "wb") as sound:
        sound.setparams((2, 2, 48000, 0, "NONE", ""))
        sound.writeframes(bytes(64 << 20))
    name = mdsdf.write({"arcs": ["x -> f -> y", "f -> z"], "stars": {
        "x": {"type": "ReadAudio", "path": "x.wav"}, "f": {"type": "FIR", "taps": [0.5, 0.5]},
        "y": {"type": "WriteAudio", "path": "y.wav", "depth": 16}, "z": {"type": "WriteArray", "path": "z.npy"}}})
    assert peak_kib(mdsdf, "run", name, "--threads", "2") < 48 << 10
    for path in ("x.wav", "y.wav", "z.npy"):
        (mdsdf.folder / path).unlink()
