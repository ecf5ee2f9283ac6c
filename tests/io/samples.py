"""The bytes of files in each format."""
import io
import struct
import zlib

import numpy as np
import soundfile


def npy_bytes(array):
    np.save(buffer := io.BytesIO(), array)
    return buffer.getvalue()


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


def sound_bytes(kind):
    soundfile.write(buffer := io.BytesIO(), np.zeros(100), 8000, format=kind)
    return buffer.getvalue()
