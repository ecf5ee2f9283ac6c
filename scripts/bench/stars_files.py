"""The stars that read and write files, beside NumPy, OpenCV and soundfile. Files lie in the page cache.

A reader's tokens go to a Print that keeps one of them. A writer, like its peer, first reads them from a .npy file.
"""
from functools import partial
from typing import Any, Callable, Mapping

import cv2
import numpy as np
import soundfile

from .harness import Array, Bench, chain

SIZES = {"small": ((256, 256), 1 << 14), "large": ((2160, 3840), 1 << 22)}  # a picture's shape, a sound's length
RATE = 48000
FULL_CHROMA_QUALITY = 90  # from which mdsdf keeps all the colour, and OpenCV 4.6 cannot

Peers = Mapping[str, Callable[[str], Any]]


def reader(bench: Bench, name: str, star: Mapping[str, Any], save: Callable[[str], Any], peers: Peers) -> None:
    """`save` and the peers take the file's path."""
    if not bench.wants(name):
        return
    path = str(bench.folder / star["path"])
    save(path)

    def graph(sink: Mapping[str, Any]) -> dict[str, Any]:
        return {"stars": {"x": star, "y": sink}, "arcs": ["x -> y"]}

    bench.call("run", bench.path_of(graph({"type": "WriteArray", "path": "y.npy"})))
    bench.compare(name, graph({"type": "Print", "limit": 1}), {key: partial(peer, path) for key, peer in peers.items()},
                  with_io=True)


def writer(bench: Bench, name: str, star: Mapping[str, Any], x: Array, load: Callable[[str], Array], peer: str,
           save: Callable[[str, Array], Any], time: str = "frame", tolerance: float = 1e-4) -> None:
    """`load` reads both sides' files back, to compare them."""
    if not bench.wants(name):
        return
    bench.save(x=x)
    ours, theirs = (str(bench.folder / (start + star["path"])) for start in ("", "peer-"))
    save(theirs, x)
    wanted = load(theirs)

    def work() -> Array:
        save(theirs, bench.load("x.npy"))
        return wanted

    graph = {"time": time, "stars": {"x": {"type": "ReadArray", "path": "x.npy"}, "y": star}, "arcs": ["x -> y"]}
    bench.compare(name, graph, {peer: work}, output=partial(load, ours), with_io=True, tolerance=tolerance)


