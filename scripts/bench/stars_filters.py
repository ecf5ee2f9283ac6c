"""FIR, IIR, Resample, FFT and DCT, each beside SciPy or OpenCV."""
from functools import partial
from typing import Any, Callable, Mapping

import cv2
import numpy as np
from scipy import fft, signal

from .harness import Array, Bench, chain

Peers = Mapping[str, Callable[[Array], Any]]
Case = tuple[str, str, Mapping[str, Any], Peers]  # name, token type, star, peers
Shapes = dict[str, tuple[int, ...]]

PICTURES: Shapes = {"small": (256, 256), "large": (2160, 3840)}
SQUARES: Shapes = {"small": (256, 256), "large": (2048, 2048)}
STREAMS: Shapes = {"small": (1 << 14,), "large": (1 << 23,)}


def fir_2d(name: str, taps: Array, dtype: str = "float32") -> Case:
    depth = cv2.CV_16S if dtype == "uint8" else -1
    flipped = taps[::-1, ::-1].astype(np.float64 if dtype == "float64" else np.float32)
    peers: dict[str, Callable[[Array], Any]] = {
        "OpenCV": lambda x: cv2.filter2D(x, depth, flipped, borderType=cv2.BORDER_REPLICATE)}
    if np.linalg.matrix_rank(taps) == 1:
        along, down = flipped[0], flipped[:, 0] / flipped[0, 0]
        peers["OpenCV separable"] = lambda x: cv2.sepFilter2D(x, depth, along, down, borderType=cv2.BORDER_REPLICATE)
    return f"FIR {name}", dtype, {"type": "FIR", "taps": taps.tolist(), "border": "nearest"}, peers


def fir_1d(size: int, dtype: str = "float32") -> Case:
    taps = signal.firwin(size, 0.2).astype(np.finfo(dtype).dtype)
    peer = partial(np.convolve, v=taps) if size < 10 else partial(signal.oaconvolve, in2=taps)
    star = {"type": "FIR", "taps": {"lowpass": 0.2, "size": size}, "origin": 0}
    return f"FIR {size} taps", dtype, star, {"SciPy": lambda x: peer(x)[:len(x)]}


def iir(name: str, order: int, cutoff: float, axis: str = "col") -> Case:
    b, a = signal.butter(order, cutoff)
    star = {"type": "IIR", "b": b.tolist(), "a": a.tolist(), "axis": axis}
    return f"IIR {name}", "float32", star, {"SciPy": lambda x: signal.lfilter(b, a, x, axis=-1 if axis == "col" else 0)}


def resample(down: int, up: int) -> Case:
    star = {"type": "Resample", "in": down, "out": up}
    return f"Resample {down} to {up}", "float32", star, {"SciPy": lambda x: signal.resample_poly(x, up, down)}


def fft_1d(size: int, dtype: str) -> Case:
    def peer(x: Array) -> Any:
        return fft.fft(np.pad(x, (0, -len(x) % size)).reshape(-1, size) if len(x) % size else x.reshape(-1, size))

    return f"FFT {size}", dtype, {"type": "FFT", "in": size}, {"SciPy": lambda x: peer(x).ravel()}


def dct_blocks(x: Array) -> Any:
    return fft.dctn(x.reshape(-1, 8, x.shape[1] // 8, 8), axes=(1, 3), norm="ortho").reshape(x.shape)


def picture_cases(rng: np.random.Generator) -> list[Case]:
    sobel, bell = np.outer([1, 2, 1], [1, 0, -1]), partial(cv2.getGaussianKernel, sigma=0)
    halve = partial(signal.resample_poly, up=1, down=2)
    return [
        *(fir_2d("Sobel", sobel, dtype) for dtype in ("float32", "float64", "uint8")),
        *(fir_2d(f"Gaussian {n} x {n}", bell(n) * bell(n).T) for n in (9, 31)),
        *(fir_2d(f"{n} x {n}", rng.standard_normal((n, n))) for n in (3, 11, 31)),
        iir("along rows", 4, 0.2), iir("down columns", 4, 0.2, "row"),
        ("Resample to half", "float32", {"type": "Resample", "in": [2, 2]},
         {"SciPy": lambda x: halve(halve(x, axis=1), axis=0)}),
        ("FFT picture", "float32", {"type": "FFT"}, {"SciPy": fft.fft2}),
        ("DCT 8 x 8", "float32", {"type": "DCT", "in": [8, 8]}, {"SciPy": dct_blocks}),
    ]


def square_cases() -> list[Case]:
    return [
        *(("FFT square", dtype, {"type": "FFT"}, {"SciPy": fft.fft2}) for dtype in ("float32", "complex128")),
        ("DCT square", "float32", {"type": "DCT"}, {"SciPy": partial(fft.dctn, norm="ortho"), "OpenCV": cv2.dct}),
    ]


def stream_cases() -> list[Case]:
    sos = signal.butter(8, 0.02, output="sos")
    return [
        *(fir_1d(size) for size in (9, 31, 129, 4001)), fir_1d(129, "complex64"),
        iir("4th order", 4, 0.2), iir("narrow", 6, 0.02),
        ("IIR 4 sections", "float32", {"type": "IIR", "sos": sos.tolist()}, {"SciPy": partial(signal.sosfilt, sos)}),
        resample(147, 160), resample(1, 2), resample(4, 1), resample(64, 1),
        fft_1d(64, "complex64"), fft_1d(1024, "float32"), fft_1d(1024, "complex64"), fft_1d(1000, "complex64"),
    ]


def main(bench: Bench) -> None:
    cv2.setNumThreads(1)
    rng = np.random.default_rng(1)
    for shapes, cases in [(PICTURES, picture_cases(rng)), (SQUARES, square_cases()), (STREAMS, stream_cases())]:
        for name, dtype, star, peers in cases:
            for size, shape in shapes.items():
                title = f"{name}, {dtype}, {size}"
                if not bench.wants(title):
                    continue
                x: Array = rng.uniform(0, 255, shape).astype(dtype)
                bench.save(x=x)
                bench.compare(title, chain(star), {peer: partial(work, x) for peer, work in peers.items()})
