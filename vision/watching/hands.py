"""Signs of a hand in a change. Boxes and lengths are in pixels of the glimpse."""

import cv2
import numpy as np

from vision.arrays import Pixels
from vision.reading import Box
from vision.watching.changes import Blobs, Change, grown, window

FOUR_PIGS = 2.8
"""The area, in square pig lengths, of two pigs where they were and two where they are."""


def shows_hand(change: Change, pig: float) -> bool:
    """Whether there is one anywhere in the change's own picture."""
    blobs = Blobs.of(change.solid, round(pig / 3))
    for number in range(len(blobs.boxes)):
        if blobs.is_hand(number, pig, FOUR_PIGS):
            blob = (blobs.labels == number).astype(np.uint8)
            # A hand that was in the other picture leaves a blob too, outlined there.
            rim = cv2.morphologyEx(blob, cv2.MORPH_GRADIENT, None)  # type: ignore[call-overload]
            if _edges(change.own, rim) > _edges(change.theirs, rim):
                return True
    return False


def surrounds(mask: Pixels, box: Box) -> bool:
    outer, inner = window(mask, grown(box, 0.5)), window(mask, box)
    around = int(np.count_nonzero(outer) - np.count_nonzero(inner))
    return around > 0.35 * (outer.size - inner.size)


def _edges(pixels: Pixels, where: Pixels) -> float:
    slopes = cv2.morphologyEx(pixels, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    return float(sum(cv2.mean(slopes, where)))
