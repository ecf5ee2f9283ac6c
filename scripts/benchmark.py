#!/usr/bin/python3
"""Times mdsdf beside its peers. Each ratio is the fastest peer's time over ours, so more is better."""
import argparse
import importlib
import os
import tempfile
from pathlib import Path


def main() -> None:
    scripts = Path(__file__).resolve().parent
    groups = sorted(path.stem for path in scripts.glob("bench/*.py") if "\ndef main(bench" in path.read_text())
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("group", nargs="+", choices=groups)
    parser.add_argument("--only", default="", help="run the cases whose names contain this text or pattern")
    parser.add_argument("--repeats", type=int, default=5, help="take the least of this many times")
    parser.add_argument("--binary", type=Path, default=scripts.parent / "build" / "mdsdf")
    parser.add_argument("--data", type=Path, help="a folder of outside data, for the groups that take one")
    args = parser.parse_args()

    # Peers get one thread, as mdsdf does. Their libraries read these when they load.
    os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", HL_NUM_THREADS="1", OPENCV_FOR_THREADS_NUM="1")
    for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):  # so that OpenBLAS picks its best kernels
        os.environ.pop(name, None)
    from bench.harness import Bench, geometric_mean

    for group in args.group:
        print(f"== {group}")
        with tempfile.TemporaryDirectory() as folder:
            bench = Bench(args.binary.resolve(), Path(folder), args.repeats, args.only,
                          args.data.resolve() if args.data else None)
            importlib.import_module(f"bench.{group}").main(bench)
        if bench.rows:
            worst = min(bench.rows, key=lambda row: row.ratio())
            print(f"geometric mean {geometric_mean([row.ratio() for row in bench.rows]):.2f}x; "
                  f"least {worst.ratio():.2f}x ({worst.name})")


if __name__ == "__main__":
    main()
