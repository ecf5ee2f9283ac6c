"""How the workloads take to two threads, to other shapes and types, and how planning takes to large graphs."""
from typing import Any, Iterator

import numpy as np

from bench import workload_graphs as graphs
from bench.harness import Array, Bench, chain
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
    def time_per_token(x: Array, graph: graphs.GraphText) -> float:
        bench.save(x=x)
        return bench.run(graph).compute / x.size

    tuned = time_per_token(noise(workload.shape), workload.graph())
    ratios = [f"{name} {time_per_token(x, graph) / tuned:.1f}" for name, x, graph in variants(workload)]
    print(f"{workload.name}: time per token over the tuned case's: {', '.join(ratios)}", flush=True)


def compare_threads(bench: Bench, workload: Workload) -> None:
    longer = (8 * STREAM[0],) if workload.shape == STREAM else (8, *workload.shape, 1)
    for name, shape in ((workload.name, workload.shape), (f"{workload.name}, 8 times the data", longer)):
        bench.save(x=noise(shape))
        one, alone = bench.run(workload.graph()), bench.load("y.npy")
        two = bench.run(workload.graph(), threads=2)
        assert np.array_equal(alone, bench.load("y.npy"))
        planning = one.plan / (one.io + one.compute)
        print(f"{name}: two threads give {one.compute / two.compute:.2f}x in compute and "
              f"{one.process / two.process:.2f}x in all; planning is {planning:.3f} of running", flush=True)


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
