"""A suite of 500 small cases, with their comparisons, beside a shell loop that only runs them."""
import json
import subprocess

import numpy as np

from bench.harness import Bench, Row, chain

CASES = 500
LOOP = f'for n in $(seq {CASES}); do "$0" run graph.yaml --threads 1 --set s1.gain=$n --out loop/$n > /dev/null; done'


def main(bench: Bench) -> None:
    bench.save(x=np.random.default_rng(1).normal(size=(32, 32)).astype(np.float32))
    bench.path_of(chain({"type": "FIR", "taps": [[1, 2, 1]]}, {"type": "Gain", "gain": 1}))
    sweep = {"graph": "graph.yaml", "matrix": {"s1.gain": list(range(1, CASES + 1))}}
    (bench.folder / "suite.yaml").write_text(json.dumps({"cases": [sweep]}))
    bench.call("test", "suite.yaml", "--update")
    loop = bench.time(lambda: subprocess.run(["bash", "-ec", LOOP, bench.binary], cwd=bench.folder, check=True))
    for jobs in (1, 2):
        ours = bench.time(lambda: bench.call("test", "suite.yaml", "--jobs", jobs))
        bench.report(Row(f"{CASES} cases, --jobs {jobs}", ours, ours, {"shell loop": loop}))
