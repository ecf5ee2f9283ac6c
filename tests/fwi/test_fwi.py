"""The stars and graphs of full waveform inversion."""
import json
import os
import pty
import re
import subprocess

import numpy as np
import pytest
from PIL import Image

from conftest import PROJECT
from fwi_reference import Survey

GRAPHS = PROJECT / "graphs" / "fwi"
UNEVEN = Survey(cell=7, c0=1500, sources=3, receivers=5, frequencies=4, fmin=8, fmax=33, spread=200, height=11)
EVEN = Survey(cell=8, sources=5, receivers=5, frequencies=3, spread=180)


def error(found, wanted):
    assert found.shape == wanted.shape
    return np.linalg.norm(found - wanted) / np.linalg.norm(wanted)


def sets(**params):
    return [word for name, value in params.items() for word in ("--set", f"{name}={value}")]


def run(mdsdf, graph, *args, status=0, **params):
    return mdsdf("run", GRAPHS / f"{graph}.yaml", *args, *sets(**params), status=status)


def forward(mdsdf, chi, survey, **params):
    np.save(mdsdf.folder / "model.npy", chi)
    run(mdsdf, "forward", model="model.npy", **survey.settings(), **params)
    return mdsdf.load("data.npy")


def invert(mdsdf, data, shape, survey, *args, **params):
    np.save(mdsdf.folder / "recorded.npy", data)
    run(mdsdf, "invert", *args, data="recorded.npy", rows=shape[0], cols=shape[1], **survey.settings(), **params)
    return mdsdf.load("chi.npy"), mdsdf.load("misfit.npy")


