"""Fixtures for tests that drive the built program as a user does."""
import json
import os
import re
import resource
import subprocess
from pathlib import Path

import numpy as np
import pytest

PROJECT = Path(__file__).resolve().parent.parent
BINARY = Path(os.environ.get("MDSDF", PROJECT / "build" / "mdsdf"))
# Sanitizers reserve terabytes of addresses, so they cannot run under a cap on memory.
IS_SANITIZED = re.search(rb"__[at]san_init", BINARY.read_bytes()) is not None


class Mdsdf:
    """Runs the program in a scratch folder."""

    project = PROJECT
    binary = BINARY

    def __init__(self, folder):
        self.folder = folder

    def __call__(self, *args, status=0, limit=None):
        """`limit` is a resource and its cap."""
        cap = limit and (lambda: resource.setrlimit(limit[0], (limit[1], limit[1])))
        done = subprocess.run([BINARY, *map(str, args)], cwd=self.folder, capture_output=True, text=True, timeout=300,
                              preexec_fn=cap)
        assert done.returncode == status, done.stderr
        return done

    def write(self, graph, name="graph.yaml"):
        """Saves a graph given as YAML text or as a dict."""
        (self.folder / name).write_text(graph if isinstance(graph, str) else json.dumps(graph, indent=1))
        return name

    def load(self, name):
        return np.load(self.folder / name)

    def star(self, settings, *inputs, args=(), time=None, status=0, **named_inputs):
        """Feeds arrays to one star, or to a list of them in a chain, and returns the output or the error's text."""
        chain = settings if isinstance(settings, list) else [settings]
        stars = {f"s{i}": star for i, star in enumerate(chain)}
        arcs = [" -> ".join([*stars, "y"])]
        for i, (port, array) in enumerate([*(("", array) for array in inputs), *named_inputs.items()]):
            np.save(self.folder / f"x{i}.npy", array)
            stars[f"x{i}"] = {"type": "ReadArray", "path": f"x{i}.npy"}
            arcs.append(f"x{i} -> s0" + (f".{port}" if port else ""))
        stars["y"] = {"type": "WriteArray", "path": "y.npy"}
        graph = {"stars": stars, "arcs": arcs, **({"time": time} if time else {})}
        done = self("run", self.write(graph), *args, status=status)
        return done.stderr if status else self.load("y.npy")


@pytest.fixture
def mdsdf(tmp_path):
    return Mdsdf(tmp_path)


@pytest.fixture(params=["flat", "nested", "compact", "fast"])
def strategy(request):
    return request.param


@pytest.fixture
def rng():
    return np.random.default_rng(1)
