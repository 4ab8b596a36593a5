"""Tells formats apart by their first bytes, and opens them with Pillow."""

import importlib
import re
import struct
from typing import IO, NamedTuple

from PIL import Image, ImageFile

from vision.errors import SwineherdError

MAX_PIXELS = 250_000_000
SIGNATURE_LENGTH = 32

DAMAGE = (
    OSError,
    SyntaxError,
    ValueError,
    EOFError,
    RuntimeError,
    LookupError,
    TypeError,
    ArithmeticError,
    struct.error,
    Image.DecompressionBombError,
)
"""What Pillow's readers raise on a broken file."""


class PictureError(SwineherdError):
    """A file that cannot be read as a picture."""


class Format(NamedTuple):
    name: str
    signature: bytes
    reader: str
    suffixes: tuple[str, ...]


FORMATS = (
    Format(
        "JPEG",
        rb"\xff\xd8\xff",
        "PIL.JpegImagePlugin:JpegImageFile",
        (".jpg", ".jpeg", ".jpe", ".jfif", ".mpo"),
    ),
    Format("PNG", rb"\x89PNG\r\n\x1a\n", "PIL.PngImagePlugin:PngImageFile", (".png",)),
    Format("WebP", rb"RIFF....WEBP", "PIL.WebPImagePlugin:WebPImageFile", (".webp",)),
    Format(
        "AVIF",
        rb"....ftyp(avi[fs]|mif1.{4,16}avif)",
        "PIL.AvifImagePlugin:AvifImageFile",
        (".avif",),
    ),
    Format(
        "HEIC",
        rb"....ftyp(he[iv][cxms]|m[is]f1)",
        "pi_heif.as_plugin:HeifImageFile",
        (".heic", ".heif", ".hif"),
    ),
    Format("TIFF", rb"II[*+]\0|MM\0[*+]", "PIL.TiffImagePlugin:TiffImageFile", (".tif", ".tiff")),
    Format("BMP", rb"BM.{13}\0\0\0", "PIL.BmpImagePlugin:BmpImageFile", (".bmp",)),
    Format("GIF", rb"GIF8[79]a", "PIL.GifImagePlugin:GifImageFile", (".gif",)),
)
SUFFIXES = frozenset(suffix for kind in FORMATS for suffix in kind.suffixes)


def identify(start: bytes) -> Format | None:
    """The format of a file that starts with these bytes, whatever its name says."""
    return next((kind for kind in FORMATS if re.match(kind.signature, start, re.DOTALL)), None)


def open_image(stream: IO[bytes]) -> tuple[Format, ImageFile.ImageFile]:
    """Reads the header only. Raises PictureError."""
    start = stream.read(SIGNATURE_LENGTH)
    if not start:
        raise PictureError("the file is empty")
    kind = identify(start)
    if kind is None:
        raise PictureError("not a picture in a known format (JPEG, PNG, HEIC, WebP, TIFF, BMP)")
    stream.seek(0)
    # Not Image.open: ultralytics patches it, and it tries readers that nobody here needs.
    module, name = kind.reader.split(":")
    try:
        image: ImageFile.ImageFile = getattr(importlib.import_module(module), name)(stream)
    except ImportError as error:
        raise PictureError(f"reading {kind.name} needs {error.name}, which is missing") from error
    except DAMAGE as error:
        raise damaged(kind, error) from error
    _admit(*image.size)
    return kind, image


def damaged(kind: Format, error: BaseException) -> PictureError:
    detail = " ".join(str(error).split())
    if re.search("truncated|end of file|not enough", detail, re.IGNORECASE):
        return PictureError(f"the {kind.name} file is cut off (truncated)")
    return PictureError(f"the {kind.name} file is cut off or damaged ({detail})")


def _admit(width: int, height: int) -> None:
    pixels = width * height
    if pixels > MAX_PIXELS:
        raise PictureError(
            f"the picture is too large: {width} by {height} is {pixels / 1e6:.0f} megapixels, "
            f"over the limit of {MAX_PIXELS // 10**6}"
        )
    if Image.MAX_IMAGE_PIXELS is not None and pixels > Image.MAX_IMAGE_PIXELS:
        # Pillow's own guard is lower than a phone's largest photo, and has no per-file setting.
        Image.MAX_IMAGE_PIXELS = MAX_PIXELS
