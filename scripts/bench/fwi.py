"""Full waveform inversion of the bundled temple: the products, whole runs, two threads, large models, and accuracy."""
import ctypes
import subprocess
import sys
from pathlib import Path

import numpy as np

from .fwi_numpy import Ground
from .harness import PROJECT, Array, Bench, Row, check_agreement

GRAPHS = PROJECT / "graphs" / "fwi"
TEMPLE = np.load(GRAPHS / "temple.npy")
ROWS, COLS = TEMPLE.shape


def sets(**params: object) -> list[str]:
    return [word for name, value in params.items() for word in ("--set", f"{name}={value}")]


def survey(antennas: int, frequencies: int) -> dict[str, int]:
    return {"sources": antennas, "receivers": antennas, "frequencies": frequencies}


def model_error(chi: Array) -> float:
    return float(np.linalg.norm(chi - TEMPLE) / np.linalg.norm(TEMPLE))


def products(bench: Bench, name: str, symmetric: bool) -> None:
    """One forward and one adjoint product, as the mean over a stream of models."""
    frames, ground = 100, Ground(ROWS, COLS, 20, 15)
    p = ground.solve(TEMPLE, ground.incident, 1e-3)
    q = p if symmetric else ground.incident
    bench.save(chi=np.broadcast_to(TEMPLE[..., None], (frames, ROWS, COLS, 1)),
               **{key: field.reshape(-1, ROWS, COLS).transpose(1, 2, 0) for key, field in [("p", p), ("q", q)]})
    settings: dict[str, object] = dict(survey(20, 15))
    stars: dict[str, dict[str, object]] = {
        "chi": {"type": "ReadArray", "path": "chi.npy"}, "save": {"type": "WriteArray", "path": "cost.npy"},
        "forward": {"type": "FwiForward", **settings}, "cost": {"type": "FwiCost", **settings}}
    arcs, second = ["chi -> forward.chi -> cost.residual -> save"], "p" if symmetric else "q"
    for field in sorted({"p", second}):
        stars[f"read_{field}"] = {"type": "ReadArray", "path": f"{field}.npy"}
        stars[field] = {"type": "Repeat", "out": [1, 1, 1, frames]}
        arcs.append(f"read_{field} -> {field}")
    arcs += [arc for star in ("forward", "cost") for arc in (f"p -> {star}.p", f"{second} -> {star}.q")]
    seconds = bench.run({"stars": stars, "arcs": arcs})

    library = bench.folder / "kappa.so"
    subprocess.run(["c++", "-O3", "-march=native", "-shared", "-fPIC", Path(__file__).with_name("fwi_kappa.cpp"),
                    "-o", library], check=True)
    loops = ctypes.CDLL(str(library)).products
    loops.argtypes = [ctypes.c_void_p, ctypes.c_long, ctypes.c_long, *[ctypes.c_void_p] * 3]
    kappa = ((ground.scale * p.astype(complex))[:, :, None] * q[:, None]).reshape(-1, TEMPLE.size)
    chi, data, cost = TEMPLE.astype(float), np.empty(len(kappa), complex), np.empty(TEMPLE.shape)
    p_conjugate = p.conj()

    def stored() -> Array:
        loops(kappa.ctypes.data, *kappa.shape, chi.ctypes.data, data.ctypes.data, cost.ctypes.data)
        return cost

    def factorised() -> Array:
        return ground.adjoint(p_conjugate, q, ground.forward(p, q, TEMPLE))

    for peer, work in {"C++ kappa": stored, "NumPy": factorised}.items():
        check_agreement(name, bench.load("cost.npy")[-1], work(), 1e-4)
        bench.report(Row(f"{name}, {peer}", seconds.compute / frames, seconds.process, {peer: bench.time(work)}))


