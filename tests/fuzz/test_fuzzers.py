"""A quick, seeded slice of fuzzing: each fuzzer tries its seeds, and mutations of them."""
import random
import re
import subprocess

import pytest

from conftest import BINARY
from fuzz.seeds import FUZZERS, furnish

MUTATIONS = 1500


@pytest.fixture(scope="module")
def furnished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fuzz")
    return folder, furnish(BINARY, folder)


def mutate(rng, seeds):
    data = rng.choice(seeds.inputs)
    for _ in range(rng.choice([1, 1, 2, 4])):
        start, end = rng.choice([match.span() for match in re.finditer(rb"\d+|\w+|.|$", data, re.S)])
        other = rng.choice(seeds.inputs)
        piece = rng.choice([rng.choice(seeds.words), rng.choice(seeds.words), b"%d" % rng.randrange(10), b"",
                            rng.randbytes(1), other[rng.randrange(len(other)):][:20]])
        data = data[:start] + piece + data[rng.choice([start, end, end]):]
    return data


@pytest.mark.parametrize("name", FUZZERS)
def test_no_input_gets_worse_than_an_error(furnished, name):
    folder, seeds = furnished
    rng = random.Random(name)
    inputs = [*seeds[name].inputs, *(mutate(rng, seeds[name]) for _ in range(MUTATIONS))]
    files = [f"{name}-{number}" for number in range(len(inputs))]
    for file, data in zip(files, inputs):
        (folder / file).write_bytes(data)
    done = subprocess.run([BINARY.with_name(f"{name}_fuzzer"), *files], cwd=folder, capture_output=True,
                          errors="replace", timeout=600)
    started = re.findall(r"(?m)^Running: (\S+)", done.stderr)
    assert done.returncode == 0, ((folder / started[-1]).read_bytes(), done.stderr[-3000:])
    assert started == files
