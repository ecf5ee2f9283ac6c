"""How the workloads take to two threads, to other shapes and types, and how planning takes to large graphs."""
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Iterator

import numpy as np

from bench import workload_graphs as graphs
from bench.harness import Array, Bench, chain, least
from bench.workloads import PICTURE, STREAM, WORKLOADS, Workload, noise

Variant = tuple[str, Array, graphs.GraphText]


def variants(workload: Workload) -> Iterator[Variant]:
    graph, tuned = workload.graph(), noise(workload.shape)
    yield "float64", tuned.astype(np.float64), graph
    yield "uint8", (tuned * 255).astype(np.int16).astype(np.uint8), graph
    if workload.shape == STREAM:
        yield "odd length", noise((7_654_321,)), graph
        yield "stereo", noise((2, 4_000_000)), graph | {"time": "col"}
        yield "decaying", np.where(np.arange(tuned.size) < 10, tuned, 0), graph
        return
    yield "2,000 x 64 x 64", noise((2000, 64, 64, 1)), graph
    yield "8K", noise((4320, 7680) if workload.shape == PICTURE else (4096, 8192)), graph
    yield "odd width", noise((2161, 3839) if workload.shape == PICTURE else (2025, 2025)), graph
    yield "width 4096", noise((2048, 4096)), graph
    yield "RGB", noise((1080, 1920, 3) if workload.shape == PICTURE else (1024, 1024, 3)), graph
    yield "video", noise((12, 720, 1280, 1) if workload.shape == PICTURE else (16, 512, 512, 1)), graph
    if workload.graph is graphs.recursion:
        yield "decaying", np.pad(tuned[:1, :1], [(0, extent - 1) for extent in PICTURE]), graph
    elif workload.shape == PICTURE:
        for border in ("zero", "reflect", "mirror", "wrap"):
            yield border, tuned, workload.graph(border)


def vary(bench: Bench, workload: Workload) -> None:
    """Each variant takes turns with the tuned case, so that a busy spell on the machine meets both."""
    tuned, ratios = noise(workload.shape), []
    bench.save(tuned=tuned)
    usual = workload.graph()
    usual["stars"]["x"]["path"] = "tuned.npy"
    for name, x, graph in variants(workload):
        bench.save(x=x)
        varied, plain = map(least, zip(*((bench.run_once(graph), bench.run_once(usual)) for _ in range(bench.repeats))))
        ratios.append(f"{name} {varied.compute / x.size / (plain.compute / tuned.size):.1f}")
    print(f"{workload.name}: time per token over the tuned case's: {', '.join(ratios)}", flush=True)


def side_by_side(bench: Bench, graph: Path) -> float:
    """The mean compute time of two processes that run at once, on one thread each."""
    with ThreadPoolExecutor(2) as pool:
        return sum(pool.map(lambda folder: bench.run_once(graph, "--out", folder).compute, "ab")) / 2


def compare_threads(bench: Bench, workload: Workload) -> None:
    longer = (8 * STREAM[0],) if workload.shape == STREAM else (8, *workload.shape, 1)
    graph = bench.path_of(workload.graph())
    for name, shape in ((workload.name, workload.shape), (f"{workload.name}, 8 times the data", longer)):
        bench.save(x=noise(shape))
        ones, twos, pairs = zip(*((bench.run_once(graph, "--out", "one"), bench.run_once(graph, threads=2),
                                   side_by_side(bench, graph)) for _ in range(bench.repeats)))
        assert np.array_equal(bench.load("one/y.npy"), bench.load("y.npy"))
        one, two = least(ones), least(twos)
        print(f"{name}: two threads give {one.compute / two.compute:.2f}x in compute and "
              f"{one.process / two.process:.2f}x in all; two processes give {2 * one.compute / min(pairs):.2f}x; "
              f"planning is {one.plan / (one.io + one.compute):.3f} of running", flush=True)


def time_planning(bench: Bench) -> None:
    bench.save(x=noise((512, 512)))
    kinds: list[dict[str, Any]] = [graphs.fir(graphs.SOBEL, "zero"), {"type": "Gain", "gain": 0.5},
                                   graphs.expr("x * x")]
    for strategy in ("flat", "fast"):
        seconds = []
        for stars in (1000, 10_000):
            path = bench.path_of(chain(*(kinds[i % len(kinds)] for i in range(stars))))
            seconds.append(bench.time(lambda: bench.call("schedule", path, "--strategy", strategy)))
        print(f"planning under {strategy}: 10,000 stars take {seconds[1]:.2f} s, {seconds[1] / seconds[0]:.1f}x 1,000")


def main(bench: Bench) -> None:
    for kind, step in (("threads", compare_threads), ("variants", vary)):
        for workload in WORKLOADS:
            if bench.wants(f"{kind} {workload.name}"):
                step(bench, workload)
    if bench.wants("planning"):
        time_planning(bench)
