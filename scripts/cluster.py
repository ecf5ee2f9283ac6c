#!/usr/bin/python3
"""Spreads a suite's cases, or the parts of one input, over Dask's workers.

  cluster.py test SUITE.yaml [options of mdsdf test]
  cluster.py split GRAPH.yaml [options of mdsdf split]
"""
# mdsdf says what to run (--tasks) and what the results mean (--finished); this script only carries files. It is one
# file so that Dask sends `perform` by value, and workers need no copy of it.
# Dask leaves many of its functions without types.
# mypy: allow-untyped-calls
import argparse
import collections
import contextlib
import functools
import itertools
import json
import logging
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import CancelledError
from pathlib import Path
from typing import Any, Iterator

import dask
from distributed import Client, KilledWorker, Scheduler, Security, SpecCluster, Worker, as_completed, get_worker

Json = dict[str, Any]
Files = dict[str, bytes]

LOOPBACK = "127.0.0.1"
PATIENCE_SECONDS = 30  # for the scheduler, and then for a first worker


def outcome_of(seconds: float = 0, code: int = 1, stdout: str = "", stderr: str = "", timed_out: bool = False) -> Json:
    return {"seconds": seconds, "status": max(code, 0), "signal": max(-code, 0), "stdout": stdout, "stderr": stderr,
            "timed_out": timed_out}


def write_files(folder: Path, files: Files) -> None:
    for name, content in files.items():
        path = folder / name.lstrip("/")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