def arrays(bench: Bench, size: str, x: Array) -> None:
    source = {"type": "ReadArray", "path": "x.npy"}
    for name, stored, loaded in [("float32", x, "f4"), ("Fortran order", np.asfortranarray(x), "f4"),
                                 ("big-endian", x.astype(">f4"), "f4"), ("float16", x.astype("f2"), "f4"),
                                 ("int64", (1000 * x).astype("i8"), "i4"), ("3 planes", np.dstack([x, x, x]), "f4")]:
        load = partial(lambda dtype, path: np.ascontiguousarray(np.load(path), dtype), loaded)
        reader(bench, f"ReadArray {name}, {size}", source, partial(np.save, arr=stored), {"NumPy": load})
    for name, stored in [("float32", x), ("3 planes", np.dstack([x, x, x]))]:
        writer(bench, f"WriteArray {name}, {size}", {"type": "WriteArray", "path": "y.npy"}, stored, np.load, "NumPy",
               np.save)

    table = x[:len(x) // 8].astype(float)
    load_text, save_text = partial(np.loadtxt, delimiter=","), partial(np.savetxt, delimiter=",", fmt="%.17g")
    reader(bench, f"ReadArray CSV, {size}", {**source, "path": "x.csv"}, partial(save_text, X=table),
           {"NumPy": load_text})
    writer(bench, f"WriteArray CSV, {size}", {"type": "WriteArray", "path": "y.csv"}, table, load_text, "NumPy",
           save_text)

    if bench.wants(f"Assert, {size}"):
        bench.save(x=x + 1)
        graph = chain()
        graph["stars"]["y"] = {"type": "Assert"}
        bench.compare(f"Assert, {size}", graph, {"NumPy": x.all}, output=None)


def load_picture(path: str) -> Array:
    picture: Array = cv2.imread(path, cv2.IMREAD_UNCHANGED)
    return picture[..., ::-1] if picture.ndim == 3 else picture


def save_picture(path: str, x: Array) -> None:
    cv2.imwrite(path, cv2.cvtColor(x, cv2.COLOR_RGB2BGR) if x.ndim == 3 else x,
                [cv2.IMWRITE_JPEG_QUALITY, FULL_CHROMA_QUALITY - 1, cv2.IMWRITE_TIFF_COMPRESSION, 1])


def pictures(bench: Bench, size: str, x: Array) -> None:
    rgb = (255 * np.dstack([x, x[::-1], x[:, ::-1]])).astype(np.uint8)
    gray, deep = rgb[..., 0].copy(), (65535 * x).astype(np.uint16)
    cases: list[tuple[str, str, Array]] = [("PNG", "png", rgb), ("PNG gray", "png", gray), ("PNG 16 bits", "png", deep),
                                           ("JPEG", "jpg", rgb), ("TIFF", "tif", rgb), ("PNM", "ppm", rgb)]
    for name, kind, picture in cases:
        depth = 8 * picture.itemsize
        star = {"type": "ReadImage", "path": f"x.{kind}", "dtype": "uint8" if depth == 8 else "int32"}
        reader(bench, f"ReadImage {name}, {size}", star, partial(save_picture, x=picture), {"OpenCV": load_picture})
        sink = {"type": "WriteImage", "path": f"y.{kind}", "range": [0, 2 ** depth - 1], "depth": depth,
                "quality": FULL_CHROMA_QUALITY - 1}
        writer(bench, f"WriteImage {name}, {size}", sink, picture, load_picture, "OpenCV", save_picture)

    for name, kind in [("PNG", "png"), ("JPEG", "jpg")]:
        reader(bench, f"ReadImage {name} to float32, {size}", {"type": "ReadImage", "path": f"x.{kind}"},
               partial(save_picture, x=rgb), {"OpenCV": lambda path: (cv2.imread(path) / np.float32(255))[..., ::-1]})

    def save_coloured(path: str, x: Array) -> None:
        levels = cv2.normalize(x, None, 0, 255, cv2.NORM_MINMAX, cv2.CV_8U)
        cv2.imwrite(path, cv2.applyColorMap(levels, cv2.COLORMAP_VIRIDIS))

    writer(bench, f"WriteImage PNG colour map, {size}",
           {"type": "WriteImage", "path": "y.png", "range": "auto", "colormap": "viridis"}, x, load_picture, "OpenCV",
           save_coloured, tolerance=1e-3)


def sounds(bench: Bench, size: str, x: Array) -> None:
    def load(path: str) -> Array:
        return np.asarray(soundfile.read(path, dtype="float32")[0]).T

    def save(subtype: str, path: str, x: Array) -> None:
        soundfile.write(path, x.T, RATE, subtype)

    for kind, depth, subtype in [("wav", 16, "PCM_16"), ("wav", 24, "PCM_24"), ("wav", "float32", "FLOAT"),
                                 ("flac", 16, "PCM_16")]:
        name = f"{kind.upper()} {depth}, {size}"
        reader(bench, f"ReadAudio {name}", {"type": "ReadAudio", "path": f"x.{kind}"}, partial(save, subtype, x=x),
               {"soundfile": load})
        writer(bench, f"WriteAudio {name}", {"type": "WriteAudio", "path": f"y.{kind}", "rate": RATE, "depth": depth},
               x, load, "soundfile", partial(save, subtype), time="col", tolerance=1e-3)


def main(bench: Bench) -> None:
    cv2.setNumThreads(1)
    rng = np.random.default_rng(1)
    for size, (shape, length) in SIZES.items():
        # Smooth shapes under a little noise compress about as a photograph does.
        x = cv2.resize(rng.random((32, 32), np.float32), shape[::-1]) * 0.97 + 0.03 * rng.random(shape, np.float32)
        arrays(bench, size, x)
        pictures(bench, size, x)
        tones = 0.5 * np.sin(np.outer([0.03, 0.05], np.arange(length))) + rng.normal(0, 0.01, (2, length))
        sounds(bench, size, tones.astype(np.float32))
