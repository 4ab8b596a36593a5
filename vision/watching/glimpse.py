"""A small copy of a frame, which knows where the camera was pointing."""

import math
from dataclasses import dataclass, field
from typing import cast

import cv2
import numpy as np

from vision.arrays import Floats, Pixels
from vision.cameras.frame import Frame, shrink
from vision.reading import Box

LONGEST_SIDE = 320
PATCH = 24
"""Pixels across a pig's length, in a patch."""


def thumbnail(frame: Frame) -> Pixels:
    scale = min(1.0, LONGEST_SIDE / max(frame.size))
    width, height = (max(16, round(side * scale)) for side in frame.size)
    return shrink(frame.bgr, (width, height))


@dataclass(frozen=True, eq=False)
class Glimpse:
    """Boxes are always in pixels of the full frame."""

    time: float
    pixels: Pixels = field(repr=False)
    scale: float
    """Its size over the frame's."""
    to_table: Floats = field(repr=False)
    """Takes its pixels to those of a camera that never moved."""
    firm: bool
    """Whether the table itself, and not just the pigs, showed how the camera moved."""
    stretch: int = 0
    """Goes up each time the camera's movement is lost. Places hold only within a stretch."""
    idle: bool = False
    """Whether it shows nothing new."""

    def carry(self, box: Box, earlier: "Glimpse") -> Box:
        """Where something that has not moved since `earlier` is now."""
        move = earlier.towards(self)
        x, y, _ = move @ (*box.scaled(self.scale).centre, 1) / self.scale
        zoom = math.hypot(move[0, 0], move[0, 1])
        across, down = box.width * zoom / 2, box.height * zoom / 2
        return Box(float(x - across), float(y - down), float(x + across), float(y + down))

    def towards(self, other: "Glimpse") -> Floats:
        """The matrix that takes this glimpse's pixels to the other's."""
        if self.to_table is other.to_table:
            return np.eye(3)
        return np.asarray(np.linalg.solve(other.to_table, self.to_table))

    def aligned(self, other: "Glimpse") -> Pixels:
        """The other glimpse as seen from here. What it did not see is filled from its edge."""
        if self.to_table is other.to_table:
            return other.pixels
        return _warp(other.pixels, other.towards(self), self.pixels.shape[1::-1])

    def unseen_by(self, other: "Glimpse") -> Pixels | None:
        """A mask of what lay outside the other glimpse; None if the camera has not moved."""
        if self.to_table is other.to_table:
            return None
        blank = np.zeros(other.pixels.shape[:2], np.uint8)
        move, size = other.towards(self)[:2], self.pixels.shape[1::-1]
        return cast(Pixels, cv2.warpAffine(blank, move, size, None, cv2.INTER_NEAREST, 0, (255,)))

    def patch(
        self, box: Box, other: "Glimpse | None" = None, margin: int = 4, length: int = PATCH
    ) -> Floats:
        """The square of table about the box: in this glimpse, or as it was in another."""
        small = box.scaled(self.scale)
        # Large pigs are sampled finely and then shrunk, so that grain does not alias.
        fine = max(1, round(small.side / length))
        side, zoom = (length + 2 * margin) * fine, length * fine / max(small.side, 1)
        x, y = (side / 2 - 0.5 - zoom * (middle - 0.5) for middle in small.centre)
        move = np.array([[zoom, 0, x], [0, zoom, y], [0, 0, 1]])
        other = other or self
        cut = _warp(other.pixels, move @ other.towards(self), (side, side))
        return shrink(cut, (side // fine, side // fine)).astype(np.float32)


def _warp(pixels: Pixels, move: Floats, size: tuple[int, ...]) -> Pixels:
    return cast(Pixels, cv2.warpAffine(pixels, move[:2], size, borderMode=cv2.BORDER_REPLICATE))
