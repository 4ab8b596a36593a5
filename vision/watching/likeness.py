"""Whether two small pictures show the same pigs lying the same way."""

import cmath
import math
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from vision.common.arrays import Floats, Pixels
from vision.reading import Box
from vision.watching.thumbnail import Thumbnail

LENGTH, SIDE = 24, 32
"""Pixels across the pig, and across the patch within which it may have slipped."""
_STRETCH, _TURN = 0.15, 0.45
"""How far a pair's distance, in pig lengths, may seem to change, and its line turn, in radians."""


class Sight(NamedTuple):
    """A pig in one thumbnail."""

    thumbnail: Thumbnail
    box: Box


def likeness(pair: Sequence[Sight], others: Sequence[Sight]) -> float:
    """The correlation of the less alike, once the camera's shift, turn and zoom are undone.

    It is 0 if the two pairs do not lie alike.
    """

    def span(two: Sequence[Sight]) -> complex:
        first, second = (sight.box for sight in two)
        return (complex(*second.centre) - complex(*first.centre)) / (first.side + second.side)

    stretch, turn = cmath.polar(span(others) / (span(pair) or 1e-6))
    if abs(stretch - 1) > _STRETCH or abs(turn) > _TURN:
        return 0.0
    return min(
        correlation(patch(*one), patch(*other), math.degrees(turn))
        for one, other in zip(pair, others, strict=True)
    )


def prominence(sight: Sight) -> float:
    """Its length times its contrast with the table: far less for a screen's pig or a reflection."""
    pixels = patch(*sight).astype(np.float32)
    table = np.median(np.vstack([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]]), axis=0)
    middle = slice(SIDE // 2 - LENGTH // 4, SIDE // 2 + LENGTH // 4)
    return sight.box.side * float(np.abs(pixels[middle, middle] - table).mean())


def patch(thumbnail: Thumbnail, box: Box, other: Thumbnail | None = None) -> Pixels:
    return thumbnail.patch(box, SIDE, LENGTH, other)


def correlation(first: Pixels, second: Pixels, turn: float = 0.0) -> float:
    """Of two patches' detail, where they fit best: 1 for the same picture.

    The first is turned beforehand, by so many degrees clockwise.
    """
    if turn:
        move = cv2.getRotationMatrix2D(((SIDE - 1) / 2,) * 2, -turn, 1)
        turned = cv2.warpAffine(first, move, (SIDE, SIDE), borderMode=cv2.BORDER_REPLICATE)
        first = np.asarray(turned, np.uint8)
    middle = slice((SIDE - LENGTH) // 2, (SIDE + LENGTH) // 2)
    template, within = _detail(first)[middle, middle], _detail(second)
    if min(template.std(), within.std()) < 0.3:  # OpenCV says that a blank matches anything.
        return 0.0
    return float(cv2.matchTemplate(within, template, cv2.TM_CCOEFF_NORMED).max())


def _detail(pixels: Pixels) -> Floats:
    """Without the broad shapes, which any two pigs share."""
    floats = pixels.astype(np.float32)
    return np.asarray(floats - cv2.GaussianBlur(floats, (0, 0), 4), np.float32)
