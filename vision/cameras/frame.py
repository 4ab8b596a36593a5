"""One picture of a video, with its time."""

from abc import ABC, abstractmethod
from typing import cast

import cv2

from vision.common.arrays import Pixels

Size = tuple[int, int]
"""Width and height."""

SHORTEST_GAP = 0.5
"""Seconds unseen in which a whole throw could hide."""


class Raster(ABC):
    """A picture as its source delivered it, converted only when somebody asks."""

    size: Size
    nbytes: int

    @abstractmethod
    def bgr(self) -> Pixels: ...

    def thumbnail(self, size: Size) -> Pixels:
        return shrink(self.bgr(), size)

    def grey(self, size: Size) -> Pixels:
        return cast(Pixels, cv2.cvtColor(self.thumbnail(size), cv2.COLOR_BGR2GRAY))


class ArrayRaster(Raster):
    def __init__(self, pixels: Pixels) -> None:
        self._pixels = pixels
        self.size = pixels.shape[1], pixels.shape[0]
        self.nbytes = pixels.nbytes

    def bgr(self) -> Pixels:
        return self._pixels


class Frame:
    """`Frame(time, bgr)` takes an array in OpenCV's colour order. Do not change its pixels.

    `time` is in seconds on the source's own clock. `gap` is how many seconds went unseen just
    before this frame: 0, or at least `SHORTEST_GAP`. A `recorded` frame is a file's, which may have
    been edited. A `late` one follows frames that were dropped because their reader fell behind.
    """

    __slots__ = ("gap", "late", "raster", "recorded", "time")

    def __init__(
        self,
        time: float,
        bgr: Pixels | Raster,
        gap: float = 0.0,
        *,
        recorded: bool = False,
        late: bool = False,
    ) -> None:
        self.time, self.gap, self.recorded, self.late = time, gap, recorded, late
        self.raster = bgr if isinstance(bgr, Raster) else ArrayRaster(bgr)

    def __repr__(self) -> str:
        return f"Frame(time={self.time}, gap={self.gap})"

    @property
    def size(self) -> Size:
        return self.raster.size

    @property
    def bgr(self) -> Pixels:
        """Converted on first use, which costs far more than a thumbnail."""
        return self.raster.bgr()

    def rgb(self) -> Pixels:
        return cast(Pixels, cv2.cvtColor(self.bgr, cv2.COLOR_BGR2RGB))

    def thumbnail(self, size: Size) -> Pixels:
        """A small copy in OpenCV's colour order."""
        return self.raster.thumbnail(size)

    def grey(self, size: Size) -> Pixels:
        """A small copy without colour."""
        return self.raster.grey(size)

    def at(self, time: float, gap: float = 0.0) -> "Frame":
        """The same picture at another time."""
        return Frame(time, self.raster, gap, recorded=self.recorded, late=self.late)

    def jpeg(self, width: int | None = None, quality: int = 80) -> bytes:
        """The picture as a JPEG file, at most `width` pixels wide."""
        full_width, full_height = self.size
        if width is not None and width < full_width:
            pixels = self.thumbnail((width, max(1, round(full_height * width / full_width))))
        else:
            pixels = self.bgr
        return cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def shrink(pixels: Pixels, size: Size) -> Pixels:
    """Resize to a width and height, by halves first: OpenCV averages those fastest."""
    while pixels.shape[1] >= 2 * size[0] and pixels.shape[0] >= 2 * size[1]:
        height, width = pixels.shape[0] // 2, pixels.shape[1] // 2
        even = pixels[: 2 * height, : 2 * width]
        pixels = cast(Pixels, cv2.resize(even, (width, height), interpolation=cv2.INTER_AREA))
    if (pixels.shape[1], pixels.shape[0]) == size:
        return pixels
    return cast(Pixels, cv2.resize(pixels, size, interpolation=cv2.INTER_LINEAR))
