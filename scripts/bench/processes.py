"""Whole processes, files included, beside Python scripts that import only what they need."""
import subprocess
import sys

import cv2
import numpy as np

from bench import workload_graphs as graphs
from bench.harness import PROJECT, Bench, Row, check_agreement
from bench.workloads import WORKLOADS, noise

EDGE = "borderType=cv2.BORDER_REPLICATE"
UNSHARP = (f"t = np.float32({graphs.GAUSSIAN.tolist()}); y = cv2.addWeighted(x, {1 + graphs.SHARPNESS}, "
           f"cv2.sepFilter2D(x, -1, t, t, {EDGE}), {-graphs.SHARPNESS}, 0)")
SCRIPTS = {
    "unsharp mask": f"import cv2; {UNSHARP}",
    "Sobel and threshold": f"import cv2; y = cv2.magnitude(cv2.Sobel(x, -1, 1, 0, {EDGE}), "
                           f"cv2.Sobel(x, -1, 0, 1, {EDGE})) > {graphs.EDGE_LEVEL}",
    "Harris corners": f"import cv2; y = cv2.cornerHarris(x, 3, 3, {graphs.HARRIS_K}, {EDGE})",
    "11 x 11 FIR": f"import cv2; y = cv2.filter2D(x, -1, np.float32({np.flip(graphs.DENSE_TAPS).tolist()}), {EDGE})",
    "2-D FFT": "import scipy.fft; y = 20 * np.log10(abs(scipy.fft.fft2(x)))",
    "129-tap FIR": f"import scipy.signal as s; y = s.oaconvolve(x, np.float32({graphs.LOWPASS.tolist()}))[:x.size]",
    "resample": "import scipy.signal as s; y = s.resample_poly(x, 160, 147)",
    "IIR": "import scipy.signal as s; y = s.sosfilt(np.float32(s.butter(4, 0.2, output='sos')), x)",
    "2-D recursion": "import scipy.signal as s; y, above = np.empty_like(x), np.zeros(x.shape[1])\n"
                     "for i, row in enumerate(x): y[i] = above = s.lfilter("
                     "[1], [1, -0.4], row + 0.3 * above - 0.1 * np.r_[0, above[:-1]])",
    "STFT": "import scipy.fft; x = np.lib.stride_tricks.sliding_window_view(np.pad(x, (0, 768)), 1024)[::256]; "
            "y = 20 * np.log10(abs(scipy.fft.fft(x * np.float32(np.hanning(1025)[:-1])))).ravel()",
}


def python(bench: Bench, script: str) -> float:
    return bench.time(lambda: subprocess.run([sys.executable, "-c", script], cwd=bench.folder, check=True))


def png_to_png(bench: Bench) -> None:
    """Beside OpenCV's three calls alone, without the start of Python."""
    shades = cv2.resize(noise((90, 160, 3)), (3840, 2160), interpolation=cv2.INTER_CUBIC)
    source, target = str(bench.folder / "x.png"), str(bench.folder / "peer.png")
    cv2.imwrite(source, np.clip(240 * shades + 8 * noise(shades.shape), 0, 255).astype(np.uint8))
    graph = graphs.unsharp()
    graph["stars"] |= {"x": {"type": "ReadImage", "path": "x.png"}, "y": {"type": "WriteImage", "path": "y.png"}}
    ours = bench.run(graph).process
    code = compile(f"x = cv2.imread(source); {UNSHARP}; cv2.imwrite(target, y)", "peer", "exec")
    peer = bench.time(lambda: exec(code, {"cv2": cv2, "np": np, "source": source, "target": target}))
    check_agreement("PNG to PNG", cv2.imread(str(bench.folder / "y.png")), cv2.imread(target), 0.01)
    bench.report(Row("PNG to PNG", ours, ours, {"OpenCV": peer}))


def main(bench: Bench) -> None:
    for workload in WORKLOADS:
        if not bench.wants(workload.name):
            continue
        bench.save(x=noise(workload.shape))
        ours = bench.run(workload.graph()).process
        peer = python(bench, f"import numpy as np; x = np.load('x.npy')\n{SCRIPTS[workload.name]}\nnp.save('z.npy', y)")
        check_agreement(workload.name, bench.load("y.npy"), bench.load("z.npy"), workload.tolerance)
        bench.report(Row(workload.name, ours, ours, {"Python": peer}))
    if bench.wants("PNG to PNG"):
        png_to_png(bench)
    if bench.wants("tiny graph"):
        ours = bench.run(PROJECT / "graphs" / "fft2d.yaml").process
        bench.report(Row("tiny graph", ours, ours, {"import scipy.signal": python(bench, "import scipy.signal")}))
