"""The workloads in OpenCV, in SciPy and as C loops. Outputs are reused wherever the library allows it."""
import ctypes
import subprocess
from pathlib import Path

import cv2
import numpy as np
import scipy.fft
import scipy.signal

from bench import workload_graphs as graphs
from bench.harness import Array, Peer

cv2.setNumThreads(1)
EDGE = cv2.BORDER_REPLICATE


def like(x: Array, count: int) -> list[Array]:
    return [np.zeros_like(x) for _ in range(count)]


def unsharp(x: Array) -> Peer:
    blur, y = like(x, 2)
    taps, amount = graphs.GAUSSIAN.astype(np.float32), graphs.SHARPNESS
    return lambda: cv2.addWeighted(x, 1 + amount, cv2.sepFilter2D(x, -1, taps, taps, blur, borderType=EDGE),
                                   -amount, 0, y)


def sobel_magnitude(x: Array) -> Peer:
    dx, dy, y = like(x, 3)
    return lambda: cv2.magnitude(cv2.Sobel(x, -1, 1, 0, dx, borderType=EDGE),
                                 cv2.Sobel(x, -1, 0, 1, dy, borderType=EDGE), y)


def sobel(x: Array) -> Peer:
    magnitude, y = sobel_magnitude(x), np.zeros(x.shape, bool)
    return lambda: np.greater(magnitude(), np.float32(graphs.EDGE_LEVEL), out=y)


def harris(x: Array) -> Peer:
    y = np.zeros_like(x)
    return lambda: cv2.cornerHarris(x, 3, 3, graphs.HARRIS_K, y, EDGE)


def dense_fir(x: Array) -> Peer:
    y, taps = np.zeros_like(x), np.flip(graphs.DENSE_TAPS).astype(np.float32)
    return lambda: cv2.filter2D(x, -1, taps, y, borderType=EDGE)


def decibels(spectrum: Array, y: Array) -> Array:
    np.log10(np.abs(spectrum, out=y), out=y)
    y *= 20
    return y


def scipy_spectrum(x: Array) -> Peer:
    y = np.zeros_like(x)
    return lambda: decibels(scipy.fft.fft2(x), y)


def opencv_spectrum(x: Array) -> Peer:
    y, parts = np.zeros_like(x), np.zeros((*x.shape, 2), np.float32)
    return lambda: decibels(cv2.dft(x, parts, cv2.DFT_COMPLEX_OUTPUT).view(np.complex64)[..., 0], y)


def long_fir(x: Array) -> Peer:
    taps = graphs.LOWPASS.astype(np.float32)
    return lambda: scipy.signal.oaconvolve(x, taps)[:x.size]


def resample(x: Array) -> Peer:
    return lambda: scipy.signal.resample_poly(x, 160, 147)


def iir(x: Array) -> dict[str, Peer]:
    sections = scipy.signal.tf2sos(*graphs.BUTTERWORTH).astype(np.float32)
    b, a = (part.astype(np.float32) for part in graphs.BUTTERWORTH)
    return {"SciPy (sosfilt)": lambda: scipy.signal.sosfilt(sections, x),
            "SciPy (lfilter)": lambda: scipy.signal.lfilter(b, a, x)}


def stft(x: Array) -> Peer:
    frames = np.lib.stride_tricks.sliding_window_view(x, graphs.POINTS)[::graphs.HOP]
    hann = scipy.signal.windows.hann(graphs.POINTS, sym=False).astype(np.float32)
    y = np.zeros(frames.shape, np.float32)

    def work() -> Array:
        for first in range(0, len(frames), 64):  # in batches that stay in the cache
            decibels(scipy.fft.fft(frames[first:first + 64] * hann), y[first:first + 64])
        return y.ravel()

    return work


def c_loop(name: str, x: Array, folder: Path) -> Peer:
    library = folder / "loops.so"
    if not library.exists():
        subprocess.run(["cc", "-O2", "-shared", "-fPIC", Path(__file__).with_name("loops.c"), "-o", library],
                       check=True)
    function, y = getattr(ctypes.CDLL(str(library)), name), np.zeros_like(x)

    def work() -> Array:
        function(*(ctypes.c_void_p(array.ctypes.data) for array in (x, y)), *map(ctypes.c_long, np.atleast_2d(x).shape))
        return y

    return work
