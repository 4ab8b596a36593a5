"""The change classifier: a small network that compares two views of a pig's place."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from vision.common.arrays import Pixels
from vision.networks.session import Session

CHANGE = "sentry.onnx"
SIDE, LENGTH = 48, 14
"""Pixels across a view, and across the pig in its middle."""


class Place(IntEnum):
    """What the other view shows where the pig is."""

    SAME = 0
    STIRRED = 1
    """A pig, but turned or a little way off."""
    BARE = 2
    COVERED = 3
    """Other ground: a hand over the place, a palm in one view only, or another scene."""


PLACE, HANDS = slice(0, 4), slice(4, 6)
"""The network's logits: for `Place`, then for a hand in the other view, and in the pig's own."""


class PlaceChange(NamedTuple):
    place: Place
    touched: bool
    """Whether a hand is on the place or right beside it, in the other view."""


class ChangeClassifier:
    def __init__(self, session: Session) -> None:
        self._session = session

    def classify(self, pairs: Sequence[tuple[Pixels, Pixels]]) -> list[PlaceChange]:
        """Each pair is the pig's own view and another, in OpenCV's colour order."""
        views = np.array([np.dstack(pair) for pair in pairs], np.float32)
        [logits] = self._session.run(views.transpose(0, 3, 1, 2))
        return [
            PlaceChange(Place(row[PLACE].argmax()), bool(row[HANDS.start] > 0)) for row in logits
        ]
