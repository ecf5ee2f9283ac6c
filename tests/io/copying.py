"""Graphs of one source and one sink, for the tests of files."""
import numpy as np


def copy(mdsdf, source, sink=None, *args, status=0, **top):
    """Runs one source into one sink, and returns y.npy, or else the messages."""
    graph = {"stars": {"x": source, "y": sink or {"type": "WriteArray", "path": "y.npy"}}, "arcs": ["x -> y"], **top}
    done = mdsdf("run", mdsdf.write(graph), *args, status=status)
    return done.stderr if status or sink else mdsdf.load("y.npy")


def read(mdsdf, kind, path, *args, status=0, **settings):
    return copy(mdsdf, {"type": f"Read{kind}", "path": path, **settings}, None, *args, status=status)


def write(mdsdf, kind, array, path, *args, status=0, **settings):
    np.save(mdsdf.folder / "x.npy", array)
    source = {"type": "ReadArray", "path": "x.npy"}
    top = {"time": "col"} if kind == "Audio" else {}
    return copy(mdsdf, source, {"type": f"Write{kind}", "path": path, **settings}, *args, status=status, **top)


def refusal(mdsdf, kind, name, content, **settings):
    (mdsdf.folder / name).write_bytes(content)
    message = read(mdsdf, kind, name, status=2, **settings)
    assert f"'{name}'" in message and not (mdsdf.folder / "y.npy").exists()
    return message


def same(found, wanted):
    assert found.shape == wanted.shape and found.dtype == wanted.dtype
    np.testing.assert_array_equal(found, wanted)
