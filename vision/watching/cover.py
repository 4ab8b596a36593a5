"""For how long a hand was over two pigs that lie close together.

Setting pigs down takes a hand half a second or more at the place. A throwing hand is gone sooner.
"""

from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import cv2
import numpy as np

from vision.arrays import Floats, Mask, Pixels
from vision.reading import Box
from vision.watching.changes import Change, grown, window

_LATELY = 0.85
"""Seconds."""


class Cover(NamedTuple):
    """The longest spells, in seconds, that ended lately."""

    mostly: float
    partly: float
    shaded: float
    """By a hand or its shadow: on a table of the hand's colour they look alike."""

    @classmethod
    def of(
        cls, pair: Sequence[Box], past: Sequence[tuple[float, Change]], table: Change
    ) -> "Cover":
        """Boxes are in pixels of the glimpse. `past` has the age of each glimpse, oldest first."""
        edges, length = np.array(pair), max(box.side for box in pair)
        both = Box(*edges[:, :2].min(axis=0), *edges[:, 2:].max(axis=0))
        around = grown(both, 0.3 * length / both.side)
        # Where the pigs and their own shadows are, there is no table to compare with.
        beside = table.mask == 0
        if window(beside, around).mean() < 0.25:
            beside[:] = True
        for box in pair:
            window(beside, box)[:] = False
        beside = window(beside, around)
        if not (beside.any() and past):
            return cls(0, 0, 0)
        ages = [age for age, _ in past]
        hands = np.array([_hand(change, around, length)[beside].mean() for _, change in past])
        changed = np.array([window(change.mask, around)[beside].mean() / 255 for _, change in past])
        return cls(*(_spell(ages, held) for held in (hands > 0.5, hands > 0.28, changed > 0.7)))


def _hand(change: Change, around: Box, length: float) -> Mask:
    """A shadow only darkens the table, and softly. All other change is taken for a hand."""
    table, there = (window(each, around) + np.float32(4) for each in (change.own, change.theirs))
    dimmed: Floats = (table * there).sum(axis=2) / (table * table).sum(axis=2)
    tint = np.abs(there - dimmed[..., None] * table).sum(axis=2)
    sharp = np.abs(dimmed - cv2.blur(dimmed, (5, 5))) > 0.06 * dimmed
    unlike = (tint > 8 + 0.08 * there.sum(axis=2)) | (dimmed > 1) | (dimmed < 0.35) | sharp
    hand: Pixels = window(change.mask, around) * unlike
    bridge = np.ones((int(length / 4) | 1,) * 2, np.uint8)
    return np.asarray(cv2.morphologyEx(hand, cv2.MORPH_CLOSE, bridge) > 0)


def _spell(ages: Sequence[float], held: Mask) -> float:
    step = (ages[0] - ages[-1]) / max(len(ages) - 1, 1)
    runs = (list(run) for yes, run in groupby(zip(held, ages, strict=True), itemgetter(0)) if yes)
    return max((run[0][1] - run[-1][1] + step for run in runs if run[-1][1] < _LATELY), default=0)
