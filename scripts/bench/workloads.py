"""The ten headline workloads, each beside every peer that applies, on one thread."""
from dataclasses import dataclass
from typing import Callable

import numpy as np

from bench import gnuradio_peer, halide_peer, python_peers
from bench import workload_graphs as graphs
from bench.harness import Array, Bench, Peer, Row, check_agreement, geometric_mean

PICTURE, SQUARE, STREAM = (2160, 3840), (2048, 2048), (8_000_000,)
LIBRARIES = ("OpenCV", "SciPy", "GNU Radio")


@dataclass
class Workload:
    name: str
    shape: tuple[int, ...]
    graph: Callable[..., graphs.GraphText]
    peers: Callable[[Array, Bench], dict[str, Peer]]
    tolerance: float = 1e-4


def picture_peers(name: str) -> Callable[[Array, Bench], dict[str, Peer]]:
    return lambda x, _: {"OpenCV": getattr(python_peers, name)(x),
                         "Halide": halide_peer.fastest(getattr(halide_peer, name), x)}


def c_peer(name: str) -> Callable[[Array, Bench], dict[str, Peer]]:
    return lambda x, bench: {"C": python_peers.c_loop(name, x, bench.folder)}


WORKLOADS = [
    Workload("unsharp mask", PICTURE, graphs.unsharp, picture_peers("unsharp")),
    Workload("Sobel and threshold", PICTURE, graphs.sobel, picture_peers("sobel"), 2e-3),  # rounding flips a few
    Workload("Harris corners", PICTURE, graphs.harris, picture_peers("harris")),
    Workload("11 x 11 FIR", PICTURE, graphs.dense_fir, picture_peers("dense_fir")),
    Workload("2-D FFT", SQUARE, graphs.spectrum,
             lambda x, _: {"SciPy": python_peers.scipy_spectrum(x), "OpenCV": python_peers.opencv_spectrum(x)}),
    Workload("129-tap FIR", STREAM, graphs.long_fir,
             lambda x, _: {"SciPy": python_peers.long_fir(x), **gnuradio_peer.long_fir(x)}),
    Workload("resample", STREAM, graphs.resample,
             lambda x, _: {"SciPy": python_peers.resample(x), "GNU Radio": gnuradio_peer.resample(x)}),
    Workload("IIR", STREAM, graphs.iir, lambda x, _: {**python_peers.iir(x), "GNU Radio": gnuradio_peer.iir(x)}),
    Workload("2-D recursion", PICTURE, graphs.recursion, c_peer("recursion")),
    Workload("STFT", STREAM, graphs.stft,
             lambda x, _: {"SciPy": python_peers.stft(x), "GNU Radio": gnuradio_peer.stft(x)}),
]
OTHERS = [
    Workload("Sobel magnitude", PICTURE, lambda: graphs.sobel(result="hypot(dx, dy)"),
             lambda x, _: {"OpenCV": python_peers.sobel_magnitude(x)}),
    Workload("echo loop", STREAM, graphs.echo, c_peer("echo")),
    Workload("LMS loop", STREAM, graphs.lms, c_peer("lms"), 1e-2),  # the error decays to rounding noise
]


def noise(shape: tuple[int, ...]) -> Array:
    return np.random.default_rng(0).random(shape, np.float32) - np.float32(0.5 if len(shape) == 1 else 0)


def measure(bench: Bench, workload: Workload) -> float:
    """Reports the workload's row, and returns our time with `io` counted too."""
    x = noise(workload.shape)
    bench.save(x=x)
    peers = workload.peers(x, bench)
    results = {name: work() for name, work in peers.items()}
    seconds, theirs = bench.race(workload.graph(), peers)
    margin = slice(1, -1) if x.ndim == 2 else slice(None)  # Halide is spared the border between Harris's two filters
    inside = (margin,) * x.ndim
    found = bench.load("y.npy")[inside].ravel()
    for name, result in results.items():
        wanted = result[inside].ravel()
        common = min(found.size, wanted.size)  # peers leave out a stream's last, partial block
        assert common > 0.999 * found.size
        check_agreement(f"{workload.name}, {name}", found[:common], wanted[:common], workload.tolerance)
    bench.report(Row(workload.name, seconds.compute, seconds.process, theirs))
    return seconds.compute + seconds.io


def main(bench: Bench) -> None:
    for workload in OTHERS:
        if bench.wants(workload.name):
            measure(bench, workload)
    bench.rows.clear()
    with_io = [measure(bench, workload) for workload in WORKLOADS if bench.wants(workload.name)]
    to_libraries = [min(times) / row.ours for row in bench.rows
                    if (times := [seconds for peer, seconds in row.peers.items() if peer.startswith(LIBRARIES)])]
    if to_libraries:
        print(f"against the best of {', '.join(LIBRARIES)}: {geometric_mean(to_libraries):.2f}x")
        ratios = [min(row.peers.values()) / ours for row, ours in zip(bench.rows, with_io)]
        print(f"with our reading and writing of files counted, but not the peers': {geometric_mean(ratios):.2f}x")
