"""The layers of neural networks one at a time, beside NumPy and OpenBLAS in float32."""
from typing import Any, Callable

import numpy as np

from .bnn import convolve, pool
from .harness import Array, Bench, chain

SIDES = {"small": 32, "large": 256}
CHANNELS = 64


def main(bench: Bench) -> None:
    rng = np.random.default_rng(1)
    weights = rng.choice(np.array([-1, 1], np.float32), (CHANNELS, 3, 3, CHANNELS))
    bank: dict[str, Any] = {"size": [3, 3], "channels": CHANNELS, "filters": CHANNELS, "weights": "weights.npy"}
    for size, side in SIDES.items():
        x = rng.choice(np.array([-1, 1], np.float32), (1, side, side, CHANNELS))
        sums = (9 * x).astype(np.int32)

        def packed() -> Array:
            return np.packbits(sums > 0, bitorder="little").view(np.int32).reshape(side, -1)

        def filtered() -> Array:
            return convolve(x, weights).reshape(side - 2, -1)

        bench.save(weights=weights, x=x.reshape(side, -1), sums=sums.reshape(side, -1), signs=packed())
        cases: list[tuple[dict[str, Any], str, Callable[[], Array]]] = [
            ({"type": "Convolve", **bank}, "x", filtered), ({"type": "BinaryConvolve", **bank}, "signs", filtered),
            ({"type": "MaxPool", "channels": CHANNELS}, "sums", lambda: pool(sums).reshape(side // 2, -1)),
            ({"type": "Binarize", "channels": CHANNELS, "levels": [0] * CHANNELS}, "sums", packed)]
        for star, source, peer in cases:
            bench.compare(f"{star['type']}, {size}", chain(star, source=f"{source}.npy"), {"NumPy": peer})