def whole_runs(bench: Bench, antennas: int, frequencies: int) -> None:
    """Ours is the whole process; the peer's time leaves out starting Python and its libraries."""
    resolution, args = f"{antennas}x{antennas}x{frequencies}", sets(**survey(antennas, frequencies))
    if not bench.wants(f"forward {resolution}") and not bench.wants(f"invert {resolution}"):
        return
    process = bench.run(GRAPHS / "forward.yaml", *args).process
    data = bench.load("data.npy").transpose(2, 0, 1).copy()

    def record() -> Array:
        return Ground(ROWS, COLS, antennas, frequencies).record(TEMPLE)

    check_agreement("forward", data, record(), 1e-4)
    bench.report(Row(f"forward {resolution}", process, process, {"NumPy": bench.time(record)}))

    one, two = (bench.run(GRAPHS / "invert.yaml", *args, *sets(data="data.npy"), threads=n).process for n in (1, 2))
    models = [bench.load("chi.npy")]
    peer = bench.time(lambda: models.append(Ground(ROWS, COLS, antennas, frequencies).invert(data)))
    check_agreement("invert", models[0], models[1], 0.05)
    bench.report(Row(f"invert {resolution}", one, one, {"NumPy": peer}))
    print(f"  {TEMPLE.size / one:.0f} cells/s; two threads {TEMPLE.size / two:.0f} cells/s, {one / two:.2f}x; "
          f"model error {model_error(models[0]):.3f}")


def growth(bench: Bench) -> None:
    """The same ground in ever smaller cells. A step's time is the difference of two linear inversions."""
    # A child's peak counts its parent's memory, so a small process in between measures it.
    peak = ("import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, capture_output=True); "
            "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)")
    bench.run(GRAPHS / "forward.yaml", *sets(**survey(20, 15)))
    for zoom in (1, 2, 4):
        args = sets(data="data.npy", rows=zoom * ROWS, cols=zoom * COLS, cell=5 / zoom, **survey(20, 15))
        steps, cells = 800 // zoom ** 2, zoom ** 2 * TEMPLE.size
        short, long = (bench.run(GRAPHS / "invert.yaml", *args, *sets(outer=1, inner=n)).compute
                       for n in (1, 1 + steps))
        step = (long - short) / steps
        kilobytes = subprocess.check_output([sys.executable, "-c", peak, bench.binary, "run", GRAPHS / "invert.yaml",
                                             *args], cwd=bench.folder)
        print(f"growth {zoom * COLS} x {zoom * ROWS}: {1e3 * step:.3f} ms a step, {1e9 * step / cells:.0f} ns a cell; "
              f"a whole inversion peaks at {int(kilobytes) * 1.024e-3:.0f} MB", flush=True)


def accuracy(bench: Bench) -> None:
    """Model errors, from data simulated on cells half as wide. Noise is 5% of each frequency's norm."""
    bench.save(fine=TEMPLE.repeat(2, 0).repeat(2, 1))
    for antennas, frequencies, fmax in [(7, 6, 40), (20, 15, 40), (20, 15, 75)]:
        args, errors = sets(fmax=fmax, **survey(antennas, frequencies)), []
        bench.call("run", GRAPHS / "forward.yaml", *args, *sets(model="fine.npy", cell=2.5))
        data = bench.load("data.npy")
        noise = np.random.default_rng(1).normal(size=(*data.shape, 2)) @ np.array([1, 1j])
        bench.save(noisy=data + 0.05 * noise * np.linalg.norm(data, axis=(0, 1)) / np.linalg.norm(noise, axis=(0, 1)))
        for name, file, outer in [("linear", "data.npy", 1), ("default", "data.npy", 8), ("noisy", "noisy.npy", 8)]:
            bench.call("run", GRAPHS / "invert.yaml", *args, *sets(data=file, outer=outer))
            errors.append(f"{name} {model_error(bench.load('chi.npy')):.3f}")
        print(f"accuracy {antennas}x{antennas}x{frequencies} to {fmax} Hz:", ", ".join(errors), flush=True)


def main(bench: Bench) -> None:
    for name, symmetric in [("products, q = p", True), ("products, q differs", False)]:
        if bench.wants(name):
            products(bench, name, symmetric)
    whole_runs(bench, 7, 6)
    whole_runs(bench, 20, 15)
    if bench.wants("growth"):
        growth(bench)
    if bench.wants("accuracy"):
        accuracy(bench)
