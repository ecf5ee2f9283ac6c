"""FFT and DCT, against SciPy."""
import numpy as np
import pytest
from scipy import fft

from test_filters import assert_close, noise

TYPES = ["float32", "float64", "complex64", "complex128"]


def by_blocks(x, block, transform):
    """Applies `transform(blocks, axes=...)` to each block."""
    split = (x + np.zeros(1)).reshape([n for size, side in zip(x.shape, block) for n in (size // side, side)])
    result = transform(split, axes=range(1, 2 * x.ndim, 2))
    return result.reshape([count * side for count, side in zip(result.shape[::2], result.shape[1::2])])


def check_fft(mdsdf, x, block, size, inverse=False, args=()):
    def rate(shape):
        return list(shape[1:] + shape[:1] if len(shape) == 4 else shape)

    found = mdsdf.star({"type": "FFT", "in": rate(block), "out": rate(size), "inverse": inverse}, x, args=args)
    wanted = by_blocks(x, block, lambda blocks, axes: (fft.ifftn if inverse else fft.fftn)(blocks, size, axes))
    assert_close(found, wanted, np.result_type(x, np.complex64))


@pytest.mark.parametrize("dtype", TYPES)
def test_fft_of_rows_and_columns(mdsdf, rng, dtype):
    for i, size in enumerate([1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 4096, 3, 12, 35, 97, 1000, 3360]):
        x = noise(rng, (19, 2 * size), dtype)
        check_fft(mdsdf, x, (1, size), (1, size), inverse=i % 2 == 1)
        check_fft(mdsdf, x.T, (size, 1), (size, 1), inverse=i % 2 == 0)


@pytest.mark.parametrize("dtype", ["float32", "complex128"])
@pytest.mark.parametrize("block, size", [((5, 301), (8, 1024)), ((1, 1), (6, 4)), ((10, 7), (10, 30))])
def test_fft_pads_each_block(mdsdf, rng, strategy, dtype, block, size):
    check_fft(mdsdf, noise(rng, np.multiply(block, (3, 2)), dtype), block, size, args=["--strategy", strategy])


def test_fft_on_four_axes(mdsdf, rng):
    check_fft(mdsdf, noise(rng, (4, 6, 8, 3)), (2, 3, 4, 3), (3, 4, 4, 4))


def test_fft_of_one_long_line(mdsdf, rng):
    x = noise(rng, (1 << 17, 1), "complex64")
    check_fft(mdsdf, x, x.shape, x.shape, inverse=True)


def test_fft_takes_the_whole_picture_with_the_same_bits_on_any_threads(mdsdf, rng):
    x = rng.integers(0, 256, (512, 600)).astype(np.uint8)
    one, three = (mdsdf.star({"type": "FFT"}, x, args=["--threads", n]) for n in (1, 3))
    assert np.array_equal(one, three)
    assert_close(one, fft.fft2(x), "complex64")


def test_fft_keeps_blocks_apart(mdsdf, rng):
    x = noise(rng, (4, 1024))
    x[1], x[2, 5] = 0, np.nan
    found = mdsdf.star({"type": "FFT", "in": 1024}, x)
    assert not found[1].any() and np.isfinite(found[[0, 3]]).all()


def test_fft_keeps_an_axis_that_out_calls_all(mdsdf, rng):
    x = noise(rng, (6, 10))
    assert_close(mdsdf.star({"type": "FFT", "out": ["all", 16]}, x), fft.fft2(x.astype(float), (6, 16)))


def test_fft_refuses_to_crop(mdsdf):
    assert "less than 'in'" in mdsdf.star({"type": "FFT", "in": 8, "out": 4}, np.ones(8), status=2)


@pytest.mark.parametrize("dtype", TYPES[:3])
@pytest.mark.parametrize("inverse", [False, True])
def test_dct(mdsdf, rng, dtype, inverse):
    def transform(blocks, axes):
        return (fft.idctn if inverse else fft.dctn)(blocks, axes=axes, norm="ortho")

    for block in [(1, 1), (8, 8), (3, 5), (1, 100), (16, 1), (4, 512), (131, 2), (256, 130)]:
        x = noise(rng, np.multiply(block, (3, 5)), dtype)
        found = mdsdf.star({"type": "DCT", "in": block, "inverse": inverse}, x)
        assert_close(found, by_blocks(x, block, transform), dtype)


def test_dct_of_bytes_on_three_axes(mdsdf, rng, strategy):
    x = rng.integers(0, 256, (16, 24, 3)).astype(np.uint8)
    found = mdsdf.star({"type": "DCT", "in": [8, 8, 3]}, x, args=["--strategy", strategy])
    assert_close(found, by_blocks(x, (8, 8, 3), lambda b, axes: fft.dctn(b, axes=axes, norm="ortho")), "float32")
