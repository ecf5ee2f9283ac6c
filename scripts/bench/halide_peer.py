"""The picture workloads in Halide, scheduled by hand. Each takes the fastest of several schedules."""
from typing import Any, Callable

import halide as hl
import numpy as np

from bench import workload_graphs as graphs
from bench.harness import Array, Peer, seconds_of

x, y, xo, yo, xi, yi = (hl.Var(name) for name in ("x", "y", "xo", "yo", "xi", "yi"))
LANES = hl.get_host_target().natural_vector_size(hl.Float(32))

# A pipeline gives its output, and the stages to keep in line buffers. Reductions stay in registers.
Pipeline = Callable[[Any], tuple[Any, list[Any]]]


def stage(value: Any) -> Any:
    function = hl.Func()
    function[x, y] = value
    return function


def convolve(source: Any, taps: Array) -> Any:
    rows, cols = taps.shape
    terms = [source[x + cols // 2 - col, y + rows // 2 - row] * hl.f32(float(tap))
             for (row, col), tap in np.ndenumerate(taps) if tap]
    return sum(terms[1:], terms[0])


def unsharp(source: Any) -> tuple[Any, list[Any]]:
    down = stage(convolve(source, graphs.GAUSSIAN[:, None]))
    blur = convolve(down, graphs.GAUSSIAN[None, :])
    return stage(source[x, y] + hl.f32(graphs.SHARPNESS) * (source[x, y] - blur)), [down]


def sobel(source: Any) -> tuple[Any, list[Any]]:
    dx, dy = convolve(source, graphs.SOBEL), convolve(source, graphs.SOBEL.T)
    return stage(hl.cast(hl.UInt(8), hl.sqrt(dx * dx + dy * dy) > hl.f32(graphs.EDGE_LEVEL))), []


def harris(source: Any) -> tuple[Any, list[Any]]:
    dx, dy = stage(convolve(source, graphs.SOBEL / 12)), stage(convolve(source, graphs.SOBEL.T / 12))
    xx, xy, yy = (convolve(stage(a[x, y] * b[x, y]), np.ones((3, 3))) for a, b in ((dx, dx), (dx, dy), (dy, dy)))
    return stage(xx * yy - xy * xy - hl.f32(graphs.HARRIS_K) * (xx + yy) * (xx + yy)), [dx, dy]


def dense_fir(source: Any) -> tuple[Any, list[Any]]:
    taps, size = hl.Buffer(np.float32(graphs.DENSE_TAPS).T), len(graphs.DENSE_TAPS)
    tap, total = hl.RDom([(0, size), (0, size)]), stage(hl.f32(0))
    total[x, y] += source[x + size // 2 - tap.x, y + size // 2 - tap.y] * taps[tap.x, tap.y]
    # With a column of taps unrolled, each load serves several rows.
    total.vectorize(x, LANES).unroll(x).unroll(y)
    total.update().reorder(x, y, tap.y, tap.x).vectorize(x, LANES).unroll(x).unroll(y).unroll(tap.y)
    return stage(total[x, y]), [total]


def compiled(pipeline: Pipeline, picture: Array, vectors: int, rows: int, buffer_input: bool) -> Peer:
    source = hl.Buffer(picture.T)
    clamped = hl.BoundaryConditions.repeat_edge(source)
    output, lines = pipeline(clamped)
    output.split(y, yo, y, 120).tile(x, y, xi, yi, vectors * LANES, rows).vectorize(xi).unroll(yi)
    for function in lines + ([clamped] if buffer_input else []):
        if function.has_update_definition():
            function.compute_at(output, x)
        else:
            function.store_at(output, yo).compute_at(output, y).vectorize(function.args()[0], LANES)
    output.compile_jit(hl.get_host_target())
    result = np.zeros(picture.shape, np.uint8 if pipeline is sobel else np.float32)
    target = hl.Buffer(result.T)

    def work() -> Array:
        output.realize(target)
        return result

    return work


def fastest(pipeline: Pipeline, picture: Array) -> Peer:
    shapes = [(2, 4), (4, 4), (1, 8)] if pipeline is dense_fir else [(1, 1), (2, 2), (4, 1)]
    candidates = [compiled(pipeline, picture, vectors, rows, buffer_input)
                  for vectors, rows in shapes for buffer_input in (False, True)]
    rounds = [[seconds_of(work) for work in candidates] for _ in range(6)]
    return candidates[np.argmin(np.min(rounds, axis=0))]