def supervise(command: list[str], folder: Path, timeout: float | None) -> Json:
    """Runs `command` on a worker until it ends, its time is up, its task is cancelled or the worker dies."""
    worker, start = get_worker(), time.perf_counter()
    task = worker.state.tasks[worker.get_current_task()]
    process = subprocess.Popen(["setpriv", "--pdeathsig", "KILL", *command], cwd=folder, stdin=subprocess.DEVNULL,
                               stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8", errors="replace")
    timed_out = False
    while True:
        try:
            stdout, stderr = process.communicate(timeout=0.1)
            return outcome_of(time.perf_counter() - start, process.returncode, stdout, stderr, timed_out)
        except subprocess.TimeoutExpired:
            timed_out = timeout is not None and time.perf_counter() - start > timeout
            if timed_out or task.state == "cancelled":
                process.kill()


def perform(task: Json, inputs: Files, program: str) -> tuple[Json, Files]:
    """What a worker does with a task."""
    worker = get_worker()
    found = shutil.which(program) or shutil.which("mdsdf")
    if not found:
        raise OSError(f"the worker {worker.address} has no mdsdf, at {program} or on its PATH")
    with tempfile.TemporaryDirectory(dir=worker.local_directory) as scratch:
        root, out = Path(scratch, "in").absolute(), Path(scratch, "out").absolute()
        folder = root / task["folder"].lstrip("/")
        folder.mkdir(parents=True)
        write_files(root, inputs)
        outcome = supervise([found, *task["arguments"], f"--out={out}"], folder, task["timeout"])
        outcome["slot"] = f"{worker.address} {threading.get_ident()}"
        return outcome, {str(path.relative_to(out)): path.read_bytes() for path in out.rglob("*") if path.is_file()}


def inputs_of(task: Json) -> Files:
    inputs = {}
    for file in task["files"]:
        with open(file["path"], "rb") as stream:
            stream.seek(file["offset"])
            inputs[file["path"]] = stream.read(file["bytes"])
    return inputs


def spread(client: Client, tasks: list[Json], program: str, slots: int, results: Path) -> None:
    """Leaves each task's outcome and outputs in `results`, and says how long they took.

    Inputs travel inside their task, so the scheduler can hand it to another worker if one dies.
    """
    waiting, running, done, start = iter(tasks), {}, as_completed(), time.perf_counter()
    busy: dict[str | None, float] = collections.defaultdict(float)
    ended = 0

    def submit(count: int) -> None:
        for task in itertools.islice(waiting, count):
            # Dask would turn large arguments into text, to warn of them, which takes longer than to send them.
            future = client.submit(functools.partial(perform, task, inputs_of(task), program), pure=False)
            running[future] = task
            done.add(future)

    submit(2 * slots)  # enough that no worker waits, and no more, to bound the memory
    for future in done:
        task = running.pop(future)
        try:
            outcome, outputs = future.result()
        except KilledWorker:
            outcome, outputs = outcome_of(stderr="each worker that ran it died"), {}
        future.release()
        write_files(results / task["name"] / "out", outputs)
        write_files(results / task["name"], {"outcome.json": json.dumps(outcome | {"outputs": [*outputs]}).encode()})
        busy[outcome.get("slot")] += outcome["seconds"]
        ended += 1
        if task["essential"] and (outcome["status"] or outcome["signal"]):
            break
        submit(1)
        if sys.stderr.isatty():
            print(f"{ended} of {len(tasks)} tasks", end="\r", file=sys.stderr)
    print(f"tasks: {ended}, at once: {slots}, seconds: {time.perf_counter() - start:.3f}, in mdsdf: "
          f"{sum(busy.values()):.3f}, on the busiest thread: {max(busy.values(), default=0):.3f}", file=sys.stderr)


def local_cluster(workers: int, scratch: Path) -> SpecCluster:
    """Workers that are threads of this process, since they only wait for mdsdf."""
    # Dask always listens for HTTP, by default on every interface. Here it gets nothing to serve.
    dask.config.set({"distributed.scheduler.http.routes": [], "distributed.worker.http.routes": []})
    # Whoever can talk to Dask can run code, so even on loopback it asks for a key that only this process has.
    key = Security.temporary()
    node = {"host": LOOPBACK, "protocol": "tls://", "security": key, "dashboard": False,
            "dashboard_address": f"{LOOPBACK}:0"}
    worker = {"cls": Worker, "options": {**node, "nthreads": 1, "memory_limit": 0, "local_directory": str(scratch)}}
    return SpecCluster(dict.fromkeys(range(workers), worker), {"cls": Scheduler, "options": {**node, "port": 0}},
                       security=key)


@contextlib.contextmanager
def connect(scheduler: str | None, workers: int, scratch: Path) -> Iterator[Client]:
    with contextlib.ExitStack() as stack:
        cluster = scheduler or stack.enter_context(local_cluster(workers, scratch))
        client = stack.enter_context(Client(cluster, timeout=PATIENCE_SECONDS))
        client.wait_for_workers(1, timeout=PATIENCE_SECONDS)
        yield client


def call(command: list[str], stdout: int | None = None) -> bytes:
    """Runs mdsdf here, and exits with its status if it fails."""
    with subprocess.Popen(command, stdout=stdout) as process:
        try:
            printed = process.communicate()[0]
        finally:
            process.terminate()  # if this script is interrupted; unlike a kill, it lets mdsdf remove partial files
    if process.returncode:
        sys.exit(process.returncode if process.returncode > 0 else 128 - process.returncode)
    return printed


def run(args: argparse.Namespace, options: list[str], scratch: Path) -> None:
    command, results = [args.mdsdf, args.command], scratch / "results"
    with connect(args.scheduler, args.workers, scratch) as client:
        slots = sum(client.nthreads().values())
        if args.command == "split":
            command += [f"--parts={slots}", *options]  # the last one given counts
            listing = f"--tasks={results}"
        else:
            command += options
            listing = "--tasks"
        tasks = json.loads(call([*command, listing], subprocess.PIPE))
        spread(client, tasks, args.mdsdf, slots, results)
    call([*command, f"--finished={results}"])


def main() -> None:
    folders = os.pathsep.join([str(Path(__file__).resolve().parents[1] / "build"), *os.get_exec_path()])
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter,
                                     allow_abbrev=False)
    parser.add_argument("command", choices=["test", "split"])
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--scheduler", metavar="ADDRESS", help="join this cluster, instead of starting one on loopback")
    where.add_argument("--workers", metavar="N", type=int, default=len(os.sched_getaffinity(0)),
                       help="of the local cluster (default: one per core)")
    parser.add_argument("--mdsdf", metavar="FILE", default=shutil.which("mdsdf", path=folders),
                        help="the program (default: in build/ or on the PATH); a worker that lacks it tries its PATH")
    args, options = parser.parse_known_args()
    if args.workers < 1:
        parser.error("--workers must be at least 1")
    if not (program := shutil.which(args.mdsdf or "")):
        parser.error("cannot find mdsdf; build it, or give its path with --mdsdf")
    args.mdsdf = os.path.abspath(program)

    logging.disable()  # Dask logs a traceback for each fault that is reported below
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        with tempfile.TemporaryDirectory(prefix="mdsdf-") as scratch:
            run(args, options, Path(scratch))
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    except CancelledError:
        sys.exit("cluster.py: error: the scheduler has gone, or has cancelled the tasks")
    except (OSError, ValueError, TimeoutError) as error:
        sys.exit(f"cluster.py: error: {error}")


if __name__ == "__main__":
    main()
