"""Pointwise stars and sources, against NumPy and exact fractions."""
import math
from fractions import Fraction

import numpy as np
import pytest
from scipy import signal, stats


def expr(text, **settings):
    return {"type": "Expr", "expr": text, **settings}


def source(mdsdf, settings, *args, status=0):
    return mdsdf.star(settings, args=args, status=status)


@pytest.mark.parametrize("text, reference", [
    ("a * b - a / b + -a", lambda a, b: a * b - a / b - a),
    ("sqrt(a) + exp(b) + log(a) - log10(b)", lambda a, b: np.sqrt(a) + np.exp(b) + np.log(a) - np.log10(b)),
    ("sin(a) + cos(b) * tan(a)", lambda a, b: np.sin(a) + np.cos(b) * np.tan(a)),
    ("a ^ b + a ^ 3 + b ^ -2 + 2 ^ a", lambda a, b: a ** b + a ** 3 + b ** -2 + 2 ** a),
    ("abs(a) + j * arg(b) + conj(a) * imag(b) + real(a)",
     lambda a, b: abs(a) + 1j * np.angle(b) + a.conj() * b.imag + a.real),
    ("where(real(a) > 0, a, 2j) + (a == b) + (a != 1)", lambda a, b: np.where(a.real > 0, a, 2j) + 1),
])
@pytest.mark.parametrize("dtype, tolerance", [(np.complex64, 3e-5), (np.complex128, 1e-13)])
def test_complex_functions(mdsdf, rng, text, reference, dtype, tolerance):
    a, b = (rng.standard_normal((2, 3, 70)) + 1j * rng.standard_normal((2, 3, 70))).astype(dtype)
    y = mdsdf.star(expr(text), a=a, b=b)
    assert y.dtype == dtype
    np.testing.assert_allclose(y, reference(a.astype(complex), b.astype(complex)), rtol=tolerance, atol=tolerance)


@pytest.mark.parametrize("text, given, wanted, values", [
    ("v * v - 300", "uint8", "int32", [-300, -291, 39700]),
    ("-v", "uint8", "int32", [0, -3, -200]),
    ("v / 2", "uint8", "float32", [0, 1.5, 100]),
    ("v * 0.5", "int32", "float32", [0, 1.5, 100]),
    ("v * (4 / 2)", "int16", "float32", [0, 6, 400]),
    ("v > 2.5", "float64", "uint8", [0, 1, 1]),
    ("(v > 0) * 0.1", "float64", "float64", [0, 0.1, 0.1]),
    ("min(v, 100)", "uint8", "uint8", [0, 3, 100]),
    ("(v - 4) % 3", "int16", "int32", [2, 2, 1]),
    ("v % -7", "float32", "float32", [0, -4, -3]),
    ("v ^ 4", "uint8", "int32", [0, 81, 1600000000]),
    ("v ^ 0 + abs(3 - v) + sign(v - 3)", "int16", "int32", [3, 1, 199]),
    ("1 / (v * -1)", "int16", "float32", [math.inf, np.float32(-1 / 3), np.float32(-1 / 200)]),
    ("round(v / 2) + round(-v / 2)", "float32", "float32", [0, 1, 0]),
    ("v * 1e-3 + 1j", "float32", "complex64", np.float32([0, 3, 200]) * np.float32(1e-3) + 1j),
    ("(v + col / 2 ^ 30) - v", "float32", "float32", [0, 2 ** -30, 2 ** -29]),
    ("0 < v <= 3 or not v", "int32", "uint8", [1, 1, 0]),
    ("where(v < 100, v ^ 5, 7)", "int32", "int32", [0, 243, 7]),
    ("v != 0 and 6 % v == 0", "int32", "uint8", [0, 1, 0]),
])
def test_types_and_values(mdsdf, text, given, wanted, values):
    y = mdsdf.star(expr(text), np.array([0, 3, 200], given))
    assert y.dtype == wanted
    np.testing.assert_array_equal(y, values)


def test_large_integers_compare_exactly(mdsdf):
    assert mdsdf.star(expr("v > 16777216.5"), np.array([16777216, 16777217], np.int32)).tolist() == [0, 1]


@pytest.mark.parametrize("star, words", [
    (expr("v * v"), "overflow: a result does not fit int32 at [1, 69]"),
    (expr("v * v - v * v"), "overflow"),
    (expr("v", dtype="int16"), "overflow: a result does not fit int16"),
    (expr("v / 1e4", dtype="fixed2.14"), "overflow: a result does not fit fixed2.14"),
    (expr("v * v * (col > 0)"), "overflow"),
    (expr("5 % v"), "divided by zero"),
    ({"type": "Gain", "gain": 100000}, "overflow"),
])
def test_integers_never_wrap(mdsdf, star, words):
    x = np.zeros((2, 70), np.int32)
    x[1, 69] = 100000
    assert words in mdsdf.star(star, x, status=1)


