"""Headers that claim far more than their files hold."""
import resource
import struct

import numpy as np
import pytest
from PIL import Image

from conftest import IS_SANITIZED
from samples import encoded, npy_bytes, png_bytes, sound_bytes, tiff_bytes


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
    cap = None if IS_SANITIZED else (resource.RLIMIT_AS, 512 << 20)
    assert cause in mdsdf("check", graph, status=2, limit=cap).stderr
