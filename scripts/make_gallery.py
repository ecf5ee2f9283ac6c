#!/usr/bin/python3
"""Runs the examples, and puts the pictures of docs/gallery.md and the README in docs/pictures."""
import argparse
import subprocess
import tempfile
from pathlib import Path

from PIL import Image

PROJECT = Path(__file__).resolve().parent.parent
GRAPHS = PROJECT / "graphs"
MOST_SIZE = (256, 256)

# Each example, and the output that stands for it.
RESULTS = {
    "edges": "edges.png", "harris": "corners.png", "median": "median.png", "equalize": "equalized.png",
    "dither": "dithered.png", "jpeg": "decoded.png", "iir2d": "smeared.png", "stitch": "panorama.png",
    "optical-flow": "flow-01.png", "fft2d": "spectrum.png", "wave": "wave-05.png", "radar": "range-doppler.png",
    "spectrogram": "spectrogram.png",
}
DIAGRAMS = {"edges.svg": "edges", "iir2d.svg": "iir2d", "figure5.svg": "paper/figure5"}
PLOTS = {"residual.svg": ("lms", "residual"), "slope.svg": ("edges", "slope/dx")}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, default=PROJECT / "build" / "mdsdf")
    parser.add_argument("--out", type=Path, default=PROJECT / "docs" / "pictures")
    options = parser.parse_args()
    folder = options.out.resolve()

    def mdsdf(command: str, example: str, *arguments: str) -> None:
        subprocess.run([options.binary, command, GRAPHS / f"{example}.yaml", *arguments], check=True,
                       stdout=subprocess.DEVNULL)

    with tempfile.TemporaryDirectory() as scratch:
        for name, example in DIAGRAMS.items():
            mdsdf("draw", example, "-o", str(folder / name))
        for name, (example, signal) in PLOTS.items():
            mdsdf("run", example, "--out", scratch, "--probe", f"{signal}={folder / name}")
        for example, output in RESULTS.items():
            mdsdf("run", example, "--out", scratch)
            picture = Image.open(Path(scratch) / output)
            picture.thumbnail(MOST_SIZE)
            (picture if picture.mode == "L" else picture.quantize()).save(folder / f"{example}.png", optimize=True)


if __name__ == "__main__":
    main()
