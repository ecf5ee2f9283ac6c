"""The pointwise stars and the sources, each beside NumPy or OpenCV."""
from functools import partial
from typing import Any, Callable, Mapping

import cv2
import numpy as np
from scipy import signal

from .harness import Array, Bench

Peers = Mapping[str, Callable[..., Any]]
Case = tuple[str, str, Mapping[str, Any], tuple[str, ...], Peers]  # name, token type, star, its inputs, peers

SHAPES = {"small": (256, 256), "large": (2160, 3840)}


def expr(text: str, dtype: str, peers: Peers) -> Case:
    inputs = ("a", "b") if "b" in text.replace("abs", "") else ("a",)
    return f"Expr {text}", dtype, {"type": "Expr", "expr": text}, inputs, peers


def pointwise_cases() -> list[Case]:
    return [
        ("Add", "float32", {"type": "Add"}, ("", ""), {"NumPy": np.add, "OpenCV": cv2.add}),
        ("Add", "uint8", {"type": "Add"}, ("", ""), {"NumPy": partial(np.add, dtype=np.int32)}),
        ("Multiply", "complex64", {"type": "Multiply"}, ("", ""), {"NumPy": np.multiply}),
        ("Multiply", "int32", {"type": "Multiply"}, ("", ""), {"NumPy": np.multiply}),
        ("Subtract", "float64", {"type": "Subtract"}, ("a", "b"), {"NumPy": np.subtract, "OpenCV": cv2.subtract}),
        ("Divide", "float32", {"type": "Divide"}, ("a", "b"), {"NumPy": np.divide, "OpenCV": cv2.divide}),
        ("Gain", "float32", {"type": "Gain", "gain": 0.3, "offset": 1}, ("",), {"NumPy": lambda x: 0.3 * x + 1}),
        ("Decibel", "complex64", {"type": "Decibel"}, ("",),
         {"NumPy": lambda x: np.maximum(20 * np.log10(np.abs(x)), -200)}),
        ("Cast to uint8", "float32", {"type": "Cast", "dtype": "uint8"}, ("",),
         {"NumPy": lambda x: np.clip(x + 0.5, 0, 255).astype(np.uint8), "OpenCV": cv2.convertScaleAbs}),
        ("Cast to float32", "uint8", {"type": "Cast", "dtype": "float32"}, ("",),
         {"NumPy": lambda x: x.astype(np.float32)}),
        expr("hypot(a, b) > 150", "float32", {"OpenCV": lambda a, b: cv2.magnitude(a, b) > 150}),
        expr("atan2(a, b)", "float32", {"NumPy": np.arctan2}),
        expr("sin(a)", "float32", {"NumPy": np.sin}),
        expr("log(a)", "float64", {"NumPy": np.log, "OpenCV": cv2.log}),
        expr("a ^ 0.45", "float32", {"NumPy": lambda a: a ** 0.45, "OpenCV": lambda a: cv2.pow(a, 0.45)}),
        expr("where(a > b, a % 7, b)", "float32", {"NumPy": lambda a, b: np.where(a > b, a % 7, b)}),
    ]


def time_pointwise(bench: Bench, size: str, shape: tuple[int, int]) -> None:
    rng = np.random.default_rng(1)
    for name, dtype, star, ports, peers in pointwise_cases():
        title = f"{name}, {dtype}, {size}"
        if not bench.wants(title):
            continue
        arrays: dict[str, Array] = {f"x{i}": rng.uniform(1, 255, shape).astype(dtype) for i in range(len(ports))}
        bench.save(**arrays)
        graph = {"stars": {"star": star, "y": {"type": "WriteArray", "path": "y.npy"},
                           **{x: {"type": "ReadArray", "path": f"{x}.npy"} for x in arrays}},
                 "arcs": ["star -> y", *(f"{x} -> star.{port}".rstrip(".") for x, port in zip(arrays, ports))]}
        bench.compare(title, graph, {peer: partial(work, *arrays.values()) for peer, work in peers.items()},
                      tolerance=2e-3)


def time_sources(bench: Bench, size: str, shape: tuple[int, int]) -> None:
    rng = np.random.default_rng(1)
    rows, cols = shape
    row, col = np.ogrid[:rows, :cols]
    ramp = np.arange(rows * cols)
    cases: list[tuple[str, dict[str, Any], int, Callable[[], Any]]] = [  # name, star, iterations, peer
        ("Generate blob", {"type": "Generate", "out": shape, "expr": "exp(-(row ^ 2 + col ^ 2) / 1e6)"}, 1,
         lambda: np.exp(-(row ** 2 + col ** 2) / 1e6).astype(np.float32)),
        ("Generate chirp", {"type": "Generate", "out": cols, "expr": "sin(1e-8 * col ^ 2)"}, rows,
         lambda: np.sin(1e-8 * ramp ** 2).astype(np.float32)),
        ("Generate tone", {"type": "Generate", "out": cols, "expr": "cos(2 * pi * col / 1024)"}, rows,
         lambda: np.cos(2 * np.pi / 1024 * ramp).astype(np.float32)),
        ("Const", {"type": "Const", "value": 0.7}, rows * cols, lambda: np.full(rows * cols, 0.7, np.float32)),
        ("Taper", {"type": "Taper", "out": cols}, rows,
         lambda: np.tile(signal.get_window("hann", cols).astype(np.float32), rows)),
        ("Noise normal", {"type": "Noise", "out": shape}, 1, lambda: rng.standard_normal(shape, np.float32)),
        ("Noise uniform", {"type": "Noise", "out": shape, "distribution": "uniform"}, 1,
         lambda: rng.random(shape, np.float32)),
    ]
    for name, star, iterations, peer in cases:
        graph = {"iterations": iterations, "stars": {"star": star, "y": {"type": "WriteArray", "path": "y.npy"}},
                 "arcs": ["star -> y"]}
        bench.compare(f"{name}, {size}", graph, {"NumPy": peer}, output=None if star["type"] == "Noise" else "y.npy")


def main(bench: Bench) -> None:
    cv2.setNumThreads(1)
    for size, shape in SHAPES.items():
        time_pointwise(bench, size, shape)
        time_sources(bench, size, shape)
