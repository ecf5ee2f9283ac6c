"""The binarised network as a whole process, beside a float32 evaluation with NumPy and OpenBLAS."""
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from bench.harness import PROJECT, Array, Bench, Row, check_agreement

PICTURES = 1000
BATCH = 8  # pictures whose windows stay in the cache
FPGA_RATE = 3050  # pictures a second, published for one compute unit
# Each layer's filters, window side and channels.
LAYERS = [(64, 3, 3), (64, 3, 64), (128, 3, 64), (128, 3, 128), (256, 3, 128), (256, 3, 256), (512, 1, 256),
          (512, 1, 512), (10, 1, 512)]
POOLED = (1, 3)


def random_model(rng: np.random.Generator) -> dict[str, Array]:
    model = {}
    for n, (filters, side, channels) in enumerate(LAYERS):
        model[f"w{n}"] = rng.choice(np.array([-1, 1], np.int8), (filters, side, side, channels))
        model[f"t{n}"] = rng.integers(-8, 8, filters, np.int32)
    return model


def convolve(x: Array, weights: Array) -> Array:
    """Both are (count, rows, cols, channels)."""
    filters, side = weights.shape[:2]
    windows = sliding_window_view(sliding_window_view(x, side, 1), side, 2).transpose(0, 1, 2, 4, 5, 3)
    sums: Array = windows.reshape(-1, weights[0].size) @ weights.reshape(filters, -1).T
    return sums.reshape(*windows.shape[:3], filters)


def pool(x: Array) -> Array:
    x = np.maximum(x[:, ::2], x[:, 1::2])
    return np.asarray(np.maximum(x[:, :, ::2], x[:, :, 1::2]))


def evaluate(model: dict[str, Array], images: Array) -> Array:
    """The scores, from a model that is already float32."""
    x = np.minimum(images.astype(np.float32) - 128 + (images >> 7), 127)
    for n in range(len(LAYERS)):
        sums = convolve(x, model[f"w{n}"])
        if n in POOLED:
            sums = pool(sums)
        x = np.copysign(np.float32(1), sums - (model[f"t{n}"] + 0.5))
    return np.asarray(sums).reshape(len(images), -1)


def main(bench: Bench) -> None:
    rng = np.random.default_rng(1)
    model, images = random_model(rng), rng.integers(0, 256, (PICTURES, 32, 32, 3), np.uint8)
    bench.save(images=images, **model)
    seconds = bench.run(PROJECT / "graphs" / "bnn" / "classify.yaml", "--set", "weights=.", "--set",
                        "images=images.npy")
    floats = {name: values.astype(np.float32) for name, values in model.items()}

    def peer() -> Array:
        return np.vstack([evaluate(floats, images[i:i + BATCH]) for i in range(0, PICTURES, BATCH)])

    check_agreement("network", bench.load("scores.npy"), peer(), 0)
    numpy_seconds = bench.time(peer)
    bench.report(Row("network, whole process", seconds.process, seconds.process, {"NumPy": numpy_seconds}))
    print(f"pictures a second: {PICTURES / seconds.process:.0f}; computing alone {PICTURES / seconds.compute:.0f}; "
          f"NumPy {PICTURES / numpy_seconds:.0f}; one FPGA compute unit {FPGA_RATE}")