@pytest.mark.parametrize("stars, words", [
    (expr("v +* 2"), "expected a number"),
    (expr("sine(v)"), "did you mean 'sin'"),
    (expr("v * j < 1"), "needs real tokens"),
    (expr("v * j", dtype="float32"), "complex tokens cannot become float32"),
    ([{"type": "Cast", "dtype": "fixed16.16"}, expr("v * v * v")], "Cast"),
])
def test_faults_in_expressions_are_located(mdsdf, stars, words):
    message = mdsdf.star(stars, np.ones(3), status=2)
    assert message.startswith("graph.yaml:") and words in message


def cast(value, integer_bits, fraction_bits, rounding="nearest", overflow="saturate"):
    half = 2 ** (integer_bits + fraction_bits - 1)
    count = math.floor(value * 2 ** fraction_bits + (Fraction(1, 2) if rounding == "nearest" else 0))
    count = max(-half, min(half - 1, count)) if overflow == "saturate" else (count + half) % (2 * half) - half
    return Fraction(count, 2 ** fraction_bits)


@pytest.mark.parametrize("rounding", ["nearest", "floor"])
@pytest.mark.parametrize("overflow", ["saturate", "wrap"])
@pytest.mark.parametrize("first, last", [((2, 6), (2, 8)), ((3, 20), (2, 30)), ((3, 28), (3, 50)), ((3, 28), (1, 63))])
def test_fixed_point_is_bit_true(mdsdf, rng, rounding, overflow, first, last):
    x = np.concatenate([3 * rng.standard_normal(100), np.arange(-9, 9) / 2 ** (first[1] + 1), [1e30, -1e30]])
    modes = {"rounding": rounding, "overflow": overflow}
    # The last star keeps only the low bits, which float64 could not show otherwise.
    stars = [{"type": "Cast", "dtype": "fixed%d.%d" % first, **modes}, expr("v * v - max(v, 1) + floor(v) + abs(v)"),
             {"type": "Cast", "dtype": "fixed%d.%d" % last, **modes}]
    tokens = [cast(Fraction(v), *first, **modes) for v in x]
    wanted = [cast(v * v - max(v, 1) + math.floor(v) + abs(v), *last, **modes) for v in tokens]
    assert mdsdf.star(stars, x).tolist() == list(map(float, wanted))


def test_wide_fixed_point_keeps_its_low_bits(mdsdf):
    stars = [{"type": "Cast", "dtype": "fixed32.0"}, expr("v * v + 1"),
             {"type": "Cast", "dtype": "int16", "overflow": "wrap"}]
    x = np.array([2 ** 31 - 1, -2 ** 31 + 5, 123456789], np.int32)
    assert mdsdf.star(stars, x).tolist() == [int(cast(int(v) ** 2 + 1, 16, 0, overflow="wrap")) for v in x]


@pytest.mark.parametrize("overflow, wanted", [("saturate", [0, 255, 0, 0, 255, 0, 1]),
                                              ("wrap", [0, 0, 0, 255, 44, 0, 1])])
def test_cast_of_odd_values(mdsdf, overflow, wanted):
    x = np.array([math.nan, math.inf, -math.inf, -1, 300, 0.49999997, 0.5], np.float32)
    assert mdsdf.star({"type": "Cast", "dtype": "uint8", "overflow": overflow}, x).tolist() == wanted


def test_arithmetic_stars(mdsdf, rng):
    a, b = rng.integers(1, 256, (2, 5, 33), np.uint8)
    c = rng.standard_normal((5, 33))
    wide = a.astype(np.int32)
    for star, inputs, ports, wanted in [("Add", (a, b), {}, wide + b), ("Multiply", (a, b, c), {}, wide * b * c),
                                        ("Subtract", (), {"a": a, "b": b}, wide - b),
                                        ("Divide", (), {"a": a, "b": b}, a.astype(np.float32) / b)]:
        y = mdsdf.star({"type": star}, *inputs, **ports)
        assert y.dtype == wanted.dtype and np.array_equal(y, wanted)
    np.testing.assert_array_equal(mdsdf.star({"type": "Gain", "gain": "2j", "offset": 1}, c), 2j * c + 1)


def test_decibel_over_the_whole_range(mdsdf):
    x = np.array([0, 1e-38j, 1e-20 + 1e-20j, 1, 3 + 4j, 1e25j, 3e38 + 3e38j], np.complex64)
    y = mdsdf.star({"type": "Decibel", "min": -1000}, x)
    assert y.dtype == np.float32
    np.testing.assert_allclose(y, [-1000, *(20 * np.log10(abs(x[1:].astype(complex))))], rtol=1e-6)
    np.testing.assert_allclose(mdsdf.star({"type": "Decibel"}, np.array([0, -100], np.int8)), [-200, 40], rtol=1e-6)


def test_decibel_in_double_precision(mdsdf, rng):
    x = np.ldexp(rng.uniform(1, 2, 4000), rng.integers(-300, 300, 4000) * (np.arange(4000) % 2))
    wanted = 20 * np.log10(x.astype(np.longdouble))
    np.testing.assert_allclose(mdsdf.star({"type": "Decibel", "min": -9999}, x * 1j), wanted, rtol=1e-15, atol=2e-15)


