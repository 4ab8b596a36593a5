"""Whether two small pictures show the same pig lying the same way."""

import cv2
import numpy as np

from vision.arrays import Floats, Pixels
from vision.reading import Box
from vision.watching.thumbnail import Thumbnail

LENGTH, SIDE = 24, 32
"""Pixels across the pig, and across the patch within which it may have slipped."""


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
