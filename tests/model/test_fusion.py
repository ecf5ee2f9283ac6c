"""Fused stars, under `fast`, against the same stars fired one by one, under `flat`."""
import json
import random

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from scipy import ndimage, signal


def fused_groups(mdsdf, graph):
    """The schedule writes a fused node as a+b+c[...]."""
    words = mdsdf("schedule", mdsdf.write(graph), "--strategy", "fast").stdout.replace("(", " ").split()
    return {frozenset(word.split("[")[0].split("+")) for word in words if "+" in word.split("[")[0][1:]}


def run_both(mdsdf, graph, x):
    np.save(mdsdf.folder / "x.npy", x)
    graph["stars"].update(x={"type": "ReadArray", "path": "x.npy"}, y={"type": "WriteArray", "path": "y.npy"})
    results = []
    for strategy in "fast", "flat":
        mdsdf("run", mdsdf.write(graph), "--strategy", strategy)
        results.append(mdsdf.load("y.npy"))
    assert results[0].dtype == results[1].dtype
    return results


def random_loop(seed):
    """A sum that is fed back through delays, windows and rate changes, in an order that some scan serves."""
    pick = random.Random(seed)
    time = pick.choice(["frame", "frame", "col", "row"])
    shape = (pick.choice([1, 2, 9, 24, 70, 150]), pick.choice([6, 36, 102]))
    shape = pick.choice([shape, shape, (1, 1500), (2, shape[0], 12, 2) if time == "frame" else shape])
    rows = shape[-3 if len(shape) > 2 else 0]
    down = pick.choice([1, 1, -1]) if time != "row" else 1
    right = pick.choice([1, 1, -1]) if time != "col" else 1
    dtype = pick.choice(["float32", "float64", "complex64", "int16", "fixed6.10", "fixed20.36"])
    stars, arcs, terms = {}, ["x -> cast -> sum.x", "sum -> keep -> y"], []
    for i in range(pick.randint(1, 4)):
        up = pick.choice([0, 1, 1, 2]) if i > 0 and rows > 2 else 0
        left = pick.randint(0 if time == "col" else -2, 3) if up else pick.randint(1, 3)
        delay, path = [up * down, left * right], []
        kind = pick.choice(["plain", "plain", "fork", "fir", "blocks"])
        if kind == "fork":
            path = [{"type": "Fork"}]
        if kind == "fir":
            path = [{"type": "FIR", "taps": [2, -1], "origin": 0 if right > 0 else 1}]
        if kind == "blocks":
            delay[1] = right * (0 if up else 2)
            shrink = pick.choice([{"type": "Downsample", "in": 2}, {"type": "Reduce", "in": 2, "op": "sum"}])
            path = [shrink, {"type": pick.choice(["Repeat", "Upsample"]), "out": 2}]
        names = [f"p{i}{k}" for k in range(len(path))]
        stars.update(zip(names, path))
        ends = [*names, f"sum.f{i}"]
        arc = {"from": "keep", "to": ends[0], "delay": delay}
        initial = pick.choice([None, None, 3, [1, 2, 3], [[1], [-2]] if rows > 1 else -1])
        arcs.append(arc if initial is None else {**arc, "initial": initial})
        arcs += [f"{a} -> {b}" for a, b in zip(ends, ends[1:])]
        terms.append(f"{pick.choice([-1, 1])} * f{i}")
    exact = dtype[:3] in ("int", "fix")
    feedback = " + ".join(terms) if exact else f"0.08 * ({' + '.join(terms)})"
    position = pick.choice(["", "", " + (row + 2 * col + plane + frame > 9)"])
    stars.update(cast={"type": "Cast", "dtype": dtype}, sum={"type": "Expr", "expr": f"x + {feedback}{position}"},
                 keep={"type": "Cast", "dtype": dtype, "overflow": pick.choice(["wrap", "saturate"])})
    x = 9 * np.random.default_rng(seed).standard_normal(shape)
    return {"time": time, "stars": stars, "arcs": arcs}, x, exact


