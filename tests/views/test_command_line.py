"""What every command shares."""
import json
import subprocess

import pytest


@pytest.mark.parametrize("text, number", [("010", 10), ("08", 8), ("100", 100)])
def test_counts_are_decimal(mdsdf, text, number):
    graph = mdsdf.write("stars: {x: {type: Const, value: 1}, y: {type: WriteArray, path: y.npy}}\narcs: [x -> y]")
    assert json.loads(mdsdf("run", graph, "--json", "--iterations", text).stdout)["iterations"] == number


@pytest.mark.parametrize("args", [["--version"], ["stars"], ["stars", "--markdown"]])
def test_a_full_standard_output_is_a_failure(mdsdf, args):
    with open("/dev/full", "w") as full:
        done = subprocess.run([mdsdf.binary, *args], stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 1 and "cannot write to standard output" in done.stderr
