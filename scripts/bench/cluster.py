"""What Dask adds to tasks of over ten seconds, and what a second worker gains: four layers of an inversion."""
# Dask leaves many of its functions without types.
# mypy: allow-untyped-calls
import math
import re
import subprocess
import sys
import time

import numpy as np
from distributed import Client, LocalCluster

from bench.harness import PROJECT, Array, Bench, Row, check_agreement

GRAPH = PROJECT / "graphs" / "fwi" / "layers.yaml"
LAYERS = 4
TASK_SECONDS = 11
SURVEY = ["--set=sources=12", "--set=receivers=12", "--set=frequencies=8"]


def passes_for_a_task(bench: Bench) -> int:
    trial = 20
    seconds = bench.run(GRAPH, *SURVEY, "--set=layers=1", f"--set=outer={trial}").compute
    return math.ceil(trial * TASK_SECONDS / seconds)


def invert(bench: Bench, scheduler: str, passes: int) -> tuple[float, Array]:
    """Returns the whole command's time and the model that it finds."""
    start = time.perf_counter()
    said = subprocess.run(
        [sys.executable, PROJECT / "scripts" / "cluster.py", "split", GRAPH, "--scheduler", scheduler, "--mdsdf",
         bench.binary, "--axis=row", "--local=compare", f"--parts={LAYERS}", f"--set=layers={LAYERS}", *SURVEY,
         "--set=model=model.npy", f"--set=outer={passes}"],
        cwd=bench.folder, capture_output=True, text=True, check=True)
    command = time.perf_counter() - start
    tasks, slots, spread, working, busiest = map(float, re.findall(r": ([\d.]+)", said.stderr.splitlines()[-1]))
    print(f"{slots:.0f} at once: {tasks:.0f} tasks of {working / tasks:.1f} s. "
          f"Dask adds {spread / busiest - 1:.2%} to the busiest worker's time, "
          f"and {spread * slots / working - 1:.2%} to the mean; "
          f"the script's start, the cut and the join add {command - spread:.2f} s")
    return command, bench.load("chi.npy")


def main(bench: Bench) -> None:
    bench.save(model=np.tile(np.load(GRAPH.with_name("temple.npy")), (LAYERS, 1)))
    passes = passes_for_a_task(bench)
    results = []
    with LocalCluster(n_workers=0, threads_per_worker=1, host="127.0.0.1", local_directory=str(bench.folder),
                      worker_dashboard_address="127.0.0.1:0",
                      scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"}) as cluster:
        for workers in (1, 2):
            cluster.scale(workers)
            with Client(cluster) as client:
                client.wait_for_workers(workers)
            results.append(invert(bench, cluster.scheduler_address, passes))
    (one, first), (two, second) = results
    check_agreement("two workers", second, first, 0)
    bench.report(Row("two workers", two, two, {"one worker": one}))
