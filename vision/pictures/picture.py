"""One picture, decoded no larger than its reader asks for."""

import io
import math
import os
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from datetime import datetime
from pathlib import Path
from typing import IO

import numpy as np
from PIL import Image, ImageFile

from vision.common.arrays import Pixels
from vision.pictures.exif import Exif, read_exif
from vision.pictures.formats import (
    DAMAGE,
    RAW,
    RAW_SUFFIXES,
    Format,
    PictureError,
    damaged,
    open_image,
)
from vision.pictures.jpeg import decode_jpeg
from vision.reading import Box

MAX_KEPT_PIXELS = 26_000_000
"""Larger pictures are read at a half, a quarter or an eighth of their size."""

BACKDROP = (255, 255, 255)
"""What shows through the clear parts of a cut-out."""

_LARGE = 6_000_000
_STRIP_PIXELS = 1_000_000
# Decoding briefly takes several times the memory of the result, however many threads there are.
_one_giant_at_a_time = threading.Semaphore(1)
_two_large_at_a_time = threading.Semaphore(2)


class Picture:
    """An upright picture. Make one with `open`, `from_bytes`, `from_image` or `from_pixels`.

    Opening reads the header only, so `pixels` too may raise PictureError.
    """

    source: Path | bytes | Pixels
    """`Picture(source)` is the same picture, without what has been decoded since."""
    size: tuple[int, int]
    """Width and height, upright and at full size."""
    format: str | None
    exif: Exif

    def __init__(self, source: Path | bytes | Pixels) -> None:
        self.source = source
        self._decoded: dict[int, Pixels] = {}
        if isinstance(source, np.ndarray):
            self._decoded[1] = source
            self.size = source.shape[1], source.shape[0]
            self.format, self.exif = None, Exif()
            return
        with self._image() as (kind, image):
            self.format, self.exif = kind.name, read_exif(image)
            self.size = (image.height, image.width) if self.exif.sideways else image.size

    @classmethod
    def open(cls, path: str | os.PathLike[str]) -> "Picture":
        """The format is told from the content, not the name. Raises PictureError."""
        return cls(Path(path))

    @classmethod
    def from_bytes(cls, data: bytes) -> "Picture":
        """From a picture file's content. Raises PictureError."""
        return cls(data)

    @classmethod
    def from_image(cls, image: Image.Image) -> "Picture":
        """From a PIL image in any mode, turned upright by its EXIF. Raises PictureError."""
        try:
            exif = read_exif(image)
            picture = cls.from_pixels(_upright(_to_rgb(image, 1), exif))
        except DAMAGE as error:
            raise PictureError(f"the image cannot be read: {error}") from error
        picture.exif = exif
        return picture

    @classmethod
    def from_pixels(cls, rgb: Pixels) -> "Picture":
        """From 8-bit RGB, which is not copied. Raises PictureError."""
        if rgb.dtype != np.uint8 or rgb.ndim != 3 or rgb.shape[2] != 3 or not rgb.size:
            raise PictureError(
                f"pixels must be height by width by 3 of uint8, not {rgb.shape} of {rgb.dtype}"
            )
        return cls(rgb)

    @property
    def taken(self) -> datetime | None:
        """By the camera's clock, if the file says."""
        return self.exif.taken

    def pixels(self, scale: float = 1.0) -> Pixels:
        """Upright RGB at no less than `scale` of full size, as far as MAX_KEPT_PIXELS allows.

        The result may be larger than asked: compare its shape with `size`. Do not write to it.
        """
        if self.format is None:
            return self._decoded[1]
        shrink = self._shrink(scale)
        good_enough = [known for known in self._decoded if known <= shrink]
        if good_enough:
            return self._decoded[max(good_enough)]
        self._decoded[shrink] = self._decode(shrink)
        return self._decoded[shrink]

    def fitted(self, side: int) -> Pixels:
        """A copy whose longer side is at most `side`."""
        scale = min(1.0, side / max(self.size))
        width, height = (max(1, round(length * scale)) for length in self.size)
        image = Image.fromarray(self.pixels(scale))
        return np.array(image.resize((width, height), Image.Resampling.BICUBIC, reducing_gap=2))

    def cut_out(self, box: Box, side: int) -> Pixels:
        """The part inside `box`, squeezed to `side` by `side`."""
        pixels = self.pixels(side / max(box.side, 1))
        height, width = pixels.shape[:2]
        left, top, right, bottom = map(round, box.scaled(width / self.size[0]))
        left, top = min(max(left, 0), width - 1), min(max(top, 0), height - 1)
        part = Image.fromarray(pixels[top : max(bottom, top + 1), left : max(right, left + 1)])
        return np.asarray(part.resize((side, side), Image.Resampling.BILINEAR, reducing_gap=3))

    def _shrink(self, scale: float) -> int:
        """JPEG alone can be decoded at a half, a quarter or an eighth, for less work."""
        shrink = 1
        while shrink < 8 and (
            math.prod(self.size) > MAX_KEPT_PIXELS * shrink**2
            or (self.format == "JPEG" and 2 * shrink * scale <= 1)
        ):
            shrink *= 2
        return shrink

    def _decode(self, shrink: int) -> Pixels:
        with self._turn_to_decode(shrink), self._image() as (_, stored):
            if self.format == "JPEG":
                return _upright(_to_rgb(decode_jpeg(stored, shrink), 1), self.exif)
            stored.load()
            image = _to_rgb(stored, shrink)
            if image is not stored:
                stored.close()
            return _upright(image, self.exif)

    def _turn_to_decode(self, shrink: int) -> AbstractContextManager[object]:
        pixels = math.prod(self.size)
        if pixels > MAX_KEPT_PIXELS:
            return _one_giant_at_a_time
        return _two_large_at_a_time if pixels > _LARGE * shrink**2 else nullcontext()

    @contextmanager
    def _image(self) -> Iterator[tuple[Format, ImageFile.ImageFile]]:
        try:
            with _stream(self.source) as stream:
                kind, image = open_image(stream)
                try:
                    yield kind, image
                except DAMAGE as error:
                    raise damaged(kind, error) from error
        except FileNotFoundError as error:
            raise PictureError("no such file or folder") from error
        except OSError as error:
            raise PictureError(f"the file cannot be opened: {error.strerror}") from error
        except MemoryError as error:
            raise PictureError("there is not enough memory to decode this picture") from error


