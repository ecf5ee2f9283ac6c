"""A small graph that runs, for each star type, made from the star reference."""
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile
import yaml
from PIL import Image

SMALL = {"rows": 4, "cols": 8, "sources": 2, "receivers": 2, "frequencies": 2, "inner": 2}
CHANGES = {
    "BinaryConvolve": {"channels": 32, "filters": 2},
    "Convolve": {"channels": 2, "filters": 2},
    "Crop": {"in": [4, 8], "out": [2, 2], "offset": [1, 1]},
    "FFTShift": {"in": [4, 8]},
    "FwiCost": {"block": [4, 8]},
    "Histogram": {"in": [4, 8]},
    "Lookup": {"table": 8, "in": [4, 8]},
    "MaxPool": {"channels": 4},
    "Noise": {"out": [4, 8]},
    "Pad": {"in": [4, 8], "multiple": [3, 3]},
    "Resample": {"in": 2, "out": 3},
    "Taper": {"out": 16},
    "Window": {"in": 4, "out": 16},
    "WriteAudio": {"clip": True},
}
WHOLE_INPUTS = {"BinaryConvolve", "Lookup"}


@dataclass
class Sample:
    star: dict
    settings: dict[str, str]  # Each setting's kind.
    inputs: list[str]

    def graph(self, **changes) -> dict:
        dtype = "int32" if self.star["type"] in WHOLE_INPUTS else "float32"
        feed = {"type": "Generate", "out": [4, 8], "expr": "1 + col % 3", "dtype": dtype}
        return {"time": "col" if self.star["type"].endswith("Audio") else "frame",
                "stars": {"s": {**self.star, **changes}, **{f"x{i}": dict(feed) for i in range(len(self.inputs))}},
                "arcs": [f"x{i} -> s.{port}" for i, port in enumerate(self.inputs)]}


def make_samples(binary: Path, folder: Path) -> dict[str, Sample]:
    """Also saves, in `folder`, the files that they read."""
    np.save(folder / "signal.npy", np.arange(32.0).reshape(4, 8))
    soundfile.write(folder / "speech.wav", np.zeros(32), 8000)
    Image.new("RGB", (8, 4)).save(folder / "photo.png")

    def ask(*args):
        return subprocess.run([binary, *args], cwd=folder, capture_output=True, text=True)

    samples = {}
    for entry in ask("stars", "--markdown").stdout.split("\n### ")[1:]:
        star = yaml.safe_load(re.search(r"```yaml\n(.*?)\n```", entry, re.S)[1])
        settings = dict(re.findall(r"(?m)^\| `(\w+)` \| ([^|]*?) ?\|", entry))
        star |= {name: value for name, value in SMALL.items() if name in settings} | CHANGES.get(star["type"], {})
        (folder / "unfed.yaml").write_text(yaml.safe_dump({"stars": {"s": star}}))
        inputs = re.findall(r"the input 's\.(\w+)' has no arc", ask("check", "unfed.yaml").stderr)
        samples[star["type"]] = Sample(star, settings, inputs)
    return samples
