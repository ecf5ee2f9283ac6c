"""The stars of neural networks, and the binarised classifier, against naive references."""
import numpy as np
import pytest

# Each layer's filters, window side and channels.
LAYERS = [(64, 3, 3), (64, 3, 64), (128, 3, 64), (128, 3, 128), (256, 3, 128), (256, 3, 256), (512, 1, 256),
          (512, 1, 512), (10, 1, 512)]


def signs(rng, shape):
    return rng.choice(np.int8([-1, 1]), shape)


def correlate(x, weights, stride=(1, 1)):
    """Pictures of (n, row, col, channel) with weights of (filter, row, col, channel)."""
    rows, cols = np.array(x.shape[1:3]) - weights.shape[1:3] + 1
    taps = np.ndindex(weights.shape[1:3])
    sums = sum(x[:, i:i + rows, k:k + cols].astype(float) @ weights[:, i, k].T for i, k in taps)
    return sums[:, ::stride[0], ::stride[1]]


def pool(x, rows, cols):
    return x.reshape(len(x), -1, rows, x.shape[2] // cols, cols, x.shape[3]).max((2, 4))


def pack(bits, spare=0):
    padded = np.pad(bits, [(0, 0)] * 3 + [(0, -bits.shape[3] % 32)], constant_values=spare)
    return np.packbits(padded, -1, "little").view("<i4")


def side_by_side(x):
    return x.reshape(*x.shape[:2], -1, 1)


def bank(mdsdf, kind, weights, stride=(1, 1)):
    np.save(mdsdf.folder / "w.npy", weights)
    filters, rows, cols, channels = weights.shape
    return {"type": kind, "size": [rows, cols], "stride": list(stride), "channels": channels, "filters": filters,
            "weights": "w.npy"}


@pytest.mark.parametrize("shape, stride", [((5, 3, 2, 3), (1, 1)), ((70, 2, 3, 9), (2, 3)), ((2, 11, 13, 4), (1, 1))])
def test_convolve(mdsdf, rng, shape, stride):
    x, weights = rng.normal(size=(2, 11, 13, shape[3])).astype(np.float32), rng.normal(size=shape)
    found = mdsdf.star(bank(mdsdf, "Convolve", weights, stride), side_by_side(x))
    assert found.dtype == np.float32
    np.testing.assert_allclose(found, side_by_side(correlate(x, weights, stride)), atol=1e-4)


@pytest.mark.parametrize("dtype, most", [(np.int8, 127), (np.int32, 10 ** 6)])
def test_convolve_is_exact_on_integers(mdsdf, rng, dtype, most):
    x, weights = rng.integers(-most, most, (2, 6, 7, 3), dtype), rng.integers(-70, 70, (4, 3, 3, 3))
    found = mdsdf.star(bank(mdsdf, "Convolve", weights), side_by_side(x))
    assert found.dtype == np.int32
    assert np.array_equal(found, side_by_side(correlate(x, weights)))


@pytest.mark.parametrize("shape, stride", [((5, 3, 2, 3), (1, 1)), ((70, 2, 3, 45), (2, 3)), ((64, 1, 1, 96), (1, 1))])
def test_binary_convolve_ignores_spare_bits(mdsdf, rng, shape, stride):
    x, weights = signs(rng, (3, 9, 10, shape[3])), signs(rng, shape)
    found = mdsdf.star(bank(mdsdf, "BinaryConvolve", weights, stride), side_by_side(pack(x > 0, spare=1)))
    assert np.array_equal(found, side_by_side(correlate(x, weights, stride)))


@pytest.mark.parametrize("channels", [3, 45, 64])
@pytest.mark.parametrize("dtype, step", [(np.int16, 1), (np.int32, 0.5), (np.float32, 0.5)])
def test_binarize(mdsdf, rng, channels, dtype, step):
    x, levels = rng.integers(-3, 3, (2, 4, 5, channels)).astype(dtype), step * rng.integers(-3, 3, channels)
    found = mdsdf.star({"type": "Binarize", "channels": channels, "levels": levels.tolist()}, side_by_side(x))
    assert np.array_equal(found, side_by_side(pack(x > levels)))


@pytest.mark.parametrize("channels, dtype", [(3, np.uint8), (40, np.float32)])
def test_max_pool(mdsdf, rng, channels, dtype):
    x = rng.uniform(0, 255, (2, 4, 60, channels)).astype(dtype)
    found = mdsdf.star({"type": "MaxPool", "size": [2, 3], "channels": channels}, side_by_side(x))
    assert np.array_equal(found, side_by_side(pool(x, 2, 3)))


@pytest.mark.parametrize("kind, change, dtype, message", [
    ("Convolve", {"filters": 3}, np.int32, "has the shape (2, 3, 3, 4), but this layer needs (3, 3, 3, 4)"),
    ("Convolve", {"model": "nowhere"}, np.int32, "nowhere/w.npy"),
    ("Convolve", {"in": [2, 12]}, np.int32, "not a picture of at least 3 x 3 pixels"),
    ("BinaryConvolve", {"weights": "zeros.npy"}, np.int32, "+1 or -1"),
    ("BinaryConvolve", {}, np.float32, "put a Binarize before it"),
])
def test_unfit_layers_are_refused(mdsdf, rng, kind, change, dtype, message):
    np.save(mdsdf.folder / "zeros.npy", np.zeros((2, 3, 3, 4)))
    star = {**bank(mdsdf, kind, signs(rng, (2, 3, 3, 4))), **change}
    assert message in mdsdf.star(star, np.zeros((4, 12), dtype), status=2)


def test_the_classifier(mdsdf, rng, strategy):
    images = rng.integers(0, 256, (3, 32, 32, 3), np.uint8)
    np.save(mdsdf.folder / "images.npy", images)
    x = np.minimum(np.floor(128 * (2 * images.astype(float) / 255 - 1) + 0.5), 127)
    for n, (filters, side, channels) in enumerate(LAYERS):
        weights, levels = signs(rng, (filters, side, side, channels)), rng.integers(-8, 8, filters, np.int32)
        np.save(mdsdf.folder / f"w{n}.npy", weights)
        np.save(mdsdf.folder / f"t{n}.npy", levels)
        sums = correlate(x, weights)
        x = np.where(sums > levels, 1, -1)
        x = pool(x, 2, 2) if n in (1, 3) else x
    done = mdsdf("run", mdsdf.project / "graphs/bnn/classify.yaml", "--set", "weights=.", "--set", "images=images.npy",
                 "--strategy", strategy)
    assert "random" not in done.stderr
    assert np.array_equal(mdsdf.load("scores.npy"), sums.reshape(3, 10))


def test_the_classifier_says_when_its_weights_are_random(mdsdf):
    scores = []
    for threads in (1, 2):
        done = mdsdf("run", mdsdf.project / "graphs/bnn/classify.yaml", "--threads", threads)
        assert done.stderr.count("seeded random weights") == 1
        scores.append(mdsdf.load("scores.npy"))
    assert np.array_equal(*scores) and scores[0].shape == (4, 10) and len(np.unique(scores[0], axis=0)) == 4


@pytest.mark.parametrize("shape", [(2, 3, 32, 32), (2, 32, 64, 3), (2, 64, 32, 3), (2, 32, 32, 4)])
def test_the_classifier_refuses_pictures_of_another_shape(mdsdf, shape):
    np.save(mdsdf.folder / "images.npy", np.zeros(shape, np.uint8))
    mdsdf("run", mdsdf.project / "graphs/bnn/classify.yaml", "--set", "images=images.npy", status=2)
    assert not (mdsdf.folder / "scores.npy").exists()


def test_the_classifier_refuses_pictures_scaled_to_one(mdsdf, rng):
    np.save(mdsdf.folder / "images.npy", rng.random((2, 32, 32, 3)))
    done = mdsdf("run", mdsdf.project / "graphs/bnn/classify.yaml", "--set", "images=images.npy", status=1)
    assert "from 0 to 255" in done.stderr
