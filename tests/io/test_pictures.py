"""ReadImage and WriteImage, against Pillow and OpenCV."""
import io

import cv2
import numpy as np
import pytest
from PIL import Image, ImageOps

from copying import read, refusal, same, write
from samples import encoded, packed_png, tiff_bytes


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

    @pytest.mark.parametrize("shape, levels", [((700, 900, 3), 256), ((700, 900, 3), 2), ((2, 200_000), 256),
                                               ((100_000, 1), 256), ((900, 900), 1)])
    def test_a_png_of_many_chunks(self, mdsdf, rng, shape, levels):
        x = rng.integers(0, levels, shape, np.uint8)
        write(mdsdf, "Image", x, "y.png", range=[0, 255])
        Image.open(mdsdf.folder / "y.png").verify()
        same(np.asarray(Image.open(mdsdf.folder / "y.png")), x)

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
