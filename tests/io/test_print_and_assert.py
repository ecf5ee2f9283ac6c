"""The sinks that write no file."""
import numpy as np
import pytest

from copying import copy


class TestPrintAndAssert:
    def show(self, mdsdf, array, *args, **settings):
        np.save(mdsdf.folder / "x.npy", array)
        stars = {"x": {"type": "ReadArray", "path": "x.npy"}, "show": {"type": "Print", **settings}}
        return mdsdf("run", mdsdf.write({"stars": stars, "arcs": ["x -> show"]}), *args)

    def test_print_shows_a_matrix(self, mdsdf, strategy):
        done = self.show(mdsdf, np.array([[0.1, -20], [300, 4]], np.float32), "--strategy", strategy, label="m")
        assert done.stdout.startswith("m: float32 [2, 2]\n  0.1  -20\n  300    4\n")

    def test_print_says_what_it_leaves_out(self, mdsdf):
        done = self.show(mdsdf, np.arange(50) * (1 - 2j), "--json", limit=3)
        assert done.stderr == "show: complex128 [1, 50], of which the first [1, 3]\n  0+0j  1-2j  2-4j\n"
        assert done.stdout.startswith("{")

    @pytest.mark.parametrize("dtype", ["uint8", "float32"])
    def test_assert_names_the_first_zero(self, mdsdf, strategy, dtype):
        x, source = np.ones((3, 200, 150, 2), dtype), {"type": "ReadArray", "path": "x.npy"}
        np.save(mdsdf.folder / "x.npy", x)
        copy(mdsdf, source, {"type": "Assert"}, "--strategy", strategy)
        x[1, 120, 7, 1] = x[1, 120, 9, 0] = x[1, 199, 0, 0] = x[2, 0, 0, 0] = 0
        np.save(mdsdf.folder / "x.npy", x)
        assert "[120, 7, 1, 1]" in copy(mdsdf, source, {"type": "Assert"}, "--strategy", strategy, status=1)