@pytest.mark.parametrize("odd", [0, 1e-30, 1e30j, np.inf, np.nan])
def test_one_extreme_level_leaves_its_neighbours_alone(mdsdf, rng, odd):
    x = rng.standard_normal(4000, np.float32).view(np.complex64)
    usual = mdsdf.star({"type": "Decibel", "min": -1000}, x)
    np.testing.assert_allclose(usual, 20 * np.log10(abs(x.astype(complex))), atol=1e-5)
    x[700] = odd
    y = mdsdf.star({"type": "Decibel", "min": -1000}, x)
    np.testing.assert_allclose(y[700], 20 * np.log10(abs(odd)) if odd else -1000, rtol=1e-6)
    np.testing.assert_array_equal(np.delete(y, 700), np.delete(usual, 700))


@pytest.mark.parametrize("cols", [1, 5, 17, 48, 1100])
def test_generate_at_absolute_positions(mdsdf, strategy, cols):
    star = {"type": "Generate", "out": [3, cols, 2], "expr": "sin(row) * cos(col / 9) + plane ^ 2 + exp(1)",
            "dtype": "float64"}
    row, col, plane = np.ogrid[:3, :2 * cols, :2]
    np.testing.assert_allclose(source(mdsdf, star, "--iterations", 2, "--strategy", strategy),
                               np.sin(row) * np.cos(col / 9) + plane ** 2 + np.e, rtol=1e-14)


@pytest.mark.parametrize("text", ["0.5 - 0.5 * cos(2 * pi * col / 1024)", "sin(2 * pi * 440 * (col + 3) / 44100) ^ 2",
                                  "exp(-2 * j * pi * col / 7) + sin(pi * col / 5)", "sin(col)",
                                  "col * sin(pi * col / 2)", "sin(2 * pi * col / 1024.0001)"])
def test_tones_stay_true(mdsdf, text):
    names = {"col": np.arange(300 * 333), "j": 1j, **{name: getattr(np, name) for name in ("sin", "cos", "exp", "pi")}}
    y = source(mdsdf, {"type": "Generate", "out": 333, "expr": text}, "--iterations", 300)
    np.testing.assert_allclose(y, eval(text.replace("^", "**"), names), rtol=1e-7, atol=1e-9)


def test_a_long_sum(mdsdf):
    y = source(mdsdf, {"type": "Generate", "out": 2, "expr": "col" + " + col" * 49999})
    assert y.tolist() == [0, 50000]


def test_const(mdsdf):
    y = source(mdsdf, {"type": "Const", "value": [[1, 2, 3], [4, 5, 6.5]]}, "--iterations", 700)
    assert y.dtype == np.float32 and np.array_equal(y, np.tile([[1, 2, 3], [4, 5, 6.5]], 700))
    assert source(mdsdf, [{"type": "Const", "value": 0.3, "dtype": "fixed1.3"}, expr("v * v")]).tolist() == [1 / 16]
    assert "overflow" in source(mdsdf, {"type": "Const", "value": 256, "dtype": "uint8"}, status=2)


@pytest.mark.parametrize("window", ["hann", "blackman", "kaiser"])
@pytest.mark.parametrize("periodic", [True, False])
def test_taper(mdsdf, window, periodic):
    star = {"type": "Taper", "window": window, "out": [4, 9], "periodic": periodic, "beta": 5}
    rows, cols = (signal.get_window((window, 5) if window == "kaiser" else window, n, periodic) for n in (4, 9))
    np.testing.assert_allclose(source(mdsdf, star, "--iterations", 2), np.tile(np.outer(rows, cols), 2), atol=1e-7)


@pytest.mark.parametrize("distribution, law", [("normal", "norm"), ("uniform", "uniform")])
def test_noise_has_its_law_and_no_pattern(mdsdf, distribution, law):
    y = source(mdsdf, {"type": "Noise", "out": [400, 500], "distribution": distribution})
    assert y.dtype == np.float32 and stats.kstest(y.ravel(), law).pvalue > 1e-3
    # Independent tokens have exponentially distributed power at every frequency.
    power = abs(np.fft.rfft2((y - y.mean()) / y.std())) ** 2 / y.size
    assert power.max() < math.log(power.size) + 7


def test_noise_depends_on_seed_and_position_only(mdsdf):
    whole = source(mdsdf, {"type": "Noise", "out": [3, 200], "seed": 5, "dtype": "float64"})
    pieces = source(mdsdf, {"type": "Noise", "out": [3, 2], "seed": 5}, "--iterations", 100, "--strategy", "flat")
    np.testing.assert_array_equal(pieces, whole.astype(np.float32))
    other = source(mdsdf, {"type": "Noise", "out": [3, 200], "seed": 6, "dtype": "complex128"})
    assert not np.isin(other.real, whole).any() and np.mean(abs(other) ** 2) == pytest.approx(1, abs=0.15)