@pytest.mark.parametrize("seed", range(120))
def test_random_loops(mdsdf, seed):
    graph, x, exact = random_loop(seed)
    fused, plain = run_both(mdsdf, graph, x)
    np.testing.assert_allclose(fused, plain, rtol=0, atol=0 if exact else 2e-5)
    assert any({"sum", "keep"} <= group for group in fused_groups(mdsdf, graph))


def recursion(expr, **delays):
    return {"stars": {"sum": {"type": "Expr", "expr": expr}, "fade": {"type": "Gain", "gain": 1}},
            "arcs": ["x -> sum.x", "sum -> y", "sum -> fade",
                     *({"from": "fade", "to": f"sum.{port}", "delay": delay} for port, delay in delays.items())]}


@pytest.mark.parametrize("time, shape", [("frame", (300, 700)), ("col", (20, 30000)), ("row", (3000, 90))])
def test_state_passes_between_calls(mdsdf, rng, time, shape):
    x = rng.standard_normal(shape)
    graph = recursion("x + 0.5 * w + 0.25 * n - 0.125 * nw", w=[0, 1], n=[1, 0], nw=[1, 1])
    fused, _ = run_both(mdsdf, {**graph, "time": time}, x)
    wanted = signal.lfilter([1], [1, -0.25], signal.lfilter([1], [1, -0.5], x), axis=0)
    np.testing.assert_allclose(fused, wanted, atol=1e-12)


@pytest.mark.parametrize("time, shape, delays", [
    ("col", (1, 5000), {"a": [0, 1], "b": [0, 300]}),
    ("frame", (5, 20, 30, 1), {"a": [0, 1], "b": [0, 0, 0, 1]}),
    ("frame", (128, 50), {"a": [0, 1], "b": [0, 2]}),
    ("frame", (200, 3), {"a": [1, 0], "b": [2, 0]}),
    ("frame", (200, 2, 3, 1), {"a": [0, 0, 0, 1], "b": [0, 0, 0, 2]}),
])
def test_long_delays_and_other_axes(mdsdf, rng, time, shape, delays):
    graph = {**recursion("x + 0.5 * a - 0.25 * b", **delays), "time": time}
    np.testing.assert_array_equal(*run_both(mdsdf, graph, rng.standard_normal(shape)))
    assert fused_groups(mdsdf, graph) == {frozenset({"sum", "fade"})}


def test_a_loop_with_another_border_is_left_to_the_scheduler(mdsdf, rng):
    graph = {"stars": {"sum": {"type": "Add"}, "near": {"type": "FIR", "taps": [0.25, 0.5], "border": "nearest"}},
             "arcs": ["x -> sum -> y", {"from": "sum", "to": "near", "delay": 2, "initial": 1}, "near -> sum"]}
    np.testing.assert_allclose(*run_both(mdsdf, graph, rng.standard_normal(100)))


@pytest.mark.parametrize("shape", [(1, 40), (40, 40)])
def test_overflow_in_a_loop_names_its_star(mdsdf, shape):
    graph = recursion("x + 2 * w", w=[0, 1])
    fused, _ = run_both(mdsdf, graph, np.ones((shape[0], 31), np.int32))
    assert fused.max() == 2 ** 31 - 1
    np.save(mdsdf.folder / "x.npy", np.ones(shape, np.int32))
    assert "'sum': overflow" in mdsdf("run", "graph.yaml", status=1).stderr


def chain(**stars):
    return {"stars": stars, "arcs": [" -> ".join(["x", *stars, "y"])]}


def test_each_pointwise_star_keeps_its_rounding(mdsdf, rng):
    graph = chain(a={"type": "Expr", "expr": "v / 3 + col"}, b={"type": "Cast", "dtype": "float64"},
                  c={"type": "Gain", "gain": 0.7}, d={"type": "Cast", "dtype": "fixed9.20"},
                  e={"type": "Expr", "expr": "v * v"})
    np.testing.assert_array_equal(*run_both(mdsdf, graph, rng.standard_normal((9, 100), np.float32)))
    assert fused_groups(mdsdf, graph) == {frozenset("abcde")}


