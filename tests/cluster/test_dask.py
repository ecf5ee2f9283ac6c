"""scripts/cluster.py, on its own cluster and on a real scheduler with two workers. All listen on loopback."""
import contextlib
import csv
import json
import os
import signal
import subprocess
import sys
import time

import numpy as np
import psutil
import pytest

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
GRAPH = """
params: {file: x.npy, gain: 1}
stars: {x: {type: ReadArray, path: $file}, gain: {type: Gain, gain: $gain}, y: {type: WriteArray, path: sub/y.npy}}
arcs: [x -> gain -> y]
"""
ENDLESS = """
iterations: 1000000000
stars: {x: {type: Noise}, few: {type: Reduce, in: 1000000, op: sum}, check: {type: Assert}}
arcs: [x -> few -> check]
"""
# mdsdf, but for the worker that has $HOLD: there it stays in the middle of its first task.
HOLDING = """#!/bin/sh
if [ -n "$HOLD" ]; then echo $$ > "$HOLD.new"; mv "$HOLD.new" "$HOLD"; exec sleep 600; fi
exec "{}" "$@"
"""


def wait_for(condition, *processes):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline and all(process.poll() is None for process in processes)
        time.sleep(0.02)
    return found


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.fixture
def start(mdsdf, rng):
    """Starts a Python program in the test's folder, and ends it with the test."""
    np.save(mdsdf.folder / "x.npy", rng.integers(0, 99, (7, 4, 5, 1), np.int32))
    mdsdf.write(GRAPH)
    mdsdf.write(ENDLESS, "endless.yaml")
    (mdsdf.folder / "tmp").mkdir()
    started = []

    def popen(*args, **variables):
        started.append(subprocess.Popen(
            [sys.executable, *map(str, args)], cwd=mdsdf.folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
            text=True, env={**os.environ, "TMPDIR": str(mdsdf.folder / "tmp"), **variables}))
        return started[-1]
    yield popen
    for process in started:
        process.kill()
        process.communicate()


@pytest.fixture
def cluster(mdsdf, start):
    return lambda *args: start(mdsdf.project / "scripts/cluster.py", "--mdsdf", mdsdf.binary, *args)


def finish(process, status=0):
    printed, said = process.communicate(timeout=120)
    assert process.returncode == status, said
    return printed, said


def table(path):
    return [{**row, "seconds": None} for row in csv.DictReader(path.read_text().splitlines())]


def files(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.npy")}


def test_a_worker_dies_and_the_results_are_those_of_a_local_run(mdsdf, start, cluster):
    suite = mdsdf.write({"defaults": {"graph": "graph.yaml"}, "cases": [
        {"matrix": {"gain": [1, 2, 3, 4]}},
        {"name": "absolute", "set": {"file": str(mdsdf.folder / "x.npy")}},
        {"name": "overflow", "set": {"gain": 2**30}, "expect": {"error": "overflow"}},
        {"name": "unreadable", "set": {"file": "gone.npy"}},
        {"name": "escape", "set": {"y.path": "../away.npy"}},
        {"name": "rates", "expect": {"repetitions": {"y": [4, 5]}}},
        {"graph": "endless.yaml", "timeout": 0.1}]}, "suite.yaml")
    mdsdf("test", suite, "--update", status=1)
    np.save(mdsdf.folder / "baselines/suite/graph/gain=3/sub/y.npy", np.zeros((7, 4, 5, 1)))
    mdsdf("test", suite, "--out=local", status=1)

    contact, held, program = (mdsdf.folder / name for name in ("scheduler.json", "held", "holding"))
    program.write_text(HOLDING.format(mdsdf.binary))
    program.chmod(0o755)
    scheduler = start("-m", "distributed.cli.dask_scheduler", "--port", 0, "--scheduler-file", contact, *LOOPBACK)
    worker = ["-m", "distributed.cli.dask_worker", "--scheduler-file", contact, "--nthreads=1", "--no-nanny", *LOOPBACK]
    victim, survivor = start(*worker, HOLD=str(held)), start(*worker)
    for process in (victim, survivor):
        assert any("Registered to" in line for line in process.stderr)
    address = json.loads(contact.read_text())["address"]

    client = cluster("test", suite, "--scheduler", address, "--mdsdf", program, "--out=spread", "--junit=junit.xml")
    wait_for(held.exists, client, scheduler)
    task = psutil.Process(int(held.read_text()))
    assert "dask-worker-space" in task.cwd()
    victim.kill()
    printed, said = finish(client, status=1)
    assert "tasks: 8, at once: 2" in said and "6 passed, 4 failed" in printed and has_ended(task)
    assert table(mdsdf.folder / "spread/results.csv") == table(mdsdf.folder / "local/results.csv")
    assert len(files(mdsdf.folder / "local")) == 5 and files(mdsdf.folder / "spread") == files(mdsdf.folder / "local")
    assert 'failures="4"' in (mdsdf.folder / "junit.xml").read_text()

    finish(cluster("split", "graph.yaml", "--set=gain=3", "--parts=4", "--scheduler", address))
    assert np.array_equal(mdsdf.load("sub/y.npy"), 3 * mdsdf.load("x.npy"))

    client = cluster("test", mdsdf.write({"cases": ["endless.yaml"]}, "long.yaml"), "--scheduler", address,
                     "--out=lost")
    wait_for(psutil.Process(survivor.pid).children, client)
    scheduler.kill()
    assert finish(client, status=1)[1] == "cluster.py: error: the scheduler has gone, or has cancelled the tasks\n"
    assert not (mdsdf.folder / "lost").exists()


def test_a_local_cluster_records_baselines(mdsdf, cluster):
    suite = mdsdf.write({"cases": [{"graph": "graph.yaml", "matrix": {"gain": [2, 3]}}]}, "suite.yaml")
    assert json.loads(finish(cluster("test", suite, "--update", "--filter", "gain=2", "--json"))[0])["passed"] == 1
    [baseline] = (mdsdf.folder / "baselines").rglob("*.npy")
    assert np.array_equal(np.load(baseline), 2 * mdsdf.load("x.npy"))


@pytest.mark.parametrize("option, status, cause", [
    ("--set=gain=1073741824", 1, "overflow"), ("--axis=plane", 2, "one")])
def test_a_failed_split_leaves_nothing(mdsdf, cluster, option, status, cause):
    assert cause in finish(cluster("split", "graph.yaml", "--parts=7", option), status)[1]
    assert not (mdsdf.folder / "sub").exists() and not list((mdsdf.folder / "tmp").iterdir())


@pytest.mark.parametrize("interrupt", [signal.SIGINT, signal.SIGTERM])
def test_a_local_cluster_keeps_to_loopback_and_ends_with_the_script(mdsdf, cluster, interrupt):
    client = cluster("test", mdsdf.write({"cases": ["endless.yaml"]}, "suite.yaml"), "--workers", 2)
    script = psutil.Process(client.pid)

    def running_cases():
        with contextlib.suppress(psutil.Error):
            return [child for child in script.children() if "run" in child.cmdline()]
    [case] = wait_for(running_cases, client)
    assert {connection.laddr.ip for connection in script.connections("inet")} == {"127.0.0.1"}
    client.send_signal(interrupt)
    assert "Traceback" not in finish(client, status=128 + interrupt)[1]
    assert has_ended(case) and not (mdsdf.folder / "results").exists() and not list((mdsdf.folder / "tmp").iterdir())
