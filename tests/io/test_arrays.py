"""ReadArray and WriteArray, against NumPy."""
import numpy as np
import pytest

from copying import copy, read, refusal, same, write
from samples import npy_bytes


class TestNpy:
    @pytest.mark.parametrize("stored, loaded", [
        ("?", "u1"), ("u1", "u1"), ("i1", "i1"), ("i2", "i2"), ("u2", "i4"), ("i4", "i4"), ("u4", "i4"), ("i8", "i4"),
        ("u8", "i4"), ("f2", "f4"), ("f4", "f4"), ("f8", "f8"), ("c8", "c8"), ("c16", "c16")])
    def test_every_type_in_both_orders(self, mdsdf, rng, stored, loaded):
        x = rng.integers(-60000 if stored[0] != "u" else 0, 60000, (9, 77, 3)) * (rng.random((9, 77, 3)) < 0.8)
        x = x / 7 + 1j * x[::-1] if stored[0] == "c" else x / 7 if stored[0] == "f" else x
        for array in (x.astype("<" + stored), np.asfortranarray(x.astype(">" + stored))):
            np.save(mdsdf.folder / "x.npy", array)
            same(read(mdsdf, "Array", "x.npy"), np.ascontiguousarray(array).astype(loaded))

    def test_every_float16(self, mdsdf):
        x = np.arange(1 << 16, dtype=np.uint16).view(np.float16)
        np.save(mdsdf.folder / "x.npy", x)
        same(read(mdsdf, "Array", "x.npy"), x.astype(np.float32))

    @pytest.mark.parametrize("shape, order", [((70001,), "C"), ((90, 400), "C"), ((90, 400), "F"), ((40, 300, 3), "C"),
                                              ((3, 30, 50, 5), "C"), ((3, 30, 50, 5), "F")])
    def test_large_files_in_any_boxes(self, mdsdf, rng, strategy, shape, order):
        x = rng.random(shape, np.float32)
        np.save(mdsdf.folder / "x.npy", np.asarray(x, order=order))
        same(read(mdsdf, "Array", "x.npy", "--strategy", strategy), x)

    def test_axes_reorder_both_ways(self, mdsdf, rng):
        x = rng.random((20, 30, 40))
        np.save(mdsdf.folder / "x.npy", x)
        copy(mdsdf, {"type": "ReadArray", "path": "x.npy", "axes": ["col", "frame", "row"]},
             {"type": "WriteArray", "path": "y.npy", "axes": ["frame", "row", "plane", "col"]})
        same(mdsdf.load("y.npy"), x.transpose(1, 2, 0)[:, :, None])
        assert "leaves out plane" in write(mdsdf, "Array", x, "z.npy", axes=["row", "col"], status=2)

    def test_later_versions_and_scalars(self, mdsdf):
        for version in ((2, 0), (3, 0)):
            with open(mdsdf.folder / "x.npy", "wb") as file:
                np.lib.format.write_array(file, np.array(2.5), version)
            same(read(mdsdf, "Array", "x.npy"), np.array([2.5]))

    @pytest.mark.parametrize("value, dtype", [(-2**31 - 1, "i8"), (2**31, "u4"), (2**64 - 1, "u8")])
    def test_a_value_beyond_int32_needs_a_wider_type(self, mdsdf, value, dtype):
        x = np.array([1, value], dtype)
        assert "does not fit int32" in refusal(mdsdf, "Array", "x.npy", npy_bytes(x))
        same(read(mdsdf, "Array", "x.npy", dtype="float64"), x.astype(float))

    def test_shape_must_match(self, mdsdf):
        assert "[2, 3]" in refusal(mdsdf, "Array", "x.npy", npy_bytes(np.ones((2, 3))), shape=[3, 2])
        assert read(mdsdf, "Array", "x.npy", shape=[2, 3]).shape == (2, 3)

    def test_bad_files(self, mdsdf):
        whole = npy_bytes(np.ones((4, 5)))
        huge = whole.replace(b"(4, 5), }" + b" " * 24, b"(9999999999999, 9999999999999), }")
        for content, cause in [(whole[:-1], "truncated"), (whole[:40], "truncated"), (b"", "truncated"),
                               (huge, "truncated"), (whole.replace(b"(4,", b"(x,"), "damaged"),
                               (npy_bytes(np.ones((0, 3))), "empty"), (npy_bytes(np.ones((1,) * 5)), "5 dimensions"),
                               (npy_bytes(np.array(["a"])), "<U1"), (npy_bytes(np.zeros(2, "i4,f4")), "records"),
                               (npy_bytes(np.array([None])), "|O"), (b"PK\3\4", "zip")]:
            assert cause in refusal(mdsdf, "Array", "x.npy", content)


