"""Tells formats apart by their first bytes, and opens them with Pillow."""

import importlib
import re
import struct
from typing import IO, NamedTuple

from PIL import Image, ImageFile

from vision.common.errors import SwineherdError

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
        "pillow_heif.as_plugin:HeifImageFile",
        (".heic", ".heif", ".hif"),
    ),
    Format("TIFF", rb"II[*+]\0|MM\0[*+]", "PIL.TiffImagePlugin:TiffImageFile", (".tif", ".tiff")),
    Format("BMP", rb"BM.{13}\0\0\0", "PIL.BmpImagePlugin:BmpImageFile", (".bmp",)),
    Format("GIF", rb"GIF8[79]a", "PIL.GifImagePlugin:GifImageFile", (".gif",)),
)
SUFFIXES = frozenset(suffix for kind in FORMATS for suffix in kind.suffixes)

RAW_SUFFIXES = frozenset({
    ".3fr", ".arw", ".cr2", ".cr3", ".crw", ".dng", ".gpr", ".iiq", ".nef", ".nrw", ".orf", ".pef",
    ".raf", ".raw", ".rw2", ".rwl", ".srw", ".x3f",
})  # fmt: skip
RAW = "camera raw files are not read; export this one as a JPEG"
UNREAD_FORMATS = (
    Format("JPEG XL", rb"\xff\x0a|\0\0\0\x0cJXL ", "", (".jxl",)),
    Format("JPEG 2000", rb"\xff\x4f\xff\x51|\0\0\0\x0cjP  ", "", (".jp2", ".j2k", ".jpx")),
    Format("JPEG XR", rb"II\xbc", "", (".jxr", ".wdp")),
    Format("Photoshop", rb"8BPS", "", (".psd",)),
)
"""Known only so that such a photo can be named, and is not taken for some other file."""
UNREAD_SUFFIXES = RAW_SUFFIXES.union(*(kind.suffixes for kind in UNREAD_FORMATS))
_DNG_VERSION, _SUB_IMAGES, _SUBFILE_TYPE, _REDUCED = 50706, 330, 254, 1


def identify(start: bytes, among: tuple[Format, ...] = FORMATS) -> Format | None:
    """The format of a file that starts with these bytes, whatever its name says."""
    return next((kind for kind in among if re.match(kind.signature, start, re.DOTALL)), None)


def open_image(stream: IO[bytes]) -> tuple[Format, ImageFile.ImageFile]:
    """Reads the header only. Raises PictureError."""
    start = stream.read(SIGNATURE_LENGTH)
    if not start:
        raise PictureError("the file is empty")
    kind = identify(start)
    if kind is None:
        if unread := identify(start, UNREAD_FORMATS):
            raise PictureError(f"{unread.name} pictures are not read; export this one as a JPEG")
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
    if _is_raw(image):
        raise PictureError(RAW)
    _admit(*image.size)
    return kind, image


def damaged(kind: Format, error: BaseException) -> PictureError:
    detail = " ".join(str(error).split())
    if re.search("truncated|end of file|not enough", detail, re.IGNORECASE):
        return PictureError(f"the {kind.name} file is cut off (truncated)")
    return PictureError(f"the {kind.name} file is cut off or damaged ({detail})")


def _is_raw(image: ImageFile.ImageFile) -> bool:
    """Most raw files are TIFFs whose first picture is only a thumbnail."""
    tags = getattr(image, "tag_v2", {})
    return _DNG_VERSION in tags or (_SUB_IMAGES in tags and tags.get(_SUBFILE_TYPE) == _REDUCED)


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
