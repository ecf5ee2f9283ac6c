"""The stars that read and write files, against NumPy, Pillow, OpenCV and soundfile."""
import io
import resource
import struct
import zlib

import cv2
import numpy as np
import pytest
import soundfile
from PIL import Image, ImageOps


def copy(mdsdf, source, sink=None, *args, status=0, **top):
    """Runs one source into one sink, and returns y.npy, or else the messages."""
    graph = {"stars": {"x": source, "y": sink or {"type": "WriteArray", "path": "y.npy"}}, "arcs": ["x -> y"], **top}
    done = mdsdf("run", mdsdf.write(graph), *args, status=status)
    return done.stderr if status or sink else mdsdf.load("y.npy")


def read(mdsdf, kind, path, *args, status=0, **settings):
    return copy(mdsdf, {"type": f"Read{kind}", "path": path, **settings}, None, *args, status=status)


def write(mdsdf, kind, array, path, *args, status=0, **settings):
    np.save(mdsdf.folder / "x.npy", array)
    source = {"type": "ReadArray", "path": "x.npy"}
    top = {"time": "col"} if kind == "Audio" else {}
    return copy(mdsdf, source, {"type": f"Write{kind}", "path": path, **settings}, *args, status=status, **top)


def refusal(mdsdf, kind, name, content, **settings):
    (mdsdf.folder / name).write_bytes(content)
    message = read(mdsdf, kind, name, status=2, **settings)
    assert f"'{name}'" in message and not (mdsdf.folder / "y.npy").exists()
    return message


def same(found, wanted):
    assert found.shape == wanted.shape and found.dtype == wanted.dtype
    np.testing.assert_array_equal(found, wanted)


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


def npy_bytes(array):
    np.save(buffer := io.BytesIO(), array)
    return buffer.getvalue()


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
        ("1.250;2\n3;4\n", "the point in '1.250'"), ("1\n1e999\n", "1e999"), ("1\0,\0002\0", "UTF-8")])
    def test_what_is_doubtful_is_an_error(self, mdsdf, text, cause):
        assert cause in refusal(mdsdf, "Array", "x.csv", text.encode())

    @pytest.mark.parametrize("name, separator, shape", [("y.csv", ",", (300, 200)), ("y.TSV", "\t", (3, 4)),
                                                        ("y.txt", " ", (40000,))])
    def test_written_text_keeps_every_bit(self, mdsdf, rng, name, separator, shape):
        x = rng.normal(size=shape) * 10.0 ** rng.integers(-30, 30, shape)
        write(mdsdf, "Array", x, name)
        same(np.loadtxt(mdsdf.folder / name, delimiter=separator), x)

    def test_what_text_cannot_hold(self, mdsdf):
        assert "complex" in write(mdsdf, "Array", np.ones(2, complex), "y.csv", status=2)
        assert "two axes" in write(mdsdf, "Array", np.ones((2, 2, 2)), "y.csv", status=2)
        assert ".npy" in write(mdsdf, "Array", np.ones(2), "y.png", status=2)


def png_bytes(rows, cols, depth, colour, scanlines, interlaced=False, **chunks):
    def chunk(name, data):
        return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))
    return b"".join([b"\x89PNG\r\n\x1a\n",
                     chunk(b"IHDR", struct.pack(">IIBBxxB", cols, rows, depth, colour, interlaced)),
                     *(chunk(name.encode(), data) for name, data in chunks.items()),
                     chunk(b"IDAT", zlib.compress(scanlines)), chunk(b"IEND", b"")])


def packed_png(samples, depth, colour, interlaced=False, **chunks):
    """Follows the PNG specification, since no library writes every depth and Adam7."""
    adam7 = [(0, 8, 0, 8), (0, 8, 4, 8), (4, 8, 0, 4), (0, 4, 2, 4), (2, 4, 0, 2), (0, 2, 1, 2), (1, 2, 0, 1)]
    scanlines = b""
    for top, down, left, across in adam7 if interlaced else [(0, 1, 0, 1)]:
        for row in samples[top::down, left::across]:
            scanlines += b"\0" + np.packbits(row.reshape(-1, 1) >> np.arange(depth)[::-1] & 1).tobytes()
    return png_bytes(*samples.shape[:2], depth, colour, scanlines, interlaced, **chunks)