class TestText:
    @pytest.mark.parametrize("text", [
        "1.5,-2,300\n.25,5,6", "\ufeff1.5,-2,3e2\r\n0.25,+5,6.\r\n", "1.5\t-2\t300\r0.25\t5\t6\r",
        "1,5;-2;300\n0,25;5;6\n", "1,5\t-2\t300\n0,25\t5\t6\n", '"1,5",-2,300\n"0,25",5,6\n',
        "# gains\n  1.5  -2 300 # first\n 0.25\t5 6\n", 'Run 4\n\n"a,b",c,d\n"1.5","-2","300"\n,,\n0.25, 5, 6\n\n',
        "rate,48000\nleft,mid,right\n1.5,-2,300,\n0.25,5,6,\n", ";a;b;c\n;1.5;\u22122;300\n;0.25;5;6\u00a0\n",
        "Run 4 5\n1.5 -2 300\n0.25 5 6\n", "sep=;\n1.5;-2;300\n0.25;5;6\n"])
    def test_as_people_save_it(self, mdsdf, text):
        (mdsdf.folder / "x.csv").write_bytes(text.encode())
        same(read(mdsdf, "Array", "x.csv"), np.array([[1.5, -2, 300], [0.25, 5, 6]]))

    @pytest.mark.parametrize("text", ["h,m\n1,05\n2,30\n", "Run 4\n1,5\n2,30\n", "50Hz,60Hz\n1,5\n2,30\n",
                                      "n,t\n-,s\n1,5\n2,30\n"])
    def test_pairs_of_whole_numbers(self, mdsdf, text):
        same(read(mdsdf, "Array", mdsdf.write(text, "x.csv")), np.array([[1.0, 5], [2, 30]]))

    def test_one_column_is_one_row(self, mdsdf):
        mdsdf.write("volts\nnan\n-inf\n1e-999\n", "x.txt")
        same(read(mdsdf, "Array", "x.txt"), np.array([np.nan, -np.inf, 0]))

    @pytest.mark.parametrize("text, cause", [
        ("1,2\n3,oops\n", "line 2: 'oops'"), ("1,2,3\n4,5\n", "line 2: the row has 2"), ("1,2,3\n4,,6\n", "field 2"),
        ("1,,3\n4,5,6\n", "line 1: field 2"), ("1,2x\n3,4\n", "line 1: '2x'"), ("x,2\n3,4\n", "line 1: 'x'"),
        ("1\n#N/A\n3\n", "'#N/A'"), ("1,234\t2\n5\t6\n", "thousands"), ("1.234;2,5\n", "decimal point"),
        ("a,1\nb,2\n", "'b' is not a number"), ("# only\n", "no numbers"), ('1,2\n3,"4', "line 2"),
        ("v\nn/a\n5\n", "line 2: 'n/a'"), ("v\n#N/A\n5\n", "line 2"), ("a,b\nNA,NA\n5,1\n", "line 2"),
        ("v\n12%\n5\n", "'12%'"), ("Wert\n0,5\n-3,05\n", "decimal comma"), ("1,5\n-0,5\n", "decimal comma"),
        ("1.250;2\n3;4\n", "the point in '1.250'"), ("1\n1e999\n", "1e999"), ("1\0,\0002\0", "UTF-8"),
        ('v\n1\n""\n3\n', "line 3: the field is empty"), ("1O\n2\n", "line 1: '1O'"), ("2x 1\n3 4\n", "line 1: '2x'"),
        ("1.0D+00 2.0D+00\n3 4\n", "line 1: '1.0D+00'"), ("1,2,x\n3,4\n", "line 1: 'x'")])
    def test_what_is_doubtful_is_an_error(self, mdsdf, text, cause):
        assert cause in refusal(mdsdf, "Array", "x.csv", text.encode())

    @pytest.mark.parametrize("name, separator, shape", [("y.csv", ",", (300, 200)), ("y.TSV", "\t", (3, 4)),
                                                        ("y.txt", " ", (40000,))])
    def test_written_text_keeps_every_bit(self, mdsdf, rng, name, separator, shape):
        x = rng.normal(size=shape) * 10.0 ** rng.integers(-30, 30, shape)
        write(mdsdf, "Array", x, name)
        same(np.loadtxt(mdsdf.folder / name, delimiter=separator), x)

    def test_a_written_negative_zero_reads_back(self, mdsdf):
        x = np.array([[-0.0, 5], [1, 2]])
        write(mdsdf, "Array", x, "x.csv")
        assert read(mdsdf, "Array", "x.csv").tobytes() == x.tobytes()

    def test_what_text_cannot_hold(self, mdsdf):
        assert "complex" in write(mdsdf, "Array", np.ones(2, complex), "y.csv", status=2)
        assert "two axes" in write(mdsdf, "Array", np.ones((2, 2, 2)), "y.csv", status=2)
        assert ".npy" in write(mdsdf, "Array", np.ones(2), "y.png", status=2)
