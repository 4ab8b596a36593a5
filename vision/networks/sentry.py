"""A small network that compares two views of the place where a pig lies."""

from collections.abc import Sequence
from enum import IntEnum
from functools import cache
from typing import NamedTuple

import numpy as np

from vision.arrays import Floats
from vision.bundled import bundled
from vision.networks.classifier import softmax
from vision.networks.manifest import Manifest
from vision.networks.session import Session

SENTRY = "sentry.onnx"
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
"""The network's outputs: logits for `Place`, and then for the chances in a `Sighting`."""


class Sighting(NamedTuple):
    chances: Floats
    """Of each `Place`."""
    touched_there: float
    """The chance that a hand is on the place or right beside it, in the other view."""
    touched: float
    """Likewise in the pig's own view."""

    @property
    def place(self) -> Place:
        return Place(int(self.chances.argmax()))

    @property
    def is_tumbling(self) -> bool:
        """Plainly stirred, where a passing shadow leaves it in doubt."""
        return bool(self.chances[Place.STIRRED] > 0.8)

    @property
    def is_handled(self) -> bool:
        return self.touched_there > 0.5


@cache
def _session() -> Session:
    # It knows nothing of poses, so the bundled one serves beside every model.
    return Session(Manifest(bundled("models"), {}, ""), SENTRY, threads=1)


def sightings(pairs: Sequence[tuple[Floats, Floats]]) -> list[Sighting]:
    """From the pig's own view and another, in OpenCV's colour order, from 0 to 255."""
    views = np.array([np.dstack(pair) for pair in pairs], np.float32)
    [answers] = _session().run(views.transpose(0, 3, 1, 2))
    places, hands = softmax(answers[:, PLACE]), 0.5 + 0.5 * np.tanh(answers[:, HANDS] / 2)
    return [Sighting(p, *h.tolist()) for p, h in zip(places, hands, strict=True)]
