"""What reached into the picture as the pigs were thrown. Places are complex numbers, x + iy."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from vision.cameras.frame import shrink
from vision.common.arrays import Pixels
from vision.watching.motion import difference, matched
from vision.watching.thumbnail import LOG, Thumbnail

_SHADOW = 0.15
"""The weight of a pixel that has changed in brightness alone."""
_EDGE = 3
_SMALLEST = 0.4
"""Square pig lengths."""
_GAIN, _FAINT = 3, 15
"""Of a silhouette's contrast, and the level below which it is then taken for table."""


class Arm(NamedTuple):
    entry: complex
    """Where it crosses the picture's edge."""
    middle: complex
    area: float


class Reach(NamedTuple):
    """The arms in one thumbnail."""

    arms: list[Arm]
    silhouette: Pixels
    """How much they and their shadows differ from the table, at half the size."""


class Shift(NamedTuple):
    step: complex
    """In or out: the sign is not kept."""
    misfit: float
    """The share of the silhouette's contrast that the step does not explain."""


def reach_in(then: Thumbnail, now: Thumbnail, pig_length: float) -> Reach:
    """An arm is whatever crossed the edge then, and does not now."""
    mask = cv2.morphologyEx(difference(now, then), cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8))
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask)
    earlier, arms, covered = matched(now, then), [], np.zeros(mask.shape, np.uint8)
    for label in np.flatnonzero(stats[1:, cv2.CC_STAT_AREA] > _SMALLEST * pig_length**2) + 1:
        own = labels == label
        rows, columns = (2 * each for each in np.nonzero(own[::2, ::2]))
        inside = np.minimum(
            np.minimum(rows, len(mask) - 1 - rows), np.minimum(columns, mask.shape[1] - 1 - columns)
        )
        if (at_edge := inside <= _EDGE).any():
            ratios = LOG[earlier[rows, columns]] - LOG[now.pixels[rows, columns]]
            tinted = np.ptp(ratios, axis=1) > 0.05 + 0.3 * np.abs(ratios[:, 1])
            weights = np.where(tinted | (ratios[:, 1] > 0) | (ratios[:, 1] < -0.9), 1, _SHADOW)
            places = columns + 1j * rows
            entry = complex(np.average(places[at_edge], weights=weights[at_edge]))
            middle = complex(np.average(places, weights=weights))
            arms.append(Arm(entry, middle, 4 * float(weights.sum())))
            covered[own] = _GAIN
    contrast = cv2.cvtColor(cv2.absdiff(earlier, now.pixels), cv2.COLOR_BGR2GRAY)
    half = mask.shape[1] // 2, mask.shape[0] // 2
    return Reach(arms, shrink(np.asarray(cv2.multiply(contrast, covered), np.uint8), half))


def shifts(reaches: Sequence[Reach]) -> list[Shift]:
    """From each thumbnail to the next, by dense optical flow."""
    flow = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_FAST)
    flow.setFinestScale(1)
    found = []
    for pair in pairwise(_padded(reach.silhouette) for reach in reaches):
        # All that shows of a half-withdrawn arm shows in the other picture too.
        less, more = sorted(pair, key=cv2.countNonZero)
        if (arm := less > _FAINT).any():
            x, y = np.median(flow.calc(less, more, None)[arm], axis=0)  # type: ignore[call-overload]
            moved = cv2.warpAffine(more, np.array([[1, 0, -x], [0, 1, -y]]), less.shape[::-1])
            misfit = cv2.absdiff(less, moved)[arm].mean() / less[arm].mean()
            found.append(Shift(2 * complex(x, y), float(misfit)))
    return found


def _padded(picture: Pixels) -> Pixels:
    """OpenCV's flow fails on a picture too small for its pyramid."""
    return np.pad(picture, [(0, max(0, 48 - length)) for length in picture.shape])
