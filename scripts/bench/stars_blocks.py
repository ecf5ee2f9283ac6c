"""The stars that rearrange, reduce and multiply blocks, beside NumPy and OpenCV."""
from functools import partial
from typing import Any, Callable, Mapping

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from bench.harness import Array, Bench, chain

Star = Mapping[str, Any]
Peers = Mapping[str, Callable[[Array], Any]]
Case = tuple[str, list[Star], Peers]
YCC = [[0.299, 0.587, 0.114], [-0.169, -0.331, 0.5], [0.5, -0.419, -0.081]]


def tiles(x: Array, side: int) -> Array:
    return x.reshape(x.shape[0] // side, side, -1, side)


def upsample(x: Array) -> Array:
    y = np.zeros((2 * x.shape[0], 2 * x.shape[1]), x.dtype)
    y[::2, ::2] = x
    return y


def median_of_windows(side: int) -> list[Star]:
    return [{"type": "Window", "out": [side, side], "origin": [side // 2] * 2, "border": "nearest"},
            {"type": "Reduce", "in": [side, side], "op": "median"}]


def rank(side: int, which: str) -> list[Star]:
    return [{"type": "Rank", "size": [side, side], "rank": which, "border": "nearest"}]


def reduce(op: str, block: Any = "all") -> list[Star]:
    return [{"type": "Reduce", "in": block, "op": op}]


PICTURE: list[Case] = [
    ("Fork", [{"type": "Fork"}], {"NumPy": np.copy}),
    ("Downsample", [{"type": "Downsample", "in": [2, 2]}], {"NumPy": lambda x: x[::2, ::2].copy()}),
    ("Upsample", [{"type": "Upsample", "out": [2, 2]}], {"NumPy": upsample}),
    ("Repeat", [{"type": "Repeat", "out": [2, 2]}],
     {"OpenCV": lambda x: cv2.resize(x, None, fx=2, fy=2, interpolation=cv2.INTER_NEAREST)}),
    ("Transpose", [{"type": "Transpose"}], {"OpenCV": cv2.transpose}),
    ("Transpose 8x8", [{"type": "Transpose", "in": [8, 8]}],
     {"NumPy": lambda x: tiles(x, 8).transpose(0, 3, 2, 1).reshape(x.shape)}),
    ("Flip", [{"type": "Flip", "axis": "col"}], {"OpenCV": lambda x: cv2.flip(x, 1)}),
    ("FFTShift", [{"type": "FFTShift"}], {"NumPy": np.fft.fftshift}),
    ("Crop", [{"type": "Crop", "out": "all", "offset": [5, 5]}], {"NumPy": lambda x: x[5:, 5:].copy()}),
    ("Pad", [{"type": "Pad", "out": "all", "offset": [5, 5], "border": "reflect"}],
     {"OpenCV": lambda x: cv2.copyMakeBorder(x, 5, 0, 5, 0, cv2.BORDER_REFLECT)}),
    ("Reshape", [{"type": "Reshape", "in": [1, 4], "out": [1, 1, 4]}],
     {"OpenCV": lambda x: np.moveaxis(cv2.split(x.reshape(len(x), -1, 4)), 0, -1)}),
    ("Reduce sum", reduce("sum"), {"NumPy": np.sum, "OpenCV": lambda x: cv2.sumElems(x)[0]}),
    ("Reduce max", reduce("max"), {"NumPy": np.max}),
    ("Reduce argmax", reduce("argmax"), {"NumPy": np.argmax}),
    ("Reduce median", reduce("median"), {"NumPy": np.median}),
    ("Reduce columns", reduce("max", ["all", 1]), {"NumPy": lambda x: x.max(0)}),
    ("Reduce mean 2x2", reduce("mean", [2, 2]),
     {"NumPy": lambda x: (x[::2, ::2].astype(np.float32) + x[::2, 1::2] + x[1::2, ::2] + x[1::2, 1::2]) / 4}),
    ("Reduce max 8x8", reduce("max", [8, 8]), {"NumPy": lambda x: tiles(x, 8).max(1).max(2)}),
    ("Window and Reduce, median 3x3", median_of_windows(3), {"OpenCV": lambda x: cv2.medianBlur(x, 3)}),
    ("Rank median 3x3", rank(3, "median"), {"OpenCV": lambda x: cv2.medianBlur(x, 3)}),
    ("Rank median 5x5", rank(5, "median"), {"OpenCV": lambda x: cv2.medianBlur(x, 5)}),
    ("Rank max 7x7", rank(7, "max"), {"OpenCV": lambda x: cv2.dilate(x, np.ones((7, 7), np.uint8))}),
    ("Histogram", [{"type": "Histogram", "range": [0, 256]}],
     {"OpenCV": lambda x: cv2.calcHist([x], [0], None, [256], [0, 256])}),
]

STREAM: list[Case] = [
    ("Window 1024 at hop 256", [{"type": "Window", "in": 256, "out": 1024}],
     {"NumPy": lambda x: sliding_window_view(np.pad(x, (0, 768)), 1024)[::256].ravel()}),
    ("Transpose 1x64", [{"type": "Transpose", "in": 64}], {"OpenCV": lambda x: cv2.transpose(x.reshape(-1, 64))}),
]


def one_input(bench: Bench, cases: list[Case], x: Array, label: str) -> None:
    bench.save(x=x)
    for name, stars, peers in cases:
        bench.compare(f"{name}, {label}", chain(*stars), {key: partial(peer, x) for key, peer in peers.items()})


def two_inputs(bench: Bench, name: str, star: Star, peers: Mapping[str, Callable[[Array, Array], Any]],
               inputs: Mapping[str, Array]) -> None:
    if not bench.wants(name):
        return
    bench.save(**inputs)
    stars = {port: {"type": "ReadArray", "path": f"{port}.npy"} for port in inputs}
    graph = {"stars": {**stars, "s": star, "y": {"type": "WriteArray", "path": "y.npy"}},
             "arcs": [*(f"{port} -> s.{port}" for port in inputs), "s -> y"]}
    bench.compare(name, graph, {key: partial(peer, *inputs.values()) for key, peer in peers.items()})


def main(bench: Bench) -> None:
    rng = np.random.default_rng(1)
    for size, shape, side in [("small", (64, 64), 64), ("large", (2160, 3840), 1024)]:
        x = rng.random(shape, np.float32) * 255
        levels = x.astype(np.uint8)
        one_input(bench, PICTURE, x, f"float32, {size}")
        one_input(bench, PICTURE, levels, f"uint8, {size}")
        one_input(bench, STREAM, x.ravel(), size)
        mix: Case = ("Mix", [{"type": "Mix", "matrix": YCC}], {"OpenCV": lambda x: cv2.transform(x, np.array(YCC))})
        one_input(bench, [mix], np.dstack([x, x[::-1], x[:, ::-1]]), size)
        two_inputs(bench, f"Concat, {size}", {"type": "Concat"}, {"NumPy": lambda a, b: np.hstack([a, b])},
                   {"a": x, "b": x})
        two_inputs(bench, f"Lookup, {size}", {"type": "Lookup"}, {"OpenCV": lambda table, at: cv2.LUT(at, table)},
                   {"table": rng.integers(0, 256, 256, np.uint8), "in": levels})
        a = rng.normal(size=(side, side))
        matrices: list[Array] = [a.astype(np.float32), a, (a + 1j * a.T).astype(np.complex64)]
        for matrix in matrices:
            two_inputs(bench, f"MatMul, {matrix.dtype}, {size}", {"type": "MatMul"}, {"NumPy": np.matmul},
                       {"a": matrix, "b": matrix})