def test_overflow_names_the_star_even_if_its_reader_drops_the_token(mdsdf):
    graph = chain(square={"type": "Expr", "expr": "v * v"}, drop={"type": "Expr", "expr": "where(0, v, 1)"})
    run_both(mdsdf, graph, np.array([1, 2], np.int32))
    np.save(mdsdf.folder / "x.npy", np.array([1, 100000], np.int32))
    assert "'square': overflow" in mdsdf("run", "graph.yaml", status=1).stderr


def test_expand_lists_each_fused_firing_after_its_inputs(mdsdf):
    graph = {"stars": {"x": {"type": "Generate", "expr": "col", "out": 4}, "sum": {"type": "Add"},
                       "half": {"type": "Downsample", "in": 2}, "twice": {"type": "Repeat", "out": 2}},
             "arcs": ["x -> sum -> half -> twice", {"from": "twice", "to": "sum", "delay": 2}]}
    assert fused_groups(mdsdf, graph) == {frozenset({"sum", "half", "twice"})}
    firings = json.loads(mdsdf("schedule", "graph.yaml", "--strategy", "fast", "--json", "--expand").stdout)["firings"]
    assert [(name, col) for name, _, col, _, _ in firings] == [
        ("x", 0), ("sum", 0), ("sum", 1), ("half", 0), ("twice", 0), ("sum", 2), ("sum", 3), ("half", 1), ("twice", 1)]


MODES = {"zero": "constant", "nearest": "nearest", "reflect": "reflect", "mirror": "mirror", "wrap": "wrap"}


def local_moments(taps, border="zero", product="a * b", **arc):
    """y = the filtered product of x and a second picture, plus the filtered square of x."""
    window = {"type": "FIR", "taps": np.asarray(taps).tolist(), "border": border}
    return {"stars": {"other": {"type": "Expr", "expr": "1 - x * col / 64"},
                      "product": {"type": "Expr", "expr": product}, "square": {"type": "Expr", "expr": "a ^ 2"},
                      "cross": window, "energy": window, "sum": {"type": "Add"}},
            "arcs": ["x -> other", "x -> product.a", {"from": "other", "to": "product.b", "delay": [1, -2], **arc},
                     "product -> cross -> sum -> y", "x -> square -> energy -> sum"]}


@pytest.mark.parametrize("border", MODES)
@pytest.mark.parametrize("size, dtype, shape", [(3, "float32", (431, 1029)), (5, "float64", (37, 21)),
                                                (7, "float32", (2, 9, 5, 3)), (7, "float64", (500, 300))])
def test_filters_multiply_as_they_load(mdsdf, rng, border, size, dtype, shape):
    x, taps = rng.standard_normal(shape).astype(dtype), np.outer(*[signal.windows.triang(size)] * 2)
    graph = local_moments(taps, border, initial=0.5)
    fused, plain = run_both(mdsdf, graph, x)
    np.testing.assert_array_equal(fused, plain)
    assert fused_groups(mdsdf, graph) == {frozenset({"product", "cross"}), frozenset({"square", "energy"})}

    x = np.moveaxis(x, 3, 0) if x.ndim == 4 else x[None, None]
    other = np.full(x.shape, 0.5)
    other[..., 1:, :-2] = (1 - x * np.arange(x.shape[-1]) / 64)[..., :-1, 2:]
    wanted = ndimage.convolve(x * other + x * x, taps[None, None], mode=MODES[border])
    np.testing.assert_allclose(fused, np.moveaxis(wanted, 0, 3).reshape(shape), atol=2e-6 * np.abs(wanted).max())


@pytest.mark.parametrize("change", [{"product": "a * b + 1"}, {"product": "a * a + 0 * b"}, {"product": "a + b"},
                                    {"product": "a * b * 1j"}, {"capacity": 4000}])