def tiff_bytes(pieces, **tags):
    """A big-endian TIFF of several strips, or of tiles if their size is among the tags."""
    offsets = np.cumsum([8, *map(len, pieces)])
    where = ("t324", "t325") if "t322" in tags else ("t273", "t279")
    tags = {**tags, where[0]: offsets[:-1], where[1]: np.diff(offsets)}
    entries, lists = b"", b""
    for tag, values in sorted(tags.items()):
        data = np.atleast_1d(values).astype(">u4").tobytes()
        place = struct.pack(">I", offsets[-1] + len(lists))
        entries += struct.pack(">HHI", int(tag[1:]), 4, len(data) // 4) + (data if len(data) == 4 else place)
        lists += data
    head = b"MM\0*" + struct.pack(">I", offsets[-1] + len(lists))
    return head + b"".join(pieces) + lists + struct.pack(">H", len(tags)) + entries + bytes(4)


def encoded(picture, kind, **options):
    picture.save(buffer := io.BytesIO(), kind, **options)
    return buffer.getvalue()


@pytest.fixture
def rgb(rng):
    return cv2.blur(rng.integers(0, 256, (37, 83, 3), np.uint8), (3, 3))


def decode(mdsdf, content, *args, **settings):
    (mdsdf.folder / "x.img").write_bytes(content)
    return read(mdsdf, "Image", "x.img", *args, **settings)


def unit(samples, white=255):
    return np.asarray(samples).astype(np.float32) / np.float32(white)


class TestReadImage:
    @pytest.mark.parametrize("colour, depth", [(0, 1), (0, 2), (0, 4), (0, 8), (0, 16), (4, 8), (4, 16), (2, 8),
                                               (2, 16), (6, 8), (6, 16)])
    def test_png_of_every_depth(self, mdsdf, rng, colour, depth):
        white, channels = 2**depth - 1, {0: 1, 4: 2, 2: 3, 6: 4}[colour]
        samples = rng.integers(0, white + 1, (11, 21, channels))
        colours = samples[..., [0, 1, 2] if channels > 2 else [0, 0, 0]]
        alpha = samples[..., -1] if colour & 4 else np.full((11, 21), white)
        same(decode(mdsdf, packed_png(samples, depth, colour)), unit(colours if colour & 2 else colours[..., 0], white))
        same(decode(mdsdf, packed_png(samples, depth, colour, True), color="rgba"),
             unit(np.dstack([colours, alpha]), white))

    def test_png_palette_and_transparent_colour(self, mdsdf, rng):
        indices, palette = rng.integers(0, 4, (9, 13)), rng.integers(0, 256, (4, 4), np.uint8)
        content = packed_png(indices, 2, 3, PLTE=palette[:, :3].tobytes(), tRNS=palette[:, 3].tobytes())
        same(decode(mdsdf, content, color="rgba", dtype="uint8"), palette[indices])
        same(decode(mdsdf, packed_png(indices, 2, 0, tRNS=b"\0\2"), color="rgba")[..., 3], unit(indices != 2, 1))

    def test_conversions(self, mdsdf, rgb, strategy):
        content, gray = encoded(Image.fromarray(rgb), "PNG"), rgb @ [0.299, 0.587, 0.114]
        how = ("--strategy", strategy)
        np.testing.assert_allclose(decode(mdsdf, content, *how, color="gray"), gray / 255, atol=2e-7)
        assert np.abs(decode(mdsdf, content, *how, color="gray", dtype="uint8") - gray).max() <= 0.5001
        same(decode(mdsdf, content, *how, dtype="float64"), rgb / 255)
        same(decode(mdsdf, content, *how, dtype="fixed2.4"), np.floor(rgb / 255 * 16 + 0.5) / 16)

    def test_deep_samples_never_wrap(self, mdsdf):
        content = packed_png(np.array([[1, 65535]]), 16, 0)
        assert "does not fit uint8" in refusal(mdsdf, "Image", "x.png", content, dtype="uint8")
        same(decode(mdsdf, content, dtype="int32"), np.array([[1, 65535]], np.int32))

    @pytest.mark.parametrize("mode, options", [("L", {}), ("RGB", {}), ("RGB", {"progressive": True}), ("CMYK", {})])
    def test_jpeg(self, mdsdf, rgb, mode, options):
        picture = Image.fromarray(np.dstack([rgb, rgb[::-1, :, 0]]), "CMYK").convert(mode)
        content = encoded(picture, "JPEG", **options)
        wanted = Image.open(io.BytesIO(content)).convert("L" if mode == "L" else "RGB")
        np.testing.assert_allclose(decode(mdsdf, content), unit(wanted), atol=1.01 / 255)

    @pytest.mark.parametrize("orientation", range(2, 9))
    def test_orientation(self, mdsdf, rgb, orientation):
        exif = Image.Exif()
        exif[0x112] = orientation
        for kind in ("JPEG", "PNG"):
            content = encoded(Image.fromarray(rgb), kind, exif=exif)
            upright = unit(ImageOps.exif_transpose(Image.open(io.BytesIO(content))))
            same(decode(mdsdf, content), upright)
        same(decode(mdsdf, encoded(Image.fromarray(rgb), "TIFF", tiffinfo={0x112: orientation})), upright)

    @pytest.mark.parametrize("mode, compression", [("RGB", "tiff_lzw"), ("RGBA", "tiff_adobe_deflate"), ("P", "raw"),
                                                   ("1", "group4"), ("L", "packbits"), ("CMYK", "raw")])
    def test_tiff(self, mdsdf, rgb, mode, compression):
        picture = Image.fromarray(rgb).convert(mode)
        same(decode(mdsdf, encoded(picture, "TIFF", compression=compression)),
             unit(picture.convert("L" if mode in "1L" else "RGB")))

    def test_tiff_tiles_planes_and_inversion(self, mdsdf, rng):
        x = rng.integers(0, 65536, (32, 48, 3)).astype(">u2")
        tiles = [x[r:r + 16, c:c + 16, p].tobytes() for p in range(3) for r in (0, 16) for c in (0, 16, 32)]
        content = tiff_bytes(tiles, t256=40, t257=20, t258=16, t262=2, t277=3, t284=2, t322=16, t323=16)
        same(decode(mdsdf, content), unit(x[:20, :40], 65535))
        content = tiff_bytes([x[:20, :, 0].tobytes(), x[20:, :, 0].tobytes()], t256=48, t257=32, t258=16, t262=0,
                             t278=20)
        same(decode(mdsdf, content), unit(65535 - x[..., 0], 65535))

    def test_tiff_colours_multiplied_by_alpha(self, mdsdf):
        strips = [bytes([17, 34, 51, 51]), bytes(4)]
        content = tiff_bytes(strips, t256=1, t257=2, t258=8, t262=2, t277=4, t278=1, t338=1)
        same(decode(mdsdf, content, color="rgba", dtype="uint8"), np.array([[[85, 170, 255, 51]], [[0] * 4]], np.uint8))

    @pytest.mark.parametrize("bits, photometric, samples", [(12, 1, 1), (16, 5, 4)])
    def test_tiff_of_an_unsupported_kind(self, mdsdf, bits, photometric, samples):
        content = tiff_bytes([bytes(8)] * 2, t256=1, t257=2, t258=bits, t262=photometric, t277=samples, t278=1)
        assert f"{bits}-bit samples" in refusal(mdsdf, "Image", "x.tif", content)

    def test_tiff_pages_are_frames_and_reals_are_unscaled(self, mdsdf, rng):
        x = rng.normal(size=(3, 5, 7)).astype(np.float32) * 100
        first, *rest = map(Image.fromarray, x)
        same(decode(mdsdf, encoded(first, "TIFF", save_all=True, append_images=rest)), x[..., None])

    @pytest.mark.parametrize("content, wanted", [
        (b"P1\n# c\n3 2\n101 0\n10", [[0, 1, 0], [1, 0, 1]]), (b"P4 3 2\n\xa0\x40", [[0, 1, 0], [1, 0, 1]]),
        (b"P2 2 1 # c\n1000\n250 1000", [[0.25, 1]]), (b"P5\n2 1\n1000\n\0\xfa\x03\xe8", [[0.25, 1]]),
        (b"P3 1 1 4 0 1 2", [[[0, 0.25, 0.5]]]), (b"P6 1 1 40\n\n\x14\x28", [[[0.25, 0.5, 1]]])])
    def test_pnm(self, mdsdf, content, wanted):
        same(decode(mdsdf, content), np.array(wanted, np.float32))

    @pytest.mark.parametrize("kind", ["PNG", "JPEG", "TIFF", "PPM"])
    def test_truncation(self, mdsdf, rgb, kind):
        content = encoded(Image.fromarray(rgb), kind)
        for length in (9, len(content) // 2, len(content) - 3):
            assert "truncated" in refusal(mdsdf, "Image", "cut.img", content[:length])

    def test_damage(self, mdsdf, rgb):
        png, jpeg = (encoded(Image.fromarray(rgb), kind) for kind in ("PNG", "JPEG"))
        for content, cause in [(png[:200] + b"xx" + png[202:], "damaged"), (jpeg[:900] + b"\xff\xd9", "premature"),
                               (b"P5 2 1 100 \x10\xff", "greater"), (b"GIF89a", "not a PNG"), (b"", "empty")]:
            assert cause in refusal(mdsdf, "Image", "x.png", content)

    def test_globs(self, mdsdf, strategy):
        folder = mdsdf.folder / "take [2]"
        folder.mkdir()
        for level, name in enumerate(["f2", "F3", "f009", "f10", "g[1]"]):
            Image.new("L", (4, 3), level).save(folder / f"{name}.png")
        frames = read(mdsdf, "Image", "take [2]/*.png", "--strategy", strategy, dtype="uint8")
        assert frames.shape == (5, 3, 4, 1) and list(frames[:, 0, 0, 0]) == [0, 1, 2, 3, 4]
        assert read(mdsdf, "Image", "take [2]/g[1].png", dtype="uint8")[0, 0] == 4
        assert "no file matches" in read(mdsdf, "Image", "*.jpg", status=2)
        Image.new("L", (3, 4)).save(folder / "h.png")
        assert "h.png" in read(mdsdf, "Image", "take [2]/*.png", status=2)

    def test_a_picture_repeats_and_a_glob_ends(self, mdsdf):
        Image.new("L", (2, 2), 255).save(mdsdf.folder / "a.png")
        assert list(read(mdsdf, "Image", "a.png", "--iterations", 3)[:, 0, 0, 0]) == [1, 1, 1]
        assert list(read(mdsdf, "Image", "*.png", "--iterations", 3)[:, 0, 0, 0]) == [1, 0, 0]


class TestWriteImage:
    @pytest.mark.parametrize("name, planes", [("y.png", 1), ("y.png", 3), ("y.PNG", 4), ("y.tif", 1), ("y.tiff", 3),
                                              ("y.pgm", 1), ("y.ppm", 3)])
    @pytest.mark.parametrize("depth", [8, 16])
    def test_rounds_and_clips(self, mdsdf, rng, name, planes, depth):
        x = rng.uniform(-2, 4, (19, 45, planes))
        x[0, :3, 0] = np.nan, np.inf, 1
        write(mdsdf, "Image", x, name, range=[-1, 3], depth=depth)
        found = np.atleast_3d(cv2.imread(str(mdsdf.folder / name), cv2.IMREAD_UNCHANGED))
        wanted = np.floor(np.clip(np.nan_to_num((x + 1) / 4), 0, 1) * (2**depth - 1) + 0.5)
        same(found[..., [2, 1, 0, 3][:planes] if planes > 1 else [0]], wanted.astype(f"uint{depth}"))

    @pytest.mark.parametrize("name", ["y.png", "y.tif"])
    def test_gray_with_alpha(self, mdsdf, rgb, name):
        write(mdsdf, "Image", rgb[..., :2], name, range=[0, 255])
        picture = Image.open(mdsdf.folder / name)
        assert picture.mode == "LA" and np.array_equal(picture, rgb[..., :2])

    def test_jpeg(self, mdsdf, rgb):
        write(mdsdf, "Image", unit(rgb), "y.jpg", quality=92)
        wanted = Image.open(io.BytesIO(encoded(Image.fromarray(rgb), "JPEG", quality=92, subsampling=0)))
        same(np.asarray(Image.open(mdsdf.folder / "y.jpg")), np.asarray(wanted))

    def test_numbered_frames_with_their_own_ranges(self, mdsdf, rng, strategy):
        x = rng.normal(size=(3, 9, 21, 1)).astype(np.float32)
        x[1, 0, 0], x[2] = np.inf, 7
        write(mdsdf, "Image", x, "a%%s%n/f%03d.png", "--strategy", strategy, range="auto")
        for index, frame in enumerate(x[..., 0]):
            finite = frame[np.isfinite(frame)]
            wanted = np.clip((frame - finite.min()) / (np.ptp(finite) or 1), 0, 1) * 255
            assert np.abs(Image.open(mdsdf.folder / f"a%s%n/f{index:03}.png") - wanted).max() < 0.501

    @pytest.mark.parametrize("name, tolerance", [("viridis", 0), ("magma", 0), ("inferno", 0), ("plasma", 0),
                                                 ("turbo", 0), ("jet", 3)])
    def test_colour_maps(self, mdsdf, name, tolerance):
        levels = np.arange(256, dtype=np.uint8).reshape(2, 128)
        write(mdsdf, "Image", levels, "y.png", range=[0, 255], colormap=name)
        wanted = cv2.applyColorMap(levels, getattr(cv2, f"COLORMAP_{name.upper()}"))
        assert cv2.absdiff(cv2.imread(str(mdsdf.folder / "y.png")), wanted).max() <= tolerance

    @pytest.mark.parametrize("shape, name, settings, cause", [
        ((2, 2, 2, 1), "y.png", {}, "%04d"), ((2, 2, 5), "y.png", {}, "4 planes"), ((2, 2, 4), "y.jpg", {}, "alpha"),
        ((2, 2), "y.bmp", {}, ".png"), ((2, 2), "y.jpg", {"depth": 16}, "JPEG"), ((70000,), "y.jpg", {}, "limits"),
        ((2, 2), "y.png", {"range": [1, 1]}, "different"), ((2, 2, 3), "y.png", {"colormap": "hot"}, "one plane")])
    def test_refusals(self, mdsdf, shape, name, settings, cause):
        assert cause in write(mdsdf, "Image", np.ones(shape), name, status=2, **settings)


def sound_bytes(kind):
    soundfile.write(buffer := io.BytesIO(), np.zeros(100), 8000, format=kind)
    return buffer.getvalue()


class TestAudio:
    @pytest.mark.parametrize("kind, subtype, channels", [
        ("WAV", "PCM_U8", 1), ("WAV", "PCM_16", 2), ("WAVEX", "PCM_24", 6), ("WAV", "PCM_32", 1), ("WAV", "FLOAT", 2),
        ("WAV", "DOUBLE", 3), ("RF64", "PCM_16", 1), ("AIFF", "PCM_16", 2), ("FLAC", "PCM_16", 2),
        ("FLAC", "PCM_24", 1)])
    def test_reads_whole_files_only(self, mdsdf, rng, kind, subtype, channels):
        path = mdsdf.folder / "x.snd"
        soundfile.write(path, rng.uniform(-1, 1, (40000, channels)), 8000, subtype, format=kind)
        assert "truncated" in refusal(mdsdf, "Audio", "cut.snd", path.read_bytes()[:-100])
        wanted = soundfile.read(path, dtype="float64" if subtype == "DOUBLE" else "float32")[0].T
        same(read(mdsdf, "Audio", "x.snd"), wanted)

    @pytest.mark.parametrize("kind", ["OGG", "W64"])
    def test_other_formats_are_named(self, mdsdf, kind):
        assert kind in refusal(mdsdf, "Audio", "x.snd", sound_bytes(kind))

    def test_a_wav_from_a_pipe_has_no_length(self, mdsdf):
        soundfile.write(path := mdsdf.folder / "x.wav", [0.5, -0.25], 8000, "PCM_16")
        content = path.read_bytes()
        path.write_bytes(content[:4] + b"\xff" * 4 + content[8:40] + b"\xff" * 4 + content[44:])
        assert list(read(mdsdf, "Audio", "x.wav")) == [0.5, -0.25]

    @pytest.mark.parametrize("name, depth", [("y.wav", 16), ("y.wav", 24), ("y.wav", 32), ("y.flac", 16)])
    def test_a_copy_keeps_every_sample(self, mdsdf, rng, strategy, name, depth):
        x = rng.integers(-2**15, 2**15, (20000, 2), np.int16)
        x[0] = -2**15, 2**15 - 1
        soundfile.write(mdsdf.folder / "x.flac", x, 22050)
        copy(mdsdf, {"type": "ReadAudio", "path": "x.flac"}, {"type": "WriteAudio", "path": name, "depth": depth},
             "--strategy", strategy)
        found, rate = soundfile.read(mdsdf.folder / name)
        assert rate == 22050 and soundfile.info(mdsdf.folder / name).subtype == f"PCM_{depth}"
        same(found, x / 2**15)

    def test_loud_sound_is_never_clipped_unasked(self, mdsdf):
        x = np.array([[0, 1, -1], [0.5, 0.25, -3]])
        write(mdsdf, "Audio", x, "y.wav", rate=100)
        same(soundfile.read(mdsdf.folder / "y.wav")[0].T, x)
        assert b"PEAK" not in (mdsdf.folder / "y.wav").read_bytes()  # which would hold the time of day
        assert "[1, 2] is -3" in write(mdsdf, "Audio", x, "y.flac", rate=100, status=1)
        write(mdsdf, "Audio", x, "y.flac", rate=100, clip=True)
        same(soundfile.read(mdsdf.folder / "y.flac")[0].T, np.clip(x, -1, 1 - 2**-23))

    def test_the_rate_follows_rate_changes(self, mdsdf):
        soundfile.write(mdsdf.folder / "x.wav", np.zeros(441), 44100)
        mdsdf("run", mdsdf.write({"arcs": ["x -> r -> y"], "stars": {
            "x": {"type": "ReadAudio", "path": "x.wav"}, "r": {"type": "Resample", "in": 147, "out": 160},
            "y": {"type": "WriteAudio", "path": "y.wav"}}}))
        info = soundfile.info(mdsdf.folder / "y.wav")
        assert (info.samplerate, info.frames) == (48000, 480)

    def test_refusals(self, mdsdf):
        assert "`rate`" in write(mdsdf, "Audio", np.ones(3), "y.wav", status=2)
        assert "channels" in write(mdsdf, "Audio", np.ones((9, 2)), "y.flac", rate=100, status=2)
        assert ".flac" in write(mdsdf, "Audio", np.ones(3), "y.mp3", rate=100, status=2)
        assert "recognised" in refusal(mdsdf, "Audio", "x.wav", b"no sound at all")


def huge_claims():
    jpeg = encoded(Image.new("L", (83, 37)), "JPEG").replace(struct.pack(">HH", 37, 83), b"\x7f\0\x7f\0", 1)
    flac, wav = sound_bytes("FLAC"), sound_bytes("WAV")
    tiffs = [tiff_bytes([b"ab", b"cd"], t256=30000, t257=30000, t258=8, t259=compression, t262=1, t278=15000)
             for compression in (1, 5, 7, 50000)]
    return [("Image", png_bytes(900000, 900000, 8, 2, b"\0"), "limits"),
            ("Image", b"P5 9 " + b"9" * 20 + b" 9 ", "limits"),
            *(("Image", content, "cannot hold") for content in [
                png_bytes(30000, 30000, 16, 6, b"\0"), b"P5 30000 30000 255 ", *tiffs, jpeg,
                jpeg.replace(b"\xff\xc0", b"\xff\xc9", 1)]),
            ("Array", npy_bytes(np.ones(1)).replace(b"(1,), }" + b" " * 8, b"(200000000,), }"), "needs 1.5 GiB"),
            ("Audio", flac[:21] + b"\xff\xff" + flac[23:], "truncated"),
            ("Audio", wav[:40] + b"\0\0\0\x70" + wav[44:], "truncated")]


@pytest.mark.parametrize("kind, content, cause", huge_claims(), ids=lambda x: x if isinstance(x, str) else "")
def test_a_huge_claim_is_refused_from_the_header(mdsdf, kind, content, cause):
    """`check` reads no data, and the cap leaves no room for what is claimed."""
    (mdsdf.folder / "x.bin").write_bytes(content)
    graph = mdsdf.write({"stars": {"x": {"type": f"Read{kind}", "path": "x.bin"}}})
    assert cause in mdsdf("check", graph, status=2, limit=(resource.RLIMIT_AS, 512 << 20)).stderr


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
