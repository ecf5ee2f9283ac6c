"""Times mdsdf and its peers on the same work, checks that they agree, and prints ratios."""
import fnmatch
import json
import math
import subprocess
import time
from dataclasses import astuple, dataclass, field
from pathlib import Path
from typing import Any, Callable, Mapping, Sequence

import numpy as np
import numpy.typing as npt

PROJECT = Path(__file__).resolve().parents[2]

Array = npt.NDArray[Any]
Peer = Callable[[], Any]
Graph = Mapping[str, Any] | Path


@dataclass
class Seconds:
    """`process` is measured from outside, and the rest by mdsdf."""

    plan: float
    io: float
    compute: float
    process: float


@dataclass
class Row:
    name: str
    ours: float
    process: float
    peers: dict[str, float]

    def ratio(self) -> float:
        return min(self.peers.values()) / self.ours


def least(runs: Sequence[Seconds]) -> Seconds:
    return Seconds(*(min(times) for times in zip(*map(astuple, runs))))


def seconds_of(work: Peer) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def geometric_mean(values: Sequence[float]) -> float:
    return math.exp(sum(map(math.log, values)) / len(values))


def chain(*stars: Mapping[str, Any], source: str = "x.npy") -> dict[str, Any]:
    """The graph that reads `source`, passes it through `stars` and writes y.npy."""
    named: dict[str, Any] = {
        "x": {"type": "ReadArray", "path": source}, **{f"s{i}": star for i, star in enumerate(stars)},
        "y": {"type": "WriteArray", "path": "y.npy"}}
    return {"stars": named, "arcs": [" -> ".join(named)]}


def check_agreement(name: str, found: Array, wanted: Array, tolerance: float) -> None:
    """The error's norm, over the norm of what is wanted, must be within `tolerance`."""
    found, wanted = np.squeeze(found), np.squeeze(wanted)
    if found.shape != wanted.shape:
        raise AssertionError(f"{name}: the shapes {found.shape} and {wanted.shape} differ")
    wanted = wanted.astype(np.result_type(wanted, np.float64))
    error = math.sqrt(np.sum(np.abs(found - wanted) ** 2) / max(np.sum(np.abs(wanted) ** 2), 1e-300))
    if not error <= tolerance:
        raise AssertionError(f"{name}: the outputs differ by {error:.3g}")


@dataclass
class Bench:
    binary: Path
    folder: Path  # scratch space; mdsdf runs in it
    repeats: int
    only: str  # a shell pattern for the names of cases
    data: Path | None  # a folder of outside data, for the groups that take one
    rows: list[Row] = field(default_factory=list)

    def wants(self, name: str) -> bool:
        """Ask before making a case's large inputs."""
        return fnmatch.fnmatch(name.lower(), f"*{self.only.lower()}*")

    def save(self, **arrays: Array) -> None:
        for name, array in arrays.items():
            np.save(self.folder / f"{name}.npy", array)

    def load(self, name: str) -> Array:
        array: Array = np.load(self.folder / name)
        return array

    def time(self, work: Peer) -> float:
        """The least seconds that `work` takes."""
        return min(seconds_of(work) for _ in range(self.repeats))

    def call(self, *args: object) -> str:
        """Runs mdsdf once, and returns what it prints."""
        done = subprocess.run([self.binary, *map(str, args)], cwd=self.folder, capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(done.stderr)
        return done.stdout

    def path_of(self, graph: Graph) -> Path:
        if isinstance(graph, Path):
            return graph
        (self.folder / "graph.yaml").write_text(json.dumps(graph))
        return self.folder / "graph.yaml"

    def run_once(self, graph: Graph, *args: object, threads: int = 1) -> Seconds:
        path, printed = self.path_of(graph), []
        process = seconds_of(lambda: printed.append(self.call("run", path, "--json", "--threads", threads, *args)))
        seconds = json.loads(printed[0])["seconds"]
        return Seconds(seconds["plan"], seconds["io"], seconds["compute"], process)

    def run(self, graph: Graph, *args: object, threads: int = 1) -> Seconds:
        return least([self.run_once(graph, *args, threads=threads) for _ in range(self.repeats)])

    def race(self, graph: Graph, peers: Mapping[str, Peer], *args: object) -> tuple[Seconds, dict[str, float]]:
        """Times the graph and its peers in turns, so that a busy spell on the machine meets them all."""
        ours, theirs = [], dict.fromkeys(peers, math.inf)
        for _ in range(self.repeats):
            ours.append(self.run_once(graph, *args))
            for name, work in peers.items():
                work()  # the others have just cooled its caches
                theirs[name] = min(theirs[name], seconds_of(work))
        return least(ours), theirs

    def compare(self, name: str, graph: Graph, peers: Mapping[str, Peer], *args: object, tolerance: float = 1e-4,
                output: str | Callable[[], Array] | None = "y.npy", with_io: bool = False) -> None:
        """Times the graph and each peer on one thread, and prints a row.

        Each peer returns what `output` should hold: a .npy file, or a function that loads the result; None checks
        nothing, for random results. Ours is `seconds.compute`; `with_io` adds `seconds.io`, for readers and writers.
        """
        if not self.wants(name):
            return
        seconds, theirs = self.race(graph, peers, *args)
        if output is not None:
            found = output() if callable(output) else self.load(output)
            for peer, work in peers.items():
                check_agreement(f"{name}, {peer}", found, work(), tolerance)
        ours = seconds.compute + (seconds.io if with_io else 0)
        self.report(Row(name, ours, seconds.process, theirs))

    def report(self, row: Row) -> None:
        self.rows.append(row)
        peers = ", ".join(f"{peer} {1e3 * seconds:.3g}" for peer, seconds in row.peers.items())
        print(f"{row.name:<40} {row.ratio():7.2f}x {1e3 * row.ours:9.3f} ms  (process {1e3 * row.process:6.1f})  "
              f"{peers}", flush=True)
