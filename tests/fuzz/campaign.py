"""Runs the fuzzers of the `fuzz` preset, one at a time. From tests/: python3 -m fuzz.campaign [NAME...]

All that they write is in build-fuzz/campaign. A finding is a file in NAME/findings there; NAME/log says what happened.
"""
import argparse
import re
import resource
import subprocess
import sys
from pathlib import Path

from fuzz.seeds import FUZZERS, GRAPHS, Seeds, furnish

LEAST_SECONDS = 20


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def fuzz(program: Path, seeds: Seeds, seconds: float, home: Path, folder: Path) -> int:
    """Goes on after a finding, until the processor time is spent. Returns the number of findings."""
    for name in ("corpus", "findings"):
        (home / name).mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds.inputs):
        (home / "corpus" / f"seed-{number}").write_bytes(seed)
    escaped = ("".join(f"\\x{byte:02x}" for byte in word) for word in seeds.words)
    (home / "words").write_text("".join(f'"{word}"\n' for word in escaped))
    start = cpu_seconds()
    with open(home / "log", "w") as log:
        while (left := seconds - (cpu_seconds() - start)) > 0:
            subprocess.run([program, home / "corpus", f"-dict={home}/words", f"-artifact_prefix={home}/findings/",
                            f"-max_total_time={max(int(left), LEAST_SECONDS)}", "-max_len=4096", "-timeout=300",
                            "-print_final_stats=1"], cwd=folder, stdout=subprocess.DEVNULL, stderr=log)
    runs = sum(map(int, re.findall(r"number_of_executed_units: (\d+)", (home / "log").read_text(errors="replace"))))
    findings = len(list((home / "findings").iterdir()))
    print(f"{home.name}: {runs} runs in {cpu_seconds() - start:.0f} s of processor time, {findings} findings",
          flush=True)
    return findings


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=FUZZERS, metavar="NAME", help=", ".join(FUZZERS))
    parser.add_argument("--seconds", type=float, default=600, help="of processor time for each")
    parser.add_argument("--build", type=Path, default=GRAPHS.parent / "build-fuzz")
    args = parser.parse_args()
    build = args.build.resolve()
    folder = build / "campaign" / "folder"
    seeds = furnish(build / "mdsdf", folder)
    findings = [fuzz(build / f"{name}_fuzzer", seeds[name], args.seconds, folder.parent / name, folder)
                for name in args.names]
    return int(any(findings))


if __name__ == "__main__":
    sys.exit(main())