def _stream(file: Path | bytes | Pixels) -> IO[bytes]:
    if not isinstance(file, Path):
        return io.BytesIO(bytes(file))
    if file.is_dir():
        next(file.iterdir(), None)  # If the folder is locked, that is the better message.
        raise PictureError("this is a folder, not a picture")
    if file.exists() and not file.is_file():  # Opening a pipe would wait for ever.
        raise PictureError("not a regular file")
    if file.suffix.lower() in RAW_SUFFIXES and file.exists():
        raise PictureError(RAW)
    return file.open("rb")


def _upright(image: Image.Image, exif: Exif) -> Pixels:
    return _as_array(image if exif.turn is None else image.transpose(exif.turn))


def _as_array(image: Image.Image) -> Pixels:
    """In strips: all at once, Pillow would make two more copies on the way."""
    width, height = image.size
    rows = max(1, _STRIP_PIXELS // width)
    if rows >= height:
        return np.asarray(image)
    pixels = np.empty((height, width, 3), np.uint8)
    for top in range(0, height, rows):
        pixels[top : top + rows] = np.asarray(image.crop((0, top, width, min(top + rows, height))))
    return pixels


def _to_rgb(image: Image.Image, shrink: int) -> Image.Image:
    if shrink > 1:
        return _reduced(image, shrink)
    if image.mode.startswith("I") or image.mode == "F":
        # Pillow would clip deep grey to white. Such files seldom use their whole range.
        grey = np.nan_to_num(np.asarray(image, np.float32)).clip(min=0)
        image = Image.fromarray((grey * (255 / max(grey.max(), 1e-6))).round().astype(np.uint8))
    if image.has_transparency_data:
        cut_out = image.convert("RGBA")
        image = Image.new("RGB", image.size, BACKDROP)
        image.paste(cut_out, mask=cut_out)
    return image if image.mode == "RGB" else image.convert("RGB")


def _reduced(image: Image.Image, shrink: int) -> Image.Image:
    """Without a second copy at full size."""
    if image.mode in ("RGB", "L", "CMYK"):
        return _to_rgb(image.reduce(shrink), 1)
    size = max(1, image.width // shrink), max(1, image.height // shrink)
    return _to_rgb(image.resize(size, Image.Resampling.NEAREST), 1)
