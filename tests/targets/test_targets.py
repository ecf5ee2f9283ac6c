"""The examples under the instruction sets that this processor would not choose. See docs/installing.md."""
from pathlib import Path

import numpy as np
import pytest

from conftest import BINARY, IS_SANITIZED

pytestmark = pytest.mark.skipif(IS_SANITIZED, reason="a sanitizer's library must be the first that is loaded")


def cap(monkeypatch, target):
    monkeypatch.setenv("LD_PRELOAD", str(BINARY.parent / "libcap_vectors.so"))
    monkeypatch.setenv("MDSDF_VECTORS", target)


@pytest.mark.parametrize("target", ["AVX3", "AVX2", "baseline"])
def test_the_examples_match_their_baselines(mdsdf, monkeypatch, target):
    cap(monkeypatch, target)
    mdsdf("test", mdsdf.project / "tests/graphs/examples.yaml")


@pytest.mark.skipif(" avx2 " not in Path("/proc/cpuinfo").read_text(), reason="it compares with AVX2")
def test_the_cap_takes_effect(mdsdf, monkeypatch, rng):
    """The baseline has no fused multiply-add, so it rounds differently."""
    signal, results = rng.random(1000, np.float32), []
    for target in ("AVX2", "baseline"):
        cap(monkeypatch, target)
        results.append(mdsdf.star({"type": "FIR", "taps": [0.1, 0.7, 0.3]}, signal))
    assert np.allclose(*results) and not np.array_equal(*results)
