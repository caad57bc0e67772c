import io
import random
import zlib

import pytest
from PIL import Image

from bot.render.png import Strip, stacked


@pytest.mark.parametrize("heights", [[1], [300], [7, 300, 1, 90]])
def test_strips_make_one_sound_png(heights):
    rng, width = random.Random(1), 301
    palette = rng.randbytes(3 * 256)
    parts = [Image.frombytes("P", (width, height), rng.randbytes(width * height)) for height in heights]
    file = stacked([Strip.of(part) for part in parts], palette)

    Image.open(io.BytesIO(file)).verify()
    picture = Image.open(io.BytesIO(file))
    assert picture.tobytes() == b"".join(part.tobytes() for part in parts)
    assert bytes(picture.getpalette()) == palette
    # Pillow stops at the last row. A stricter reader also checks the stream's end and its checksum.
    assert len(zlib.decompress(file[file.index(b"IDAT") + 4 : -16])) == (width + 1) * sum(heights)
