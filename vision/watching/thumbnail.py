"""A small copy of a frame, which knows where the camera was pointing."""

import math
from dataclasses import dataclass, field
from typing import cast

import cv2
import numpy as np

from vision.cameras.frame import shrink
from vision.common.arrays import Floats, Pixels
from vision.reading import Box

LOG = np.log(np.arange(256, dtype=np.float32) + 10)
"""Of each level of a pixel, so that differences are ratios of light."""


@dataclass(frozen=True, eq=False)
class Thumbnail:
    """Boxes are always in pixels of the full frame."""

    time: float
    pixels: Pixels = field(repr=False)
    scale: float
    """Its size over the frame's."""
    to_table: Floats = field(repr=False)
    """Takes its pixels to those of a camera that never moved."""
    firm: bool
    """Whether the table itself, and not just the pigs, showed how the camera moved."""

    def carry(self, box: Box, earlier: "Thumbnail") -> Box:
        """Where something that has not moved since `earlier` is now."""
        move = earlier.towards(self)
        x, y, _ = move @ (*box.scaled(self.scale).centre, 1) / self.scale
        zoom = math.hypot(move[0, 0], move[0, 1])
        across, down = box.width * zoom / 2, box.height * zoom / 2
        return Box(float(x - across), float(y - down), float(x + across), float(y + down))

    def towards(self, other: "Thumbnail") -> Floats:
        """The matrix that takes this thumbnail's pixels to the other's."""
        if self.to_table is other.to_table:
            return np.eye(3)
        return np.asarray(np.linalg.solve(other.to_table, self.to_table))

    def aligned(self, other: "Thumbnail") -> Pixels:
        """The other thumbnail as seen from here. What it did not see is filled from its edge."""
        if self.to_table is other.to_table:
            return other.pixels
        return _warp(other.pixels, other.towards(self), self.pixels.shape[1::-1])

    def unseen_by(self, other: "Thumbnail") -> Pixels | None:
        """A mask of what lay outside the other thumbnail; None if the camera has not moved."""
        if self.to_table is other.to_table:
            return None
        blank = np.zeros(other.pixels.shape[:2], np.uint8)
        move, size = other.towards(self)[:2], self.pixels.shape[1::-1]
        return cast(Pixels, cv2.warpAffine(blank, move, size, None, cv2.INTER_NEAREST, 0, (255,)))

    def patch(self, box: Box, side: int, length: int, other: "Thumbnail | None" = None) -> Pixels:
        """A square round the box, scaled so that the box is `length` pixels long.

        With `other`, the same piece of table as that thumbnail shows it.
        """
        small = box.scaled(self.scale)
        # Large pigs are sampled finely and then shrunk, so that grain does not alias.
        fine = max(1, round(small.side / length))
        zoom = length * fine / max(small.side, 1)
        x, y = (side * fine / 2 - 0.5 - zoom * (middle - 0.5) for middle in small.centre)
        move = np.array([[zoom, 0, x], [0, zoom, y], [0, 0, 1]])
        other = other or self
        cut = _warp(other.pixels, move @ other.towards(self), (side * fine, side * fine))
        return shrink(cut, (side, side))

    def shows(self, box: Box) -> bool:
        """Whether the middle of the box is in the picture."""
        x, y = box.scaled(self.scale).centre
        return bool(0 <= x < self.pixels.shape[1] and 0 <= y < self.pixels.shape[0])


def window(pixels: Pixels, box: Box, margin: float = 0.0) -> Pixels:
    """The part of a picture in a box, and `margin` times its longer side all round."""
    by = margin * box.side
    edges = box.left - by, box.top - by, box.right + by, box.bottom + by
    left, top, right, bottom = (max(0, round(edge)) for edge in edges)
    return pixels[top:bottom, left:right]


def _warp(pixels: Pixels, move: Floats, size: tuple[int, ...]) -> Pixels:
    return cast(Pixels, cv2.warpAffine(pixels, move[:2], size, borderMode=cv2.BORDER_REPLICATE))
