"""The stars that rearrange, reduce and multiply blocks, against NumPy and SciPy."""
import numpy as np
import pytest
from scipy import ndimage

SIZES = [np.uint8, np.int16, np.float32, np.float64, np.complex128]
REAL = [np.uint8, np.int8, np.int16, np.int32, np.float32, np.float64]
PAD_MODES = {"zero": "constant", "nearest": "edge", "reflect": "symmetric", "mirror": "reflect", "wrap": "wrap"}
AXES = {"frame": 0, "row": 1, "col": 2, "plane": 3}


def c_order(shape, padding=1):
    """[row, col, plane, frame], as graphs write it, in the order of NumPy's axes."""
    row, col, plane, frame = [*shape, padding, padding, padding][:4]
    return np.array([frame, row, col, plane])


def tokens(rng, block, firings, dtype):
    shape = c_order(block) * c_order(firings)
    if np.issubdtype(dtype, np.integer):
        return rng.integers(max(np.iinfo(dtype).min, -9999), min(np.iinfo(dtype).max, 9999), shape, dtype, True)
    values = rng.normal(size=shape)
    return (values + 1j * rng.normal(size=shape) if np.issubdtype(dtype, np.complexfloating) else values).astype(dtype)


def split(x, block):
    """Four axes of firings, then four of the block."""
    shape = [n for extent, rate in zip(x.shape, c_order(block)) for n in (extent // rate, rate)]
    return x.reshape(shape).transpose(0, 2, 4, 6, 1, 3, 5, 7)


def join(blocks):
    return blocks.transpose(0, 4, 1, 5, 2, 6, 3, 7).reshape(np.multiply(blocks.shape[:4], blocks.shape[4:]))


def check(found, wanted, dtype=None, tolerance=0):
    assert found.dtype == (dtype or wanted.dtype)
    assert np.squeeze(found).shape == np.squeeze(wanted).shape
    np.testing.assert_allclose(np.squeeze(found), np.squeeze(wanted), rtol=tolerance, atol=tolerance)


def fixed(name):
    return {"type": "Cast", "dtype": name}


@pytest.mark.parametrize("dtype", SIZES)
@pytest.mark.parametrize("block", [[2, 2], [1, 3], [3, 1], [1, 21], [2, 1, 3, 2]])
def test_rate_changers(mdsdf, rng, block, dtype):
    x = tokens(rng, block, [3, 70, 1, 2], dtype)
    firsts = split(x, block)[..., :1, :1, :1, :1]
    check(mdsdf.star({"type": "Downsample", "in": block}, x), join(firsts))
    repeated = np.tile(firsts, c_order(block))
    check(mdsdf.star({"type": "Repeat", "out": block}, join(firsts)), join(repeated))
    first_only = (np.arange(np.prod(block)) == 0).reshape(c_order(block))
    check(mdsdf.star({"type": "Upsample", "out": block}, join(firsts)), join(repeated * first_only))


def test_fork_and_repeat_with_buffers_of_their_own(mdsdf, rng, strategy):
    x = tokens(rng, [3, 5], [1], np.int16)
    found = mdsdf.star([{"type": "Fork"}, {"type": "Repeat", "out": [2, 3]}], x,
                       args=["--buffers", "fifo", "--strategy", strategy])
    check(found, x.repeat(2, 1).repeat(3, 2))


@pytest.mark.parametrize("border", ["zero", "nearest", "reflect", "mirror"])
@pytest.mark.parametrize("step, out, origin", [
    ([1, 1], [3, 3], [1, 1]), ([1, 4], [1, 16], [0, 0]), ([2, 3], [1, 2], [-2, -4]), ([1, 2], [2, 1], [3, 5]),
    ([1, 1, 1, 1], [1, 2, 2, 3], [0, 0, 1, 1])])
def test_window(mdsdf, rng, step, out, origin, border):
    x = tokens(rng, step, [5, 40, 2, 3], np.float32)
    padded = np.pad(x, 16, PAD_MODES[border])[tuple(slice(16 - n, None) for n in c_order(origin, 0))]
    windows = np.lib.stride_tricks.sliding_window_view(padded, c_order(out))
    wanted = windows[tuple(slice(0, extent, n) for extent, n in zip(x.shape, c_order(step)))]
    check(mdsdf.star({"type": "Window", "in": step, "out": out, "origin": origin, "border": border}, x), join(wanted))


@pytest.mark.parametrize("dtype", SIZES)
@pytest.mark.parametrize("block, firings", [([1, 64], [1, 70]), ([8, 8], [3, 5]), ([67, 131], [1]),
                                            ([3, 2, 2, 3], [2, 33])])
def test_reordering(mdsdf, rng, block, firings, dtype):
    x = tokens(rng, block, firings, dtype)
    blocks = split(x, block)
    check(mdsdf.star({"type": "Transpose", "in": block}, x), join(blocks.swapaxes(5, 6)))
    for name, axis in AXES.items():
        check(mdsdf.star({"type": "Flip", "in": block, "axis": name}, x), join(np.flip(blocks, 4 + axis)))
    for inverse, shift in [(False, np.fft.fftshift), (True, np.fft.ifftshift)]:
        check(mdsdf.star({"type": "FFTShift", "in": block, "inverse": inverse}, x), join(shift(blocks, (4, 5, 6, 7))))


@pytest.mark.parametrize("dtype", [np.uint8, np.float32])
@pytest.mark.parametrize("block, out", [([1, 1, 3], [1, 3]), ([1, 4], [1, 1, 4]), ([3, 2], [2, 3]), ([1, 64], [8, 8]),
                                        ([2, 3, 5, 2], [5, 2, 2, 3]), ([4, 4, 2], [2, 2, 4, 2])])
def test_reshape(mdsdf, rng, block, out, dtype):
    x = tokens(rng, block, [2, 50, 2, 2], dtype)
    wanted = split(x, block).reshape(2, 2, 50, 2, *c_order(out))
    check(mdsdf.star({"type": "Reshape", "in": block, "out": out}, x), join(wanted))


def test_defaults_and_all(mdsdf, rng):
    x = tokens(rng, [7, 10, 3], [1], np.uint8)[0]
    check(mdsdf.star({"type": "Flip", "axis": "plane"}, x), x[..., ::-1])
    check(mdsdf.star({"type": "Concat", "axis": "plane"}, a=x, b=x[..., :1]), np.dstack([x, x[..., 0]]))
    check(mdsdf.star({"type": "Reshape", "in": ["all"] * 3, "out": [5, "all"]}, x), x.reshape(5, -1))
    check(mdsdf.star({"type": "Crop", "out": ["all", 4], "offset": [2, 1]}, x), x[2:, 1:5])
    check(mdsdf.star({"type": "Crop", "multiple": [2, 4]}, x), x[:6, :8])
    check(mdsdf.star({"type": "Pad", "multiple": [4, 5]}, x), np.pad(x, [(0, 1), (0, 0), (0, 0)]))


@pytest.mark.parametrize("axis", AXES)
@pytest.mark.parametrize("dtype", [np.uint8, np.float32])
def test_concat(mdsdf, rng, axis, dtype):
    a = [2, 1, 1, 1]
    b = [n + 2 * (name == axis) for n, name in zip(a, ["row", "col", "plane", "frame"])]
    x, y = tokens(rng, a, [2, 70, 2, 2], dtype), tokens(rng, b, [2, 70, 2, 2], dtype)
    wanted = np.concatenate([split(x, a), split(y, b)], 4 + AXES[axis])
    check(mdsdf.star({"type": "Concat", "a": a, "b": b, "axis": axis}, a=x, b=y), join(wanted))


def test_concat_promotes(mdsdf):
    check(mdsdf.star({"type": "Concat"}, a=np.uint8([[1], [2]]), b=np.float32([[.5], [3]])),
          np.float32([[1, .5], [2, 3]]))


@pytest.mark.parametrize("border", PAD_MODES)
@pytest.mark.parametrize("block, out, offset", [([3, 4], [17, 40], [7, 13]), ([1, 2], [3, 7], [1, 2]),
                                                ([2, 1, 3, 2], [2, 2, 5, 4], [0, 1, 1, 1])])
def test_pad_and_crop(mdsdf, rng, block, out, offset, border):
    x = tokens(rng, block, [2, 17], np.float32)
    before = c_order(offset, 0)
    # Equal margins, because before NumPy 1.25 unequal ones go wrong when they wrap round more than once.
    margins = [(0, 0)] * 4 + [(n, n) for n in c_order(out) * c_order(block)]
    wide = np.pad(split(x, block), margins, PAD_MODES[border])
    starts = c_order(out) * c_order(block) - before
    padded = join(wide[(..., *map(slice, starts, starts + c_order(out)))])
    check(mdsdf.star({"type": "Pad", "in": block, "out": out, "offset": offset, "border": border}, x), padded)
    check(mdsdf.star({"type": "Crop", "in": out, "out": block, "offset": offset}, padded), x)


REDUCED = [([3, 3], [4, 100]), ([5, 5], [2, 70]), ([2, 2, 2, 2], [2, 9]), ([150, 1], [2, 1100]), ([1, 4], [300, 1]),
           ([3, 77, 2], [2, 3]), ([2500, 3], [1, 2]), ([1, 3], [1]), ([301, 300], [1])]


def reduced(x, block, op):
    if np.iscomplexobj(x):  # NumPy's complex division rounds twice
        return reduced(x.real, block, op) + 1j * reduced(x.imag, block, op)
    blocks = split(x, block)
    wide = blocks.reshape(*blocks.shape[:4], -1).astype(np.float64)
    return getattr(np, op)(wide, -1)


@pytest.mark.parametrize("dtype", REAL)
@pytest.mark.parametrize("block, firings", REDUCED)
def test_reduce(mdsdf, rng, block, firings, dtype):
    x = tokens(rng, block, firings, dtype)
    whole = np.issubdtype(dtype, np.integer)
    floating = np.float32 if whole else dtype
    types = {"sum": np.int32 if whole else dtype, "mean": floating, "min": dtype, "max": dtype,
             "median": dtype if np.prod(block) % 2 else floating, "argmax": np.int32}
    for op, result in types.items():
        found = mdsdf.star({"type": "Reduce", "in": block, "op": op}, x)
        check(found, reduced(x, block, op).astype(result), tolerance=1e-12)


@pytest.mark.parametrize("block, firings", REDUCED)
def test_reduce_with_nan_and_complex_tokens(mdsdf, rng, block, firings):
    x = tokens(rng, block, firings, np.float32)
    x.flat[rng.integers(0, x.size, 6)] = [np.nan, np.nan, np.nan, np.nan, np.inf, -np.inf]
    z = tokens(rng, block, firings, np.complex64)
    for op, y in [("min", x), ("max", x), ("median", x), ("argmax", x), ("sum", z), ("mean", z)]:
        wanted = reduced(y, block, op).astype(np.int32 if op == "argmax" else y.dtype)
        check(mdsdf.star({"type": "Reduce", "in": block, "op": op}, y), wanted)


@pytest.mark.parametrize("block", [[1, 4], [1, 100]])
def test_reduce_is_exact_in_fixed_point(mdsdf, rng, block):
    x = rng.integers(-2 ** 19, 2 ** 19, (1, 2, 800, 1)) / 2 ** 17
    for op in ["sum", "median", "max", "argmax"]:
        found = mdsdf.star([fixed("fixed3.17"), {"type": "Reduce", "in": block, "op": op}], x)
        check(found, reduced(x, block, op), np.int32 if op == "argmax" else np.float64)


def test_a_sum_fails_only_if_it_overflows_in_the_end(mdsdf):
    most = 2 ** 31 - 1
    star = {"type": "Reduce", "in": 3}
    check(mdsdf.star(star, np.int32([most, most, -most] * 9)), np.int32([most] * 9))
    assert "overflow" in mdsdf.star(star, np.int32([most, 1, 0] * 9), status=1)


@pytest.mark.parametrize("dtype", [np.uint8, np.int16, np.float32])
@pytest.mark.parametrize("size, rank, place", [([3, 3], "median", 4), ([5, 5], "median", 12), ([4, 3], "median", 6),
                                               ([3, 7], "min", 0), ([2, 3, 2], "max", -1), ([1, 9], -3, -3)])
def test_rank(mdsdf, rng, size, rank, place, dtype):
    x = tokens(rng, [9, 1100, 2], [1], dtype)
    found = mdsdf.star({"type": "Rank", "size": size, "rank": rank, "border": "reflect"}, x)
    check(found, ndimage.rank_filter(x, place, tuple(c_order(size))))


@pytest.mark.parametrize("side", [3, 5])
def test_a_nan_changes_no_bit_of_the_medians_beside_it(mdsdf, rng, side):
    star, x = {"type": "Rank", "size": [side, side]}, rng.choice(np.float32([-1, -0.0, 0.0, 1]), (9, 300))
    clean = mdsdf.star(star, x)
    x[4, 100] = np.nan
    found, spoilt = mdsdf.star(star, x), ndimage.maximum_filter(np.isnan(x), side)
    check(np.isnan(found), spoilt)
    check(found[~spoilt].view(np.int32), clean[~spoilt].view(np.int32))


def test_rank_of_a_large_window_and_of_nan(mdsdf, rng, strategy):
    x, args = rng.normal(size=(36, 35)), ["--strategy", strategy]
    check(mdsdf.star({"type": "Rank", "size": [33, 33]}, x, args=args), ndimage.median_filter(x, 33, mode="constant"))
    x[5, 7] = np.nan
    found = mdsdf.star({"type": "Rank", "size": [3, 3]}, x.astype(np.float32), args=args)
    check(np.isnan(found), ndimage.maximum_filter(np.isnan(x), 3))


@pytest.mark.parametrize("dtype", [np.uint8, np.int16, np.float32, np.float64])
@pytest.mark.parametrize("bins, limits", [(10, [0, 1]), (7, [-0.3, 200.1]), (255, [0, 255])])
@pytest.mark.parametrize("block", [[8, 8], [80, 1200]])
def test_histogram(mdsdf, rng, block, bins, limits, dtype):
    edges = np.linspace(*limits, bins + 1).astype(dtype)
    values = [*edges, *rng.uniform(0, 255, 50).astype(dtype)]
    if np.issubdtype(dtype, np.floating):
        values += [*np.nextafter(edges, dtype(999)), *np.nextafter(edges, dtype(-999)), np.nan, np.inf, -np.inf]
    x = rng.choice(np.array(values, dtype), (1, 2 * block[0], 2 * block[1], 1))
    wanted = [[np.histogram(b, bins, limits)[0] for b in row] for row in split(x, block)[0]]
    found = mdsdf.star({"type": "Histogram", "in": block, "bins": bins, "range": limits}, x)
    check(found, np.reshape(wanted, (2, -1)), np.int32)


@pytest.mark.parametrize("dtype", SIZES)
@pytest.mark.parametrize("index, shape", [(np.uint8, [1, 256]), (np.uint8, [2, 5, 3]), (np.int16, [20, 50])])
def test_lookup(mdsdf, rng, index, shape, dtype):
    tables = tokens(rng, shape, [2, 1], dtype)
    x = rng.integers(0, np.prod(shape), (2, 3, 150)).astype(index)
    found = mdsdf.star({"type": "Lookup", "table": shape, "in": [3, 150]}, table=tables[0], **{"in": np.vstack(x)})
    check(found, np.vstack([table[at] for table, at in zip(tables.reshape(2, -1), x)]))


@pytest.mark.parametrize("index", [-1, 4])
def test_lookup_refuses_an_index_out_of_range(mdsdf, index):
    error = mdsdf.star({"type": "Lookup"}, table=np.zeros(4), status=1, **{"in": np.int32([[0, 1, 2], [3, 0, index]])})
    assert f"index {index} at [1, 2] is out of range" in error


@pytest.mark.parametrize("dtype", [np.int8, np.float32, np.float64, np.complex64, np.complex128])
@pytest.mark.parametrize("m, k, n, firings", [(3, 3, 1, [2, 5]), (7, 300, 2, [1]), (13, 530, 585, [1]),
                                              (400, 9, 40, [1, 1, 2])])
def test_matmul(mdsdf, rng, m, k, n, firings, dtype):
    a, b = tokens(rng, [m, k], firings, dtype), tokens(rng, [k, n], firings, dtype)
    wanted = np.einsum("...fikp,...fkjp->...fijp", split(a, [m, k]).astype(np.result_type(dtype, np.int64)),
                       split(b, [k, n]))
    found = mdsdf.star({"type": "MatMul", "a": [m, k], "b": [k, n]}, a=a, b=b)
    if dtype == np.int8:
        check(found, join(wanted), np.int32)
    else:
        check(found, join(wanted), dtype, tolerance=1000 * np.finfo(dtype).eps)


def test_matmul_is_exact_beyond_float64(mdsdf):
    most = 2 ** 31 - 1
    a = np.int32([[most, most - 1], [0, 1]])
    check(mdsdf.star({"type": "MatMul"}, a=a, b=np.int32([[most - 2], [1 - most]])), np.int32([-1, 1 - most]))
    assert "overflow" in mdsdf.star({"type": "MatMul"}, a=a, b=a, status=1)


def test_matmul_in_fixed_point(mdsdf, rng):
    x = rng.integers(-2 ** 15, 2 ** 15, (5, 5)) / 2 ** 14
    np.save(mdsdf.folder / "x.npy", x)
    mdsdf("run", mdsdf.write({
        "stars": {"x": {"type": "ReadArray", "path": "x.npy"}, "q": fixed("fixed2.14"), "m": {"type": "MatMul"},
                  "y": {"type": "WriteArray", "path": "y.npy"}},
        "arcs": ["x -> q -> m.a -> y", "q -> m.b"]}))
    check(mdsdf.load("y.npy"), x @ x)


@pytest.mark.parametrize("axis", AXES)
@pytest.mark.parametrize("dtype, result", [(np.uint8, np.float32), (np.complex128, np.complex128)])
def test_mix(mdsdf, rng, axis, dtype, result):
    matrix, x = rng.normal(size=(2, 3)), tokens(rng, [6, 75, 6, 6], [1], dtype)
    groups = np.moveaxis(x, AXES[axis], -1)
    mixed = (groups.reshape(-1, 3) @ matrix.T).reshape(*groups.shape[:-1], -1)
    found = mdsdf.star({"type": "Mix", "matrix": matrix.tolist(), "axis": axis}, x)
    check(found, np.moveaxis(mixed, -1, AXES[axis]), result, tolerance=1e-4)


@pytest.mark.parametrize("stars, message", [
    ({"type": "Reshape", "in": [2, 3], "out": [1, 5]}, "holds 6 tokens"),
    ({"type": "Reshape", "in": [2, 3], "out": "all"}, "one axis only"),
    ({"type": "Crop", "out": [4, 4], "offset": [1, 0]}, "does not fit in [4, 6] on the row axis"),
    ({"type": "Crop", "multiple": [8, 8]}, "does not fit"),
    ({"type": "Pad", "out": [4, 5]}, "on the col axis"),
    ({"type": "Pad"}, "either `out` or `multiple`"),
    ({"type": "Pad", "out": [8, 8], "multiple": [8, 8]}, "cannot be given with"),
    ({"type": "Pad", "out": [8, 8], "offset": [-1, 0]}, "negative"),
    ({"type": "Histogram", "range": [1, 1]}, "rise from low to high"),
    ({"type": "Rank", "size": [3, 3], "rank": 9}, "rank"),
    ([{"type": "FFT"}, {"type": "Reduce", "op": "max"}], "no order"),
    ([fixed("fixed32.30"), {"type": "Reduce"}], "Cast"),
])
def test_bad_settings_are_refused(mdsdf, stars, message):
    error = mdsdf.star(stars, np.zeros((4, 6)), status=2)
    assert message in error and error.startswith("graph.yaml:")


@pytest.mark.parametrize("star, ports, message", [("MatMul", "a b", "no matrix product"), ("Concat", "a b", "differ"),
                                                  ("Lookup", "table in", "integer tokens")])
def test_unfit_inputs_are_refused(mdsdf, star, ports, message):
    inputs = dict(zip(ports.split(), [np.zeros((4, 6)), np.zeros((3, 6))]))
    assert message in mdsdf.star({"type": star}, status=2, **inputs)


@pytest.mark.parametrize("block, dtype", [([8, 8], np.uint8), ([9, 15], np.uint8), ([40, 11], np.uint8),
                                          ([4, 9], np.int16), ([7, 5], np.int16)])
def test_transposing_blocks_narrower_than_a_vector(mdsdf, rng, block, dtype):
    x = rng.integers(0, 250, (2 * block[0], 3 * block[1])).astype(dtype)
    wanted = x.reshape(2, block[0], 3, block[1]).transpose(0, 3, 2, 1).reshape(2 * block[1], -1)
    check(mdsdf.star({"type": "Transpose", "in": block}, x), wanted)
