"""FIR, IIR and Resample, against SciPy and plain sums."""
import numpy as np
import pytest
from scipy import ndimage, signal

BORDERS = {"zero": "constant", "nearest": "nearest", "reflect": "reflect", "mirror": "mirror", "wrap": "wrap"}
SOBEL = np.outer([1, 2, 1], [1, 0, -1])


def noise(rng, shape, dtype="float32"):
    values = rng.standard_normal(shape)
    return (values + 1j * rng.standard_normal(shape) if "complex" in dtype else values).astype(dtype)


def assert_close(found, wanted, dtype=None):
    assert found.shape == wanted.shape and found.dtype == (dtype or found.dtype)
    tolerance = 1e-12 if found.real.dtype == np.float64 else 3e-6
    assert np.abs(found - wanted).max() <= tolerance * np.abs(wanted).max()


def saved(mdsdf, **arrays):
    """Settings that name these arrays' files."""
    for name, array in arrays.items():
        np.save(mdsdf.folder / f"{name}.npy", array)
    return {name: f"{name}.npy" for name in arrays}


def fir(mdsdf, taps, **settings):
    return {"type": "FIR", **saved(mdsdf, taps=taps), **settings}


def convolved(x, taps, origin=None, method="auto"):
    """The definition, with a zero border."""
    origin = [size // 2 for size in taps.shape] if origin is None else origin
    full = signal.convolve(x.astype(np.result_type(x, taps)), taps, method=method)
    return full[tuple(slice(first, first + size) for first, size in zip(origin, x.shape))]


def separable(rng, rows, cols, symmetric=False):
    down, along = rng.standard_normal(rows), rng.standard_normal(cols)
    return np.outer(down + down[::-1], along + along[::-1]) if symmetric else np.outer(down, along)


@pytest.mark.parametrize("dtype", ["float32", "float64", "complex64"])
def test_fir_takes_every_form_of_taps(mdsdf, rng, dtype):
    sparse = np.zeros((7, 9))
    sparse[[0, 3, 6], [8, 4, 0]] = 1, -2, 3
    nearly_separable = separable(rng, 5, 5) + 1e-4 * np.eye(5)
    forms = [SOBEL, SOBEL.T, separable(rng, 3, 3), separable(rng, 1, 33, True), sparse, nearly_separable,
             np.zeros((2, 2)), separable(rng, 6, 70),
             *(separable(rng, n, n, symmetric) for n in (5, 7, 9) for symmetric in (False, True)),
             separable(rng, 1, 9, True), noise(rng, (3, 4), "complex128"),
             *(rng.standard_normal(shape) for shape in [(1, 1), (1, 2), (1, 7), (9, 1), (2, 3), (11, 11), (19, 40)])]
    x = noise(rng, (23, 331), dtype)
    for taps in forms:
        wanted = np.result_type(dtype, np.complex64) if np.iscomplexobj(taps) else dtype
        assert_close(mdsdf.star(fir(mdsdf, taps), x), convolved(x, taps * 1.0), wanted)


@pytest.mark.parametrize("border", BORDERS)
def test_fir_borders(mdsdf, rng, strategy, border):
    x, taps = noise(rng, (13, 37)), rng.standard_normal((5, 3))
    found = mdsdf.star(fir(mdsdf, taps, border=border), x, args=["--strategy", strategy])
    assert_close(found, ndimage.convolve(x.astype(float), taps, mode=BORDERS[border]))


@pytest.mark.parametrize("shape", [(3, 1, 1, 1), (1, 1, 1, 3), (2, 3, 4, 2)])
def test_fir_on_four_axes(mdsdf, rng, strategy, shape):
    x, taps = noise(rng, (5, 7, 21, 3)), rng.standard_normal(shape)
    assert_close(mdsdf.star(fir(mdsdf, taps), x, args=["--strategy", strategy]), convolved(x, taps))


def test_fir_origin_and_axis(mdsdf, rng):
    x, taps = noise(rng, (9, 40)), rng.standard_normal((4, 5))
    assert_close(mdsdf.star(fir(mdsdf, taps, origin=[3, 0]), x), convolved(x, taps, [3, 0]))
    assert_close(mdsdf.star(fir(mdsdf, taps[0], origin=1, axis="row"), x), convolved(x, taps[:1].T, [1, 0]))


@pytest.mark.parametrize("dtype", ["float32", "float64", "complex64"])
@pytest.mark.parametrize("size", [40, 129, 5000])
def test_long_fir_on_a_stream(mdsdf, rng, size, dtype):
    x, taps = noise(rng, 70001, dtype), rng.standard_normal(size)
    assert_close(mdsdf.star(fir(mdsdf, taps, origin=0), x), convolved(x, taps, [0]), dtype)


def test_long_fir_keeps_a_nan_within_its_window(mdsdf, rng):
    x = noise(rng, 20000)
    x[9000] = np.nan
    found = mdsdf.star(fir(mdsdf, rng.standard_normal(129), origin=0), x)
    assert np.array_equal(np.flatnonzero(np.isnan(found)), np.arange(9000, 9129))


@pytest.mark.parametrize("dtype, largest, tap", [("uint8", 255, 9), ("int16", 32767, 500), ("int32", 2**20, 5)])
def test_integer_fir_is_exact(mdsdf, rng, dtype, largest, tap):
    x = rng.integers(0 if dtype == "uint8" else -largest, largest + 1, (21, 700)).astype(dtype)
    for taps in [SOBEL, np.outer([3, 10, 3], [6, 0, -9]), *(rng.integers(-tap, tap, s) for s in [(4, 5), (1, 200)])]:
        found = mdsdf.star(fir(mdsdf, taps), x)
        assert found.dtype == np.int32 and np.array_equal(found, convolved(x, taps, method="direct"))


def test_integer_fir_overflows_only_when_the_sum_does(mdsdf):
    x = np.full(50, 2**30 + 1, np.int32)
    assert "overflow" in mdsdf.star({"type": "FIR", "taps": [1, 1]}, x, status=1)
    assert "overflow" in mdsdf.star({"type": "FIR", "taps": [2**30, 1]}, x, status=1)
    found = mdsdf.star({"type": "FIR", "taps": [2**30 + 1, -2**30], "border": "nearest"}, x)
    assert np.array_equal(found, x)


def test_whole_taps_count_exactly_on_floats(mdsdf, rng):
    x, disc = rng.integers(0, 2, (64, 1000)), (np.hypot(*np.ogrid[-7:8, -7:8]) <= 7).astype(int)
    assert np.array_equal(mdsdf.star(fir(mdsdf, disc), x.astype("float32")), convolved(x, disc, method="direct"))


def test_fractional_taps_make_integers_float32(mdsdf):
    found = mdsdf.star({"type": "FIR", "taps": [0.5, 0.5], "origin": 0}, np.array([1, 2, 255], np.uint8))
    assert found.dtype == np.float32 and found.tolist() == [0.5, 1.5, 128.5]


@pytest.mark.parametrize("dtype", ["float32", "float64", "complex64"])
def test_taps_dtype_takes_part_in_the_result_type(mdsdf, dtype):
    found = mdsdf.star({"type": "FIR", "taps": [2, 1], "origin": 0, "taps_dtype": dtype}, np.arange(3, dtype=np.uint8))
    assert found.dtype == dtype and found.tolist() == [0, 2, 5]


@pytest.mark.parametrize("bits, size", [(7, 5), (15, 300), (28, 9)])
def test_fixed_point_fir_is_bit_true(mdsdf, rng, bits, size):
    counts, taps = rng.integers(-2**bits, 2**bits, 3000), rng.uniform(-0.99, 0.99, size)
    counts[:size] = np.where(taps[::-1] < 0, -2**bits, 2**bits - 1)  # the largest sum there can be
    chain = [{"type": "Cast", "dtype": f"fixed1.{bits}"}, fir(mdsdf, taps, origin=0, taps_dtype=f"fixed1.{bits}"),
             {"type": "Cast", "dtype": f"fixed1.{min(2 * bits, 50)}", "rounding": "floor", "overflow": "wrap"}]
    exact = np.convolve(counts, np.floor(taps * 2**bits + 0.5).astype(np.int64))[:3000]
    assert np.array_equal(mdsdf.star(chain[:2], counts / 2**bits), exact / 4**bits)
    kept = min(2 * bits, 50)
    wrapped = ((exact >> (2 * bits - kept)) + 2**kept) % 2**(kept + 1) - 2**kept
    assert np.array_equal(mdsdf.star(chain, counts / 2**bits), wrapped / 2**kept)


@pytest.mark.parametrize("design, wanted", [
    ({"lowpass": 0.3, "size": 32}, signal.firwin(32, 0.3)),
    ({"highpass": 3000, "rate": 16000, "size": 31, "window": "hann"},
     signal.firwin(31, 3000, fs=16000, window="hann", pass_zero=False)),
    ({"bandpass": [0.2, 0.5], "size": 40, "window": "kaiser", "beta": 6},
     signal.firwin(40, [0.2, 0.5], window=("kaiser", 6), pass_zero=False)),
    ({"bandstop": [0.2, 0.5], "size": 41, "window": "blackman"}, signal.firwin(41, [0.2, 0.5], window="blackman")),
    ({"box": [2, 3]}, np.full((2, 3), 1 / 6)),
    ({"gaussian": 1.5}, ndimage.gaussian_filter(np.pad([[1.0]], 6), 1.5, mode="constant")),
])
def test_designed_taps(mdsdf, design, wanted):
    impulse = np.zeros(np.add(wanted.shape, 1))
    impulse.flat[0] = 1
    found = mdsdf.star({"type": "FIR", "taps": design, "origin": [0, 0]}, impulse)
    assert_close(found, np.pad(wanted, (0, 1)))


@pytest.mark.parametrize("star, message", [
    ({"type": "FIR", "taps": [1, 2], "origin": 2}, "outside taps"),
    ({"type": "FIR", "taps": [1, ".nan"]}, "not a finite number"),
    ({"type": "FIR", "taps": [[1], [2]], "axis": "frame"}, "one row"),
    ({"type": "FIR", "taps": ["j", 1], "taps_dtype": "fixed2.6"}, "complex"),
    ({"type": "FIR", "taps": {"lowpas": 0.2, "size": 9}}, "lowpass"),
    ({"type": "FIR", "taps": {"size": 9}}, "no design"),
    ({"type": "FIR", "taps": {"lowpass": 0.2}}, "needs a 'size'"),
    ({"type": "FIR", "taps": {"lowpass": 0.2, "box": 3}}, "both"),
    ({"type": "FIR", "taps": {"lowpass": 4000, "size": 9}}, "hertz"),
    ({"type": "FIR", "taps": {"highpass": 0.2, "size": 8}}, "odd size"),
    ({"type": "FIR", "taps": {"bandpass": [0.4, 0.2], "size": 9}}, "lower cutoff first"),
    ({"type": "FIR", "taps": {"lowpass": 0.2, "size": 9, "window": "haming"}}, "hamming"),
    ({"type": "FIR", "taps": {"lowpass": 0.2, "size": 2, "window": "hann"}}, "too few taps"),
    ({"type": "FIR", "taps": {"gaussian": 1e300}}, "more than"),
    ({"type": "IIR", "b": [1], "a": [0, 1]}, "a[0]"),
    ({"type": "IIR", "b": [1]}, "'a' is missing"),
    ({"type": "IIR", "sos": [[1, 2, 3]]}, "b0, b1"),
    ({"type": "IIR", "sos": [1, 0, 0, 1, 0, 0], "a": [1]}, "takes the place"),
    ({"type": "IIR", "a": [[[1, 1]], [[1, 1]]]}, "one other axis"),
    ({"type": "Resample", "out": 2, "taps": [[1, 2], [3, 4]]}, "one row"),
    ({"type": "Resample", "out": 10**7}, "two steps"),
])
def test_bad_settings_are_located(mdsdf, star, message):
    error = mdsdf.star(star, np.ones(20), status=2)
    assert error.startswith("graph.yaml:") and message in error


def iir(b, a, **settings):
    return {"type": "IIR", "b": np.asarray(b).tolist(), "a": np.asarray(a).tolist(), **settings}


def quarter_plane(x, b, a):
    """Each row is a recursion, driven by the rows of input and output above it."""
    driven, y = convolved(x, b, [0, 0]), np.zeros(x.shape, np.result_type(x, a))
    for row in range(len(x)):
        above = sum(signal.lfilter(a[k], 1, y[row - k]) for k in range(1, min(row + 1, len(a))))
        y[row] = signal.lfilter([1], a[0], driven[row] - above)
    return y


@pytest.mark.parametrize("dtype", ["float32", "float64", "complex64", "int16"])
def test_iir_is_lfilter(mdsdf, rng, dtype):
    x = noise(rng, (2, 20011), dtype)
    comb = np.r_[2, np.zeros(1500), -1]
    for b, a in [signal.butter(4, 0.2), signal.cheby1(11, 1, 0.6), ([1], [1, -1]), ([1, 2], [4]), ([1, 1], comb)]:
        found = mdsdf.star(iir(b, a), x, time="col")
        assert_close(found, signal.lfilter(b, a, x + np.zeros_like(x, float)), np.result_type(dtype, np.float32))


@pytest.mark.parametrize("order, cutoff", [(2, 0.0005), (4, 0.02), (4, 0.005), (6, 0.03), (8, 0.08)])
@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_narrow_iir_is_as_accurate_as_in_float64(mdsdf, rng, order, cutoff, dtype):
    x, (b, a) = noise(rng, 30000, dtype), signal.butter(order, cutoff)
    exact = signal.lfilter(b, a, x.astype(np.longdouble))
    reference_error = np.abs(signal.lfilter(b, a, x.astype(float)).astype(dtype) - exact).max()
    assert np.abs(mdsdf.star(iir(b, a), x) - exact).max() <= (20 if dtype == "float64" else 3) * reference_error


def test_iir_with_complex_coefficients(mdsdf, rng):
    x, b, a = noise(rng, 5000), np.array([1, 0.5j]), np.array([1 + 1j, -0.9j, 0.1])
    assert_close(mdsdf.star({"type": "IIR", **saved(mdsdf, b=b, a=a)}, x), signal.lfilter(b, a, x), "complex64")


@pytest.mark.parametrize("time", ["frame", "row", "col"])
def test_quarter_plane_iir(mdsdf, rng, strategy, time):
    x, b = noise(rng, (9, 1100), "float64"), rng.standard_normal((2, 4))
    a = np.array([[2, -0.4, 0.1], [-0.5, 0.2, 0], [0.1, 0, -0.2]])
    assert_close(mdsdf.star(iir(b, a), x, time=time, args=["--strategy", strategy]), quarter_plane(x, b, a))


def test_iir_on_a_few_long_columns(mdsdf, rng, strategy):
    x, b, a = noise(rng, (1500, 3), "float64"), rng.standard_normal((3, 1)), np.array([[1, -0.2], [-0.5, 0.1]])
    assert_close(mdsdf.star(iir(b, a), x, args=["--strategy", strategy]), quarter_plane(x, b, a))


@pytest.mark.parametrize("axis, number", [("frame", 0), ("row", 1), ("col", 2), ("plane", 3)])
def test_iir_sections_along_each_axis(mdsdf, rng, strategy, axis, number):
    x, sos = noise(rng, (6, 7, 35, 3)), signal.ellip(5, 1, 40, 0.4, output="sos")
    found = mdsdf.star({"type": "IIR", "sos": sos.tolist(), "axis": axis}, x, args=["--strategy", strategy])
    assert_close(found, signal.sosfilt(sos, x.astype(float), axis=number), "float32")


def test_iir_inside_a_feedback_loop(mdsdf, rng, strategy):
    x, a = noise(rng, (6, 19), "float64"), np.array([[1, -0.3], [-0.2, 0.1]])
    stars = {"x": {"type": "ReadArray", **saved(mdsdf, path=x)}, "sum": {"type": "Add"}, "iir": iir([0.25], a),
             "y": {"type": "WriteArray", "path": "y.npy"}}
    arcs = ["x -> sum -> iir -> y", *({"from": "iir", "to": "sum", "delay": delay} for delay in ([0, 1], [1, 0]))]
    mdsdf("run", mdsdf.write({"stars": stars, "arcs": arcs}), "--strategy", strategy)
    assert_close(mdsdf.load("y.npy"), quarter_plane(x, np.array([[0.25]]), a - [[0, 0.25], [0.25, 0]]))


def test_iir_does_not_spread_a_nan_backward(mdsdf, rng):
    x = noise(rng, 3000)
    x[1500] = np.nan
    assert np.array_equal(np.isnan(mdsdf.star(iir(*signal.butter(2, 0.2)), x)), np.arange(3000) >= 1500)


def test_iir_meets_its_spectral_mask(mdsdf):
    sos = signal.ellip(10, 0.1, 100, 0.1, output="sos")
    response = mdsdf.star({"type": "IIR", "sos": sos.tolist()}, signal.unit_impulse(1 << 15, dtype="float32"))
    gain, frequency = 20 * np.log10(np.abs(np.fft.rfft(response)) + 1e-30), 2 * np.fft.rfftfreq(1 << 15)
    assert np.abs(gain[frequency <= 0.1] + 0.05).max() < 0.051 and gain[frequency >= 0.14].max() < -99.9


@pytest.mark.parametrize("dtype", ["float32", "float64", "complex64"])
@pytest.mark.parametrize("down, up", [(147, 160), (160, 147), (1, 2), (3, 1), (4, 6), (50, 1), (5, 5)])
def test_resample_is_resample_poly(mdsdf, rng, down, up, dtype):
    x = noise(rng, 30011, dtype)
    found = mdsdf.star({"type": "Resample", "in": down, "out": up}, x)
    assert_close(found, signal.resample_poly(x + np.zeros(1), up, down), dtype)


def test_resample_on_every_axis(mdsdf, rng, strategy):
    x = wanted = noise(rng, (4, 18, 44, 2), "float64")
    for axis, (down, up) in enumerate([(2, 1), (3, 2), (4, 5), (2, 3)]):
        wanted = signal.resample_poly(wanted, up, down, axis=axis)
    star = {"type": "Resample", "in": [3, 4, 2, 2], "out": [2, 5, 3, 1]}
    assert_close(mdsdf.star(star, x, args=["--strategy", strategy]), wanted)


def test_resample_a_picture_of_many_tiles(mdsdf, rng):
    x = noise(rng, (200, 1500))
    wanted = signal.resample_poly(signal.resample_poly(x.astype(float), 1, 2, axis=0), 4, 3, axis=1)
    assert_close(mdsdf.star({"type": "Resample", "in": [2, 3], "out": [1, 4]}, x), wanted)


@pytest.mark.parametrize("size", [1, 2, 8, 25])
def test_resample_with_given_taps(mdsdf, rng, size):
    x, taps = noise(rng, 1001, "float64"), rng.standard_normal(size)
    found = mdsdf.star({"type": "Resample", "in": 2, "out": 5, "taps": taps.tolist()}, x)
    assert_close(found, signal.resample_poly(x, 5, 2, window=taps))


def test_resample_keeps_a_nan_within_its_window(mdsdf, rng):
    x = noise(rng, 3000)
    x[1500] = np.nan
    found = mdsdf.star({"type": "Resample", "out": 3}, x)
    assert np.array_equal(np.flatnonzero(np.isnan(found)), np.arange(4500 - 30, 4500 + 31))


def test_resample_meets_its_spectral_mask(mdsdf):
    """A tone that fits the lower rate keeps its level, and one that does not leaves no alias above -60 dB."""
    time = np.arange(48000) / 48000
    x = np.sin(2 * np.pi * 3000 * time) + np.sin(2 * np.pi * 11000 * time)
    found = mdsdf.star({"type": "Resample", "in": 3, "out": 1}, x.astype("float32"))[4000:12000]
    level = np.abs(np.fft.rfft(found)) / 4000
    assert abs(level[1500] - 1) < 0.005 and np.delete(level, 1500).max() < 1e-3


def test_threads_change_no_bit(mdsdf, rng):
    x = noise(rng, (4, 200000))
    chain = [fir(mdsdf, rng.standard_normal(129)), iir(*signal.butter(4, 0.2)), {"type": "Resample", "in": 4, "out": 3}]
    for time in ("col", "frame"):
        assert np.array_equal(*(mdsdf.star(chain, x, time=time, args=["--threads", n]) for n in (1, 3)))


def test_a_gaussian_on_a_signal_is_never_square(mdsdf, rng):
    x, blur = rng.normal(size=100), {"type": "FIR", "taps": {"gaussian": 3}}
    assert "axis: col" in mdsdf.star(blur, x, status=2)
    np.testing.assert_allclose(mdsdf.star(blur | {"axis": "col"}, x), ndimage.gaussian_filter1d(x, 3, mode="constant"),
                               atol=1e-12)


@pytest.mark.parametrize("down, along", [([1, 2, 1], [1, 0, -1]), ([3, 10, 3], [-2, 0, 2]), ([1, 0, -1], [1, 2, 1]),
                                         ([-1, 0, 1], [3, 10, 3])])
def test_a_flat_area_has_no_negative_slope(mdsdf, down, along):
    for taps in np.outer(down, along), -np.outer(down, along):
        y = mdsdf.star({"type": "FIR", "taps": taps.tolist(), "border": "nearest"}, np.ones((6, 40), np.float32))
        assert not y.any() and not np.signbit(y).any()