def test_only_a_plain_product_joins_its_filter(mdsdf, rng, change):
    graph = local_moments(np.ones((3, 3)), **change)
    np.testing.assert_array_equal(*run_both(mdsdf, graph, rng.standard_normal((20, 30))))
    assert fused_groups(mdsdf, graph) == {frozenset({"square", "energy"})}


def test_a_product_with_a_second_reader_keeps_its_buffer(mdsdf, rng):
    graph = local_moments(np.ones((3, 3)))
    graph["arcs"].append("square -> sum")
    np.testing.assert_array_equal(*run_both(mdsdf, graph, rng.standard_normal((20, 30))))
    assert fused_groups(mdsdf, graph) == {frozenset({"product", "cross"})}


@pytest.mark.parametrize("border", ["zero", "wrap"])
def test_expand_lists_the_products_before_the_filter_that_sums_them(mdsdf, border):
    rows, cols = 200, 400
    graph = {"stars": {"x": {"type": "Generate", "expr": "col + 0.5", "out": [rows, cols]},
                       "square": {"type": "Expr", "expr": "a * a"},
                       "sum": {"type": "FIR", "taps": {"box": [3, 3]}, "border": border}},
             "arcs": ["x -> square -> sum"], "time": "frame"}
    assert fused_groups(mdsdf, graph) == {frozenset({"square", "sum"})}
    firings = json.loads(mdsdf("schedule", "graph.yaml", "--strategy", "fast", "--json", "--expand").stdout)["firings"]
    first = {name: np.full((rows, cols), np.inf) for name in graph["stars"]}
    for order, (name, row, col, _, _) in reversed(list(enumerate(firings))):
        first[name][row, col] = order
    assert np.isfinite(first["sum"]).all()
    assert (ndimage.maximum_filter(first["square"], 3, mode=MODES[border]) < first["sum"]).all()


@pytest.mark.parametrize("op", ["sum", "mean", "min", "max", "median", "argmax"])
@pytest.mark.parametrize("shape, step, block, origin, dtype", [
    ((150, 1100), (1, 1), (3, 3), (1, 1), "float32"), ((40, 70), (1, 1), (5, 5), (4, 0), "uint8"),
    ((36, 20), (2, 1), (4, 2), (1, -1), "float64"), ((30, 90), (3, 2), (2, 40), (0, 7), "int16"),
    ((1, 3000), (1, 1), (1, 2000), (0, 5), "float32"), ((1, 1), (1, 1), (1, 4), (0, 2), "float64")])
def test_reduce_reads_windows_where_they_lie(mdsdf, rng, op, shape, step, block, origin, dtype):
    x = rng.uniform(0, 200, shape).astype(dtype)
    graph = chain(window={"type": "Window", "in": step, "out": block, "origin": origin, "border": "reflect"},
                  reduce={"type": "Reduce", "in": block, "op": op})
    fused, plain = run_both(mdsdf, {**graph, "time": "frame"}, x)
    assert fused_groups(mdsdf, {**graph, "time": "frame"}) == {frozenset({"window", "reduce"})}

    padded = np.pad(x, [(size, size) for size in block], "symmetric")[block[0] - origin[0]:, block[1] - origin[1]:]
    windows = sliding_window_view(padded, block)[:shape[0]:step[0], :shape[1]:step[1]]
    wanted = getattr(np, op)(windows.reshape(*windows.shape[:2], -1).astype(float), axis=2)
    for found in fused, plain:
        np.testing.assert_allclose(found.reshape(wanted.shape), wanted, rtol=2e-7)


@pytest.mark.parametrize("block, delay", [([1, 3], 0), ([3, 3], [0, 1])])
def test_windows_that_are_read_otherwise_are_copied(mdsdf, rng, block, delay):
    graph = {"stars": {"window": {"type": "Window", "out": [3, 3]}, "reduce": {"type": "Reduce", "in": block}},
             "arcs": ["x -> window", {"from": "window", "to": "reduce", "delay": delay}, "reduce -> y"]}
    np.testing.assert_array_equal(*run_both(mdsdf, graph, rng.standard_normal((20, 50))))
    assert not fused_groups(mdsdf, graph)
