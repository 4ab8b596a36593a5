"""The square round one pig that the classifier sees, cut the same way in training and in play."""

from typing import NamedTuple, Protocol

import cv2
import numpy as np

from vision.common.arrays import Floats, Pixels
from vision.reading import Box

CROP = 96
MARGIN = 1.25
WIDE = 1.4
"""How much wider the square is that looks for a pig's hidden partner."""
BEYOND = (114, 114, 114)
"""Stands for what lies past the picture's edge."""


class Image(Protocol):
    """What the networks need of a picture."""

    @property
    def size(self) -> tuple[int, int]: ...

    def pixels(self, scale: float = 1.0) -> Pixels:
        """At no less than this share of its size."""


class Square(NamedTuple):
    """Part of a picture, turned by `roll` radians. Pixel (0, 0) covers the unit square."""

    x: float
    y: float
    side: float
    roll: float = 0.0

    @classmethod
    def round(cls, box: Box, roll: float = 0.0) -> "Square":
        return cls(*box.centre, max(box.side, 1.0) * MARGIN, roll)

    def scaled(self, factor: float) -> "Square":
        return Square(self.x * factor, self.y * factor, self.side * factor, self.roll)

    def widened(self, factor: float) -> "Square":
        return self._replace(side=self.side * factor)

    @property
    def inner_box(self) -> Box:
        """The largest box that this is the square round."""
        half = self.side / MARGIN / 2
        return Box(self.x - half, self.y - half, self.x + half, self.y + half)

    @property
    def turn(self) -> Floats:
        """Takes directions in the square to directions in the picture."""
        cos, sin = np.cos(self.roll), np.sin(self.roll)
        return np.array([[cos, -sin], [sin, cos]])

    def to_picture(self, points: Floats) -> Floats:
        """From fractions of the square."""
        return np.asarray((points - 0.5) * self.side @ self.turn.T + (self.x, self.y))

    def from_picture(self, points: Floats) -> Floats:
        return np.asarray((points - (self.x, self.y)) @ self.turn / self.side + 0.5)

    def cut(self, pixels: Pixels, size: int = CROP, beyond: tuple[int, ...] = BEYOND) -> Pixels:
        # Sampling finely and then averaging keeps a large pig's crop free of aliasing.
        fine = size * int(np.clip(self.side / size + 0.7, 1, 6))
        step = self.turn * self.side / fine
        corner = self.to_picture(np.full(2, 0.5 / fine)) - 0.5
        square = cv2.warpAffine(
            pixels,
            np.column_stack([step, corner]),
            (fine, fine),
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            borderValue=beyond,
        )
        return np.asarray(cv2.resize(square, (size, size), interpolation=cv2.INTER_AREA), np.uint8)


def standardised(crops: Pixels) -> Floats:
    """A batch for the classifier. Each crop has its own mean and deviation, so exposure cancels."""
    batch = crops.astype(np.float32)
    batch -= batch.mean(axis=(1, 2, 3), keepdims=True)
    batch /= batch.std(axis=(1, 2, 3), keepdims=True) + 3
    return batch.transpose(0, 3, 1, 2)
