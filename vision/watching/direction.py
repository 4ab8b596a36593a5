"""The side of the picture that a throw came from.

The arrival classifier says roughly which way the thrower is. An arm that reaches in from about
there, just before the pigs land, says it more exactly. Places are complex numbers, x + iy.
"""

import cmath
import math
from collections.abc import Iterable, Sequence

import cv2
import numpy as np

from vision.networks.arrival import Way
from vision.watching.arrivals import Movement
from vision.watching.events import Direction
from vision.watching.motion import LOG, difference, matched
from vision.watching.observation import TrackedPig
from vision.watching.thumbnail import Thumbnail

_BEFORE_REST = 1.2
"""Seconds in which the throwing arm is looked for."""
_BEYOND = 4
"""The thrower is this many times as far outside the picture as the arm's middle is inside."""
_SHADOW = 0.15
"""The weight of a pixel that has changed in brightness alone."""
_EDGE = 3
_WITHOUT_AN_ARM = 0.6
"""Pigs bounce, so their flight alone gives no more confidence than this."""


def direction_of(
    pigs: Sequence[TrackedPig], steps: Iterable[Movement], now: Thumbnail
) -> Direction | None:
    """None if the pigs were not seen to be thrown."""
    thrown = [pig for pig in pigs if pig.arrival.way is Way.THROWN]
    if not thrown:
        return None
    rows, columns = now.pixels.shape[:2]
    centre, length = complex(columns, rows) / 2, thrown[0].box.side * now.scale
    landing = sum(complex(*pig.box.centre) for pig in thrown) * now.scale / len(thrown)
    bearing = sum(pig.arrival.bearing for pig in thrown) / len(thrown)
    rested = min(pig.since for pig in thrown)

    votes, weights = 0j, 0.0
    for step in steps:
        if rested - _BEFORE_REST < step.after.time <= rested:
            for thrower, area in _arms(now, step.after, length):
                # The hand that picked the pigs up may have been another player's.
                agreement = (_unit(thrower - landing) * bearing.conjugate()).real
                weight = math.sqrt(area) / length * math.exp(2.5 * (agreement - abs(bearing)))
                votes, weights = votes + weight * _unit(thrower - centre), weights + weight
    flight = _unit(landing + _unit(bearing) * columns / 2 - centre)
    mean = (votes + flight) / (weights + 1)
    support = _WITHOUT_AN_ARM * min(abs(bearing), 1)
    confidence = (weights + support) / (weights + 1) * abs(mean) ** 3
    return Direction(math.degrees(cmath.phase(mean * 1j)) % 360, confidence)


def _arms(now: Thumbnail, then: Thumbnail, length: float) -> list[tuple[complex, float]]:
    """For each thing that then reached in from the edge: where its owner is, and its area."""
    mask = cv2.morphologyEx(difference(now, then), cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8))
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask)
    earlier, arms = matched(now, then), []
    for label in np.flatnonzero(stats[1:, cv2.CC_STAT_AREA] > length**2) + 1:
        rows, columns = (each[::3] for each in np.nonzero(labels == label))
        ratios = LOG[earlier[rows, columns]] - LOG[now.pixels[rows, columns]]
        tinted = np.ptp(ratios, axis=1) > 0.05 + 0.3 * np.abs(ratios[:, 1])
        weights = np.where(tinted | (ratios[:, 1] > 0) | (ratios[:, 1] < -0.9), 1, _SHADOW)
        places = columns + 1j * rows
        inside = np.minimum(
            np.minimum(rows, len(mask) - 1 - rows), np.minimum(columns, mask.shape[1] - 1 - columns)
        )
        if (at_edge := inside < _EDGE).any():
            entry = complex(np.average(places[at_edge], weights=weights[at_edge]))
            middle = complex(np.average(places, weights=weights))
            arms.append((entry + _BEYOND * (entry - middle), 3 * float(weights.sum())))
    return arms


def _unit(vector: complex) -> complex:
    return vector / abs(vector) if vector else 0j
