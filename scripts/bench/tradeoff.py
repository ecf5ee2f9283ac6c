"""Times the whole trade-off of every graph in the folder given with --data, beside the times that peers have shown."""
import json
import time
from pathlib import Path

from bench.harness import Bench, Row

TIME_LIMIT = 60
LONGEST_REPEATED = 2


def listed_times(folder: Path) -> dict[str, dict[str, float]]:
    """By graph, the seconds under the headings SDF3 and Kiter in the tables of the folder's README.md."""
    times: dict[str, dict[str, float]] = {}
    headings: list[str] = []
    readme = folder / "README.md"
    for line in readme.read_text().splitlines() if readme.exists() else []:
        cells = [cell.strip(" `") for cell in line.split("|")[1:-1]]
        if cells[:1] == ["Graph"]:
            headings = cells
        for peer, cell in zip(headings, cells):
            if peer in ("SDF3", "Kiter") and cell.replace(".", "", 1).isdigit():
                times.setdefault(cells[0], {})[peer] = float(cell)
    return times


def main(bench: Bench) -> None:
    if bench.data is None:
        print("skipped: give a folder of SDF3 or YAML graphs with --data")
        return
    peers = listed_times(bench.data)
    for path in sorted([*bench.data.glob("*.xml"), *bench.data.glob("*.yaml")]):
        if not bench.wants(path.stem):
            continue
        args = "analyze", path, "--tradeoff", "--json", "--time-limit", TIME_LIMIT
        start = time.perf_counter()
        found = json.loads(bench.call(*args))
        seconds = time.perf_counter() - start
        name = f"{path.stem} ({len(found['tradeoff'])} points)"
        if not found["complete"]:
            print(f"{name}: incomplete after {TIME_LIMIT} s, exact below {found['exact_below']} tokens", flush=True)
            continue
        if seconds < LONGEST_REPEATED:
            seconds = bench.time(lambda: bench.call(*args))
        if path.stem in peers:
            bench.report(Row(name, seconds, seconds, peers[path.stem]))
        else:
            print(f"{name:<49} {1e3 * seconds:9.3f} ms", flush=True)
