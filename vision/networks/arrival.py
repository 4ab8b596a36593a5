"""The arrival classifier: from a short clip of a pig's place, how the pig came to be there."""

import json
import math
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple, Self

import numpy as np

from vision.common.arrays import Floats, Pixels
from vision.networks.manifest import Manifest
from vision.networks.session import Session

ARRIVAL, THROW_ODDS = "arrival.onnx", "thrown.json"
SIDE, LENGTH = 48, 7
"""Pixels across a clip, and across the pig in its middle."""
FRAMES = 18
EVIDENCE = 4
"""The length of what `evidence` gives."""


class Way(IntEnum):
    """How a pig came to its place."""

    THROWN = 0
    """It moved with no hand on it."""
    PLACED = 1
    """A hand brought it, and has let go."""
    HELD = 2
    """A hand brought it, and is still on it or under it."""
    UNCHANGED = 3
    """It was there when the clip began."""
    CUT = 4
    """It appeared without moving, as in edited video."""


WAYS, BEARING = slice(0, len(Way)), slice(len(Way), len(Way) + 2)
"""The network's outputs: a logit for each `Way`, and then the bearing."""


class Arrival(NamedTuple):
    chances: tuple[float, ...]
    """Of each `Way`."""
    bearing: complex = 0j
    """From the pig towards whoever threw it, as x + iy with y down. The surer, the nearer to 1."""
    handled_for: float = math.inf
    """Seconds for which a hand was over the place of a pig that seems placed. It is measured,
    since a clip leaves out the frames in which nothing moves."""

    @property
    def way(self) -> Way:
        return max(Way, key=lambda way: self.chances[way])


class ArrivalClassifier:
    def __init__(self, session: Session) -> None:
        self._session = session

    def classify(self, clip: Pixels) -> Arrival:
        """`clip` is `FRAMES` BGR pictures, oldest first, with the pig in the middle of the last."""
        [[outputs]] = self._session.run(clip.transpose(0, 3, 1, 2)[None].astype(np.float32))
        odds = np.exp(outputs[WAYS] - outputs[WAYS].max())
        return Arrival(tuple((odds / odds.sum()).tolist()), complex(*outputs[BEARING]))


class ThrowOdds(NamedTuple):
    """From the arrivals of two pigs to the chance that they were thrown: a logistic regression."""

    weights: tuple[float, ...]
    """Of the `evidence`."""

    @classmethod
    def load(cls, manifest: Manifest) -> Self:
        """Raises ModelError."""
        return cls(tuple(json.loads(manifest.read(THROW_ODDS))["weights"]))

    def chance(self, arrivals: Sequence[Arrival]) -> float:
        return float(1 / (1 + np.exp(-evidence(arrivals) @ self.weights)))


def evidence(arrivals: Sequence[Arrival]) -> Floats:
    """1; the highest and lowest log odds that a pig came by itself; the highest that one is held.

    A hand often hides one pig of a throw, but a pig that is set down seldom flies.
    """
    chances = np.array([arrival.chances for arrival in arrivals])
    shares = np.array([chances[:, Way.THROWN] + chances[:, Way.CUT], chances[:, Way.HELD]])
    loose, held = np.log((shares + 1e-3) / (1 - shares + 1e-3))
    return np.array([1, loose.max(), loose.min(), held.max()])
