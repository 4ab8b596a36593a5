"""Decodes JPEG files, also those without an end marker, as some phones write them."""

import io
from itertools import chain

from PIL import Image, ImageFile
from PIL.JpegImagePlugin import JpegImageFile

_BLOCK = 1 << 22  # In Pillow's small blocks, libjpeg keeps falling back on its slow path.
_READ_AHEAD = bytes(16)
"""libjpeg reads a few bytes past the last that it needs, unless it meets the end marker."""
_END = b"\xff\xd9"
_FILLERS = bytes(range(200)), bytes(range(200, 0, -1))


def decode_jpeg(image: ImageFile.ImageFile, shrink: int) -> Image.Image:
    """At 1/`shrink` of its size: 1, 2, 4 or 8. Raises OSError if any pixel is missing."""
    stream = image.fp
    assert stream is not None
    image.draft("RGB", (max(1, image.width // shrink), max(1, image.height // shrink)))
    blocks = chain(iter(lambda: stream.read(_BLOCK), b""), [_READ_AHEAD])
    image.load_read = lambda _: next(blocks, b"")  # type: ignore[attr-defined]
    try:
        image.load()
    except OSError:
        stream.seek(0)
        if image.info.get("progressive") and (whole := _if_whole(stream.read())):
            return whole.reduce(shrink)
        raise
    return image


def _if_whole(content: bytes) -> Image.Image | None:
    """A progressive file needs its end marker. It is whole if what comes before that is unused."""
    one, other = (JpegImageFile(io.BytesIO(content + filler + _END)) for filler in _FILLERS)
    return one if one.tobytes() == other.tobytes() else None
