"""One picture of a video, with its time."""

from dataclasses import dataclass, field
from typing import cast

import cv2

from vision.arrays import Pixels


@dataclass(frozen=True, eq=False)
class Frame:
    """Kept in OpenCV's colour order, because most frames are never read closely."""

    time: float
    """Seconds on the source's own clock."""
    bgr: Pixels = field(repr=False)

    @property
    def size(self) -> tuple[int, int]:
        """Width and height."""
        return self.bgr.shape[1], self.bgr.shape[0]

    def rgb(self) -> Pixels:
        return cast(Pixels, cv2.cvtColor(self.bgr, cv2.COLOR_BGR2RGB))

    def jpeg(self, width: int | None = None, quality: int = 80) -> bytes:
        """The picture as a JPEG file, at most `width` pixels wide."""
        full_width, full_height = self.size
        pixels = self.bgr
        if width is not None and width < full_width:
            pixels = shrink(pixels, (width, max(1, round(full_height * width / full_width))))
        return cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def shrink(pixels: Pixels, size: tuple[int, int]) -> Pixels:
    """Resize to a width and height, by halves first: OpenCV averages those fastest."""
    while pixels.shape[1] >= 2 * size[0] and pixels.shape[0] >= 2 * size[1]:
        height, width = pixels.shape[0] // 2, pixels.shape[1] // 2
        even = pixels[: 2 * height, : 2 * width]
        pixels = cast(Pixels, cv2.resize(even, (width, height), interpolation=cv2.INTER_AREA))
    if (pixels.shape[1], pixels.shape[0]) == size:
        return pixels
    return cast(Pixels, cv2.resize(pixels, size, interpolation=cv2.INTER_LINEAR))
