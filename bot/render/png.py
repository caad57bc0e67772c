"""Write a paletted PNG from strips that are compressed apart, so that one that recurs is compressed once."""

import struct
from collections.abc import Sequence
from typing import NamedTuple, Self

from PIL import Image
from zlib_ng import zlib_ng as zlib

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_ZLIB_HEADER, _LAST_BLOCK = b"\x78\x01", b"\x03\x00"
_ADLER_MODULUS = 65521
_LEVEL = 2
"""The fastest that keeps every hand under 20 kB. The standard zlib takes twice as long for that size."""


class Strip(NamedTuple):
    """Whole rows of a picture, as deflate blocks that refer to nothing before them."""

    width: int
    height: int
    blocks: bytes
    adler: int

    @classmethod
    def of(cls, picture: Image.Image) -> Self:
        # Each row starts with its filter. Cropping from outside the picture adds that as a zero, for none.
        rows = picture.crop((-1, 0, picture.width, picture.height)).tobytes()
        packer = zlib.compressobj(_LEVEL, wbits=-zlib.MAX_WBITS)
        blocks = packer.compress(rows) + packer.flush(zlib.Z_SYNC_FLUSH)
        return cls(picture.width, picture.height, blocks, zlib.adler32(rows))


def stacked(strips: Sequence[Strip], palette: bytes) -> bytes:
    """The file for strips of one width, the first on top."""
    header = struct.pack(">IIBBBBB", strips[0].width, sum(strip.height for strip in strips), 8, 3, 0, 0, 0)
    pixels = b"".join([_ZLIB_HEADER, *(strip.blocks for strip in strips), _LAST_BLOCK, _checksum(strips)])
    chunks = ((b"IHDR", header), (b"PLTE", palette), (b"IDAT", pixels), (b"IEND", b""))
    return _SIGNATURE + b"".join(
        struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(data, zlib.crc32(kind)))
        for kind, data in chunks
    )


def _checksum(strips: Sequence[Strip]) -> bytes:
    """The Adler-32 of all the rows, from each strip's own: a sum of the bytes, and a sum of those sums."""
    low, high = 1, 0
    for strip in strips:
        high += (strip.adler >> 16) + (strip.width + 1) * strip.height * (low - 1)
        low += (strip.adler & 0xFFFF) - 1
    return struct.pack(">HH", high % _ADLER_MODULUS, low % _ADLER_MODULUS)