def bodies(rows, cols):
    chi = np.zeros((rows, cols))
    chi[2:rows // 2, 3:cols // 2] = 0.2
    chi[rows // 2:-1, cols // 2:-2] = -0.1
    return chi


def noise(rng, *shape):
    return rng.normal(size=shape) + 1j * rng.normal(size=shape)


def products(mdsdf, survey, chi, y, p, q=None, **settings):
    """K chi and K' y. Without `q`, one output feeds both ports."""
    def planes(fields):
        return fields.reshape(-1, *chi.shape).transpose(1, 2, 0)

    arrays = {"chi": chi, "y": y, "p": planes(p), **({} if q is None else {"q": planes(q)})}
    stars = {"k": {"type": "FwiForward", **survey.settings(), **settings},
             "adjoint": {"type": "FwiCost", **survey.settings(), **settings},
             "data": {"type": "WriteArray", "path": "data.npy", "axes": ["row", "col", "plane"]},
             "cost": {"type": "WriteArray", "path": "cost.npy"}}
    for name, array in arrays.items():
        np.save(mdsdf.folder / f"{name}.npy", array)
        stars[name] = {"type": "ReadArray", "path": f"{name}.npy", "dtype": "float32" if name == "chi" else "complex64"}
    arcs = ["chi -> k.chi -> data", "y -> adjoint.residual -> cost"]
    arcs += [f"{name} -> {star}.{port}" for star in ("k", "adjoint")
             for name, port in [("p", "p"), ("p" if q is None else "q", "q")]]
    mdsdf("run", mdsdf.write({"time": "frame", "stars": stars, "arcs": arcs}))
    return mdsdf.load("data.npy"), mdsdf.load("cost.npy")


@pytest.mark.parametrize("shape", [(1, 1), (5, 13), (16, 48)])
@pytest.mark.parametrize("sources, receivers", [(1, None), (7, None), (20, None), (13, None), (3, 11), (10, 9), (6, 6)])
def test_products_equal_the_stored_matrix_and_are_adjoint(mdsdf, rng, shape, sources, receivers):
    survey = Survey(sources=sources, receivers=receivers or sources, frequencies=3)
    chi, y = rng.normal(size=shape), noise(rng, sources, survey.receivers, 3)
    p, q = noise(rng, 3, sources, chi.size), noise(rng, 3, receivers, chi.size) if receivers else None
    data, cost = products(mdsdf, survey, chi, y, p, q)
    kappa = survey.kappa(p, p if q is None else q)
    assert error(data, kappa @ chi.ravel()) < 2e-6
    assert error(cost, np.einsum("srf,srfn->n", y.conj(), kappa).real.reshape(shape)) < 2e-6
    assert abs(np.vdot(y, data).real - np.sum(chi * cost)) < 2e-6 * np.linalg.norm(y) * np.linalg.norm(data)


def test_blocks_tile_the_model_on_both_axes(mdsdf, rng):
    chi, y = rng.normal(size=(6, 38)), noise(rng, 2 * 3, 2 * 5, 4)
    p, q = noise(rng, 4, 3, chi.size), noise(rng, 4, 5, chi.size)
    data, cost = products(mdsdf, UNEVEN, chi, y, p, q, block=[3, 19])
    kappa = UNEVEN.kappa(p, q).reshape(3, 5, 4, 2, 3, 2, 19)
    assert error(data, np.einsum("srfimjn,imjn->isjrf", kappa, chi.reshape(2, 3, 2, 19)).reshape(y.shape)) < 2e-6
    wanted = np.einsum("srfimjn,isjrf->imjn", kappa, y.conj().reshape(2, 3, 2, 5, 4)).real
    assert error(cost, wanted.reshape(chi.shape)) < 2e-6


# The shapes reach transforms of 16, 32, 48, 64, 96, 128, 144 and 256 points.
@pytest.mark.parametrize("shape", [(1, 1), (9, 21), (32, 8), (3, 45), (64, 2), (1, 70), (4, 128)])
def test_forward_equals_a_direct_solve(mdsdf, rng, shape):
    chi = rng.uniform(-0.3, 0.4, shape)
    assert error(forward(mdsdf, chi, UNEVEN), UNEVEN.data(chi)) < 3e-5
    assert error(forward(mdsdf, chi, UNEVEN, born="true"), UNEVEN.data(chi, born=True)) < 3e-6


@pytest.mark.parametrize("survey", [Survey(sources=1, receivers=1, frequencies=1), Survey(fmin=0.01, fmax=0.5),
                                    Survey(fmin=40, fmax=10), Survey(spread=1e5)])
def test_forward_with_unusual_surveys(mdsdf, survey):
    chi = abs(bodies(8, 12))
    assert error(forward(mdsdf, chi, survey), survey.data(chi)) < 3e-5


def test_strong_scattering_converges(mdsdf):
    chi = np.full((16, 24), -3.0)
    assert error(forward(mdsdf, chi, EVEN), EVEN.data(chi)) < 1e-4


def test_reciprocity(mdsdf, rng):
    data = forward(mdsdf, rng.uniform(-0.2, 0.4, (20, 30)), EVEN)
    assert error(data.transpose(1, 0, 2), data) < 3e-5


@pytest.mark.parametrize("cell, limit", [(5, 0.011), (2.5, 0.003)])
def test_cylinder_equals_its_analytic_series(mdsdf, cell, limit):
    survey, rows, cols = Survey(cell=cell, receivers=9), int(160 / cell), int(320 / cell)
    points = Survey(cell=cell / 8).cells((8 * rows, 8 * cols))
    share = (abs(points - 80j) < 50).reshape(rows, 8, cols, 8).mean(axis=(1, 3))
    assert error(forward(mdsdf, share * (1 - (2000 / 2218) ** 2), survey), survey.cylinder(80j, 50, 2218)) < limit


@pytest.mark.parametrize("survey", [EVEN, UNEVEN])
@pytest.mark.parametrize("outer, inner, penalty, limit", [(1, 6, 2, 1e-4), (1, 4, 0, 1e-4), (3, 1, 2, 5e-3),
                                                          (3, 4, 0.5, 5e-3)])
def test_inversion_follows_the_reference(mdsdf, survey, outer, inner, penalty, limit):
    data = survey.data(bodies(9, 19))
    found = invert(mdsdf, data, (9, 19), survey, outer=outer, inner=inner, penalty=penalty)
    for ours, theirs in zip(found, survey.invert(data, (9, 19), outer, inner, penalty)):
        assert error(ours, theirs) < limit


@pytest.mark.parametrize("shape", [(1, 6), (6, 1)])
def test_inversion_of_one_row_or_column(mdsdf, rng, shape):
    data = UNEVEN.data(rng.uniform(0, 0.2, shape))
    chi, _ = invert(mdsdf, data, shape, UNEVEN, outer=1, inner=3)
    assert error(chi, UNEVEN.invert(data, shape, 1, 3, 2)[0]) < 1e-4


@pytest.mark.parametrize("survey", [EVEN, UNEVEN])
def test_slabs_and_strategies_change_only_rounding(mdsdf, survey, strategy):
    data = survey.data(bodies(9, 19))
    whole = invert(mdsdf, data, (9, 19), survey, outer=2, inner=4)
    parts = invert(mdsdf, data, (9, 19), survey, "--strategy", strategy, outer=2, inner=4, slabs=3)
    assert error(parts[0], whole[0]) < 1e-4 and error(parts[1], whole[1]) < 1e-4


def test_threads_change_no_bit(mdsdf):
    survey = Survey(sources=10, receivers=10)
    data = forward(mdsdf, bodies(32, 64), survey)
    one, three = (invert(mdsdf, data, (32, 64), survey, "--threads", n, outer=2, inner=5) for n in (1, 3))
    assert np.array_equal(one[0], three[0]) and np.array_equal(one[1], three[1])


def test_silence_inverts_to_nothing(mdsdf):
    chi, misfit = invert(mdsdf, np.zeros((5, 5, 3)), (4, 6), EVEN, outer=2, inner=3)
    assert not chi.any() and not misfit.any()


def test_coinciding_antennas_share_their_fields_and_holding_copies_nothing(mdsdf):
    fields = 32 * 64 * 7 * 6 * 8
    buffers = json.loads(mdsdf("schedule", GRAPHS / "invert.yaml", "--strategy", "fast", "--json").stdout)["buffers"]
    assert {buffer["from"] for buffer in buffers if buffer["bytes"] >= fields} == {"solve/incident.out",
                                                                                   "solve/fields.out"}


def test_bundled_files_are_current(mdsdf):
    run(mdsdf, "temple")
    run(mdsdf, "forward")
    assert np.array_equal(mdsdf.load("temple.npy"), np.load(GRAPHS / "temple.npy"))
    assert error(mdsdf.load("data.npy"), np.load(GRAPHS / "temple-data.npy")) < 2e-5


def test_default_inversion_finds_the_temple(mdsdf):
    run(mdsdf, "invert")
    misfit = mdsdf.load("misfit.npy")
    assert error(mdsdf.load("chi.npy"), np.load(GRAPHS / "temple.npy")) < 0.36
    assert misfit.shape == (1, 400) and misfit[0, 0] == pytest.approx(1) and misfit[0, -1] < 1e-3
    assert Image.open(mdsdf.folder / "chi.png").size == (64, 32)


def printed_error(done):
    return float(re.search(r"model error.*\s+(\S+)", done.stdout)[1])


def test_layers_are_inverted_independently(mdsdf):
    done = run(mdsdf, "layers", outer=2, inner=5)
    temple, together = np.load(GRAPHS / "temple.npy"), mdsdf.load("chi.npy")
    assert printed_error(done) == pytest.approx(error(together, temple), rel=1e-3)
    alone = [invert(mdsdf, forward(mdsdf, layer, Survey()), (8, 64), Survey(), outer=2, inner=5)[0]
             for layer in np.split(temple, 4)]
    assert error(together, np.vstack(alone)) < 1e-4


def test_showcase(mdsdf):
    assert printed_error(run(mdsdf, "showcase")) < 0.07
    assert Image.open(mdsdf.folder / "showcase.png").size == (6 * 64, 6 * 3 * 32)


@pytest.mark.parametrize("graph, name, value", [
    *(("forward", name, 0) for name in Survey().settings()),
    *(("invert", name, -1) for name in [*Survey().settings(), "rows", "cols", "outer", "inner", "slabs", "penalty"]),
    *(("invert", name, 0) for name in ["sources", "rows", "cols", "outer", "inner", "slabs"]),
    ("invert", "slabs", 5), ("forward", "sources", 2.5), ("layers", "layers", 3),
    ("forward", "fmax", 1e30), ("forward", "fmin", 1e-30)])
def test_a_bad_param_is_named(mdsdf, graph, name, value):
    assert name in run(mdsdf, graph, status=2, **{name: value}).stderr.splitlines()[0]


@pytest.mark.parametrize("graph, array, status, words", [
    ("invert", np.ones((14, 7, 6)), 2, "14"),
    ("invert", np.ones((7, 7, 12)), 2, "12"),
    ("invert", np.full((7, 7, 6), np.nan), 2, "finite"),
    ("forward", np.ones((4, 4, 2)), 2, "2 planes"),
    ("forward", np.ones((4, 4), complex), 2, "must be real"),
    ("forward", np.array([[0, 0], [0, np.inf]]), 2, "row 1, col 1"),
    ("forward", np.random.default_rng(1).uniform(-3e4, 3e4, (32, 64)), 1, "does not converge")])
def test_bad_files_leave_no_output(mdsdf, graph, array, status, words):
    np.save(mdsdf.folder / "bad.npy", array)
    assert words in run(mdsdf, graph, status=status, **{"data" if graph == "invert" else "model": "bad.npy"}).stderr
    assert os.listdir(mdsdf.folder) == ["bad.npy"]


def test_a_long_inversion_shows_its_misfit_on_a_terminal(mdsdf):
    ours, theirs = pty.openpty()
    command = [mdsdf.binary, "run", GRAPHS / "invert.yaml", "--threads", "1", *sets(outer=2000, inner=500)]
    with subprocess.Popen(command, cwd=mdsdf.folder, stderr=theirs) as process:
        os.close(theirs)
        try:
            shown = b""
            while b")" not in shown:
                shown += os.read(ours, 1000)
        finally:
            process.kill()
            os.close(ours)
    assert re.search(rb"misfit [\d.e-]+ +\(frame \d+ of 1000000\)", shown)
