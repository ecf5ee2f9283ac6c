"""The workloads, as ordinary graphs that read x.npy and write y.npy."""
from typing import Any

import numpy as np
import scipy.signal

from bench.harness import chain

GraphText = dict[str, Any]

GAUSSIAN = scipy.signal.windows.gaussian(9, 1.5) / scipy.signal.windows.gaussian(9, 1.5).sum()
DENSE_TAPS = np.random.default_rng(7).uniform(-1, 1, (11, 11)) / 11
LOWPASS = scipy.signal.firwin(129, 0.2)
BUTTERWORTH = scipy.signal.butter(4, 0.2)
SOBEL = np.array([[1, 0, -1], [2, 0, -2], [1, 0, -1]])
SHARPNESS, EDGE_LEVEL, HARRIS_K = 1.5, 1.0, 0.04
RECURSION = {"west": 0.4, "north": 0.3, "northwest": -0.1}
POINTS, HOP = 1024, 256


def between_files(stars: GraphText, arcs: list[Any]) -> GraphText:
    files = {"x": {"type": "ReadArray", "path": "x.npy"}, "y": {"type": "WriteArray", "path": "y.npy"}}
    return {"stars": files | stars, "arcs": arcs}


def fir(taps: Any, border: str) -> GraphText:
    return {"type": "FIR", "taps": np.asarray(taps).tolist(), "border": border}


def expr(text: str) -> GraphText:
    return {"type": "Expr", "expr": text}


def unsharp(border: str = "nearest") -> GraphText:
    return between_files(
        {"blur": fir(np.outer(GAUSSIAN, GAUSSIAN), border), "sharp": expr(f"x + {SHARPNESS} * (x - blur)")},
        ["x -> blur -> sharp.blur", "x -> sharp.x -> y"])


def sobel(border: str = "nearest", result: str = f"hypot(dx, dy) > {EDGE_LEVEL}") -> GraphText:
    return between_files({"dx": fir(SOBEL, border), "dy": fir(SOBEL.T, border), "edge": expr(result)},
                         ["x -> dx -> edge.dx", "x -> dy -> edge.dy -> y"])


def harris(border: str = "nearest") -> GraphText:
    stars = {"dx": fir(SOBEL / 12, border), "dy": fir(SOBEL.T / 12, border),
             "response": expr(f"xx * yy - xy * xy - {HARRIS_K} * (xx + yy) ^ 2")}
    arcs = ["x -> dx", "x -> dy", "response -> y"]
    for pair in ("xx", "xy", "yy"):
        stars |= {pair: {"type": "Multiply"}, f"sum_{pair}": fir(np.ones((3, 3)), border)}
        arcs += [f"d{pair[0]} -> {pair}", f"d{pair[1]} -> {pair} -> sum_{pair} -> response.{pair}"]
    return between_files(stars, arcs)


def dense_fir(border: str = "nearest") -> GraphText:
    return chain(fir(DENSE_TAPS, border))


def spectrum() -> GraphText:
    return chain({"type": "FFT", "in": [1, "all"]}, {"type": "FFT", "in": ["all", 1]}, {"type": "Decibel"})


def long_fir(border: str = "zero") -> GraphText:
    return chain(fir(LOWPASS, border) | {"origin": 0})


def resample() -> GraphText:
    return chain({"type": "Resample", "in": 147, "out": 160})


def iir() -> GraphText:
    return chain({"type": "IIR", "b": BUTTERWORTH[0].tolist(), "a": BUTTERWORTH[1].tolist()})


def recursion() -> GraphText:
    delays = {"west": [0, 1], "north": [1, 0], "northwest": [1, 1]}
    return between_files(
        {"sum": expr("x + " + " + ".join(f"{weight} * {name}" for name, weight in RECURSION.items()))},
        ["x -> sum.x -> y", *({"from": "sum", "to": f"sum.{name}", "delay": delay} for name, delay in delays.items())])


def stft() -> GraphText:
    hann = scipy.signal.windows.hann(POINTS, sym=False).tolist()
    return between_files(
        {"frames": {"type": "Window", "in": HOP, "out": POINTS}, "hann": {"type": "Const", "value": hann},
         "taper": {"type": "Multiply"}, "fft": {"type": "FFT", "in": POINTS}, "level": {"type": "Decibel"}},
        ["x -> frames -> taper -> fft -> level -> y", "hann -> taper"])


def echo() -> GraphText:
    return between_files({"sum": {"type": "Add"}, "fade": {"type": "Gain", "gain": 0.6}},
                         ["x -> sum -> y", {"from": "sum", "to": "fade", "delay": 1}, "fade -> sum"])


def lms() -> GraphText:
    return between_files(
        {"plant": fir([0.5, -0.3, 0.2], "zero") | {"origin": 0}, "recent": {"type": "Window", "out": 4, "origin": 3},
         "terms": {"type": "Multiply"}, "guess": {"type": "Reduce", "in": 4, "op": "sum"},
         "error": {"type": "Subtract"}, "spread": {"type": "Repeat", "out": 4}, "weights": expr("w + 0.05 * e * x")},
        ["x -> plant -> error.a -> y", "x -> recent -> terms -> guess -> error.b", "error -> spread -> weights.e",
         "recent -> weights.x", *({"from": "weights", "to": to, "delay": 4} for to in ("weights.w", "terms"))])
