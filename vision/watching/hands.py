"""Signs of a hand in a change. Boxes and lengths are in pixels of the glimpse."""

import cv2
import numpy as np

from vision.arrays import Pixels
from vision.reading import Box
from vision.watching.changes import Blobs, Change, grown, window

FOUR_PIGS = 2.8
"""The area, in square pig lengths, of two pigs where they were and two where they are."""
_CLOSE_UP = 0.14


def hands(change: Change, pig: float) -> Pixels:
    """A mask of those in the change's own picture."""
    blobs = Blobs.of(change.solid, round(pig / 3))
    found = np.zeros_like(change.solid)
    for number in range(len(blobs.boxes)):
        if blobs.is_hand(number, pig, FOUR_PIGS):
            blob = (blobs.labels == number).astype(np.uint8)
            # A hand that was in the other picture leaves a blob too, outlined there.
            rim = cv2.morphologyEx(blob, cv2.MORPH_GRADIENT, None)  # type: ignore[call-overload]
            if _edges(change.own, rim) > _edges(change.theirs, rim):
                found |= blob
    return found


def was_touched(change: Change, box: Box) -> bool:
    """A shadow does not count, unless the hand is too like the table to be told from it."""
    bridge = round(box.side / 4)
    if not Blobs.of(change.mask, bridge).hand_on(box, FOUR_PIGS):
        return False
    if Blobs.of(change.solid, bridge).hand_on(box, FOUR_PIGS):
        return True
    if box.side > _CLOSE_UP * max(change.mask.shape):
        return False  # This close, a hand would be unmistakable.
    return not (change.hand_stands_out(box.side) or grain_shows(change, box))


def surrounds(mask: Pixels, box: Box) -> bool:
    outer, inner = window(mask, grown(box, 0.5)), window(mask, box)
    around = int(np.count_nonzero(outer) - np.count_nonzero(inner))
    return around > 0.55 * (outer.size - inner.size)


def grain_shows(change: Change, box: Box) -> bool:
    """Whether the table's fine pattern is in both, as it is under a shadow and not under a hand."""
    greens = (window(each[..., 1], grown(box, 0.7)) for each in (change.own, change.theirs))
    one, two = (np.sign(g - cv2.blur(g.astype(np.float32), (5, 5))) for g in greens)
    return bool((one * two).mean() > 0.4)


def _edges(pixels: Pixels, where: Pixels) -> float:
    slopes = cv2.morphologyEx(pixels, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    return float(sum(cv2.mean(slopes, where)))
