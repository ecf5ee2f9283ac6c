#!/usr/bin/python3
"""Explores the two large graphs of graphs/analysis, prints their hypervolumes, and draws their fronts."""
import argparse
import json
import subprocess
import time
from pathlib import Path
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure

PROJECT = Path(__file__).resolve().parent.parent
GRAPHS = PROJECT / "graphs" / "analysis"
STYLES: dict[str, dict[str, Any]] = {
    "fifo": {"marker": "s", "color": "#d55e00", "s": 22},
    "shared": {"marker": "o", "edgecolor": "#0072b2", "facecolor": "none", "s": 60},
    "explore": {"marker": "x", "color": "black", "s": 18, "linewidth": 1},
}


def explore(binary: Path, name: str) -> dict[str, Any]:
    """Each approach's result."""
    start = time.perf_counter()
    found = json.loads(subprocess.check_output(
        [binary, "explore", GRAPHS / f"{name}.yaml", "--platform", GRAPHS / "platform.yaml", "--json"]))
    print(f"{name}: {time.perf_counter() - start:.0f} s")
    results = {**found["started_from"], "explore": found}
    for approach, result in results.items():
        front, hypervolume = result["front"], result["hypervolume"]
        print(f"  {approach:<8} hypervolume {hypervolume:.4f} ({hypervolume / results['fifo']['hypervolume']:.2f}x), "
              f"least {min(design['bytes'] for design in front) / 2**20:.1f} MiB, "
              f"shortest period {min(design['period'] for design in front) / 1000:.1f} ms")
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, default=PROJECT / "build" / "mdsdf")
    parser.add_argument("--out", type=Path, default=PROJECT / "docs" / "fronts.svg")
    args = parser.parse_args()

    figure = Figure(figsize=(8, 6.5), layout="constrained")
    for name, (by_cores, by_bytes) in zip(["optical-flow", "stitching"], figure.subplots(2, 2, sharey="row")):
        for approach, result in explore(args.binary, name).items():
            front = result["front"]
            periods = [design["period"] / 1000 for design in front]
            by_cores.scatter([design["cores"] for design in front], periods, label=approach, **STYLES[approach])
            by_bytes.scatter([design["bytes"] / 2**20 for design in front], periods, **STYLES[approach])
        by_cores.set(title=name, xlabel="cores", ylabel="period (ms, invented times)", ylim=0)
        by_bytes.set(title=name, xlabel="buffers (MiB)")
        by_cores.legend()
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "fronts"}):
        figure.savefig(args.out, metadata={"Date": None})


if __name__ == "__main__":
    main()
