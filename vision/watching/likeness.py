"""Whether two small pictures of a place show the same pig lying the same way."""

import math

import cv2
import numpy as np

from vision.arrays import Floats, Pixels
from vision.cameras.frame import shrink
from vision.reading import Box
from vision.watching.changes import window
from vision.watching.glimpse import PATCH

ALIKE = 0.78
_PORTRAIT = 32
"""Pixels across a pig's length, in a portrait."""


def likeness(patch: Floats, other: Floats) -> float:
    """The correlation of two patches' detail, where they fit best: 1 for the same picture."""
    return _best_fit(_middle(_detail(patch, 5), PATCH), _detail(other, 5))


def portrait(bgr: Pixels, box: Box) -> Floats:
    """A sharper picture than a patch, cut from the full frame, by which to know a pig again."""
    reach = max(2, round(box.side * 0.75))
    x, y = map(round, box.centre)
    rows = np.clip(np.arange(y - reach, y + reach), 0, bgr.shape[0] - 1)
    columns = np.clip(np.arange(x - reach, x + reach), 0, bgr.shape[1] - 1)
    side = _PORTRAIT * 3 // 2
    return _detail(shrink(bgr[rows[:, None], columns], (side, side)).astype(np.float32), 3)


def resemblance(first: Floats, second: Floats, turned: float = 0.0) -> float:
    """Like `likeness`, for portraits, the second of which is `turned` about so far clockwise."""
    centre = ((len(first) - 1) / 2,) * 2
    fits = []
    for turn, zoom in ((0, 1.0), (0, 0.91), (0, 1.1), (-8, 1.0), (8, 1.0)):
        move = cv2.getRotationMatrix2D(centre, turn - turned, zoom)
        moved = np.asarray(cv2.warpAffine(first, move, first.shape[:2]), np.float32)
        fits.append(_best_fit(_middle(moved, _PORTRAIT), second))
    return max(fits)


def shift(pixels: Pixels, others: Pixels, box: Box, reach: float, least: float = ALIKE) -> float:
    """How far away the other picture shows what this one has in the box; 0 if it does not."""
    box = Box(*(max(0, round(edge)) for edge in box))
    around = Box(*(max(0, round(edge)) for edge in np.add(box, (-reach, -reach, reach, reach))))
    template, within = window(pixels, box), window(others, around)
    if min(template.shape[:2]) < 4:
        return 0.0
    scene, sought = (_detail(each.astype(np.float32), 3) for each in (within, template))
    _, best, _, (x, y) = cv2.minMaxLoc(cv2.matchTemplate(scene, sought, cv2.TM_CCOEFF_NORMED))
    return math.hypot(around.left + x - box.left, around.top + y - box.top) * (best > least)


def _detail(patch: Floats, coarsest: float) -> Floats:
    """Without the broad shapes, which any two pigs share."""
    return np.asarray(patch - cv2.GaussianBlur(patch, (0, 0), coarsest), np.float32)


def _middle(patch: Floats, side: int) -> Floats:
    start = (len(patch) - side) // 2
    return patch[start : start + side, start : start + side]


def _best_fit(template: Floats, within: Floats) -> float:
    if min(template.std(), within.std()) < 0.3:  # OpenCV says that a blank matches anything.
        return 0.0
    return float(cv2.matchTemplate(within, template, cv2.TM_CCOEFF_NORMED).max())
