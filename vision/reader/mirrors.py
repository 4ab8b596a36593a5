"""Mirrored pictures: telling one from its pigs, and reading it the true way round.

A pig has its dot on the right, one hind leg set back, and leans left on its jowl. So the classifier
can say whether a crop is mirrored, and two pigs of one picture must agree about it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from vision.common.arrays import Floats, Pixels
from vision.networks.classifier import Prediction
from vision.networks.crops import Image
from vision.reading import Point, Reading


@dataclass(frozen=True)
class Flipped:
    """A picture with left and right swapped."""

    picture: Image

    @property
    def size(self) -> tuple[int, int]:
        return self.picture.size

    def pixels(self, scale: float = 1.0) -> Pixels:
        return np.ascontiguousarray(self.picture.pixels(scale)[:, ::-1])


def chance_mirrored(pigs: Sequence[Prediction], prior: float) -> float:
    return float(_posterior(pigs, prior)[1])


def agreeing(pigs: Sequence[Prediction], prior: float) -> list[Prediction]:
    """Each pig's chances, given what the prior and the other pigs say about a mirror.

    Poses stay as they appear. A mirror swaps both pigs' sides at once, so a doubt about it is no
    doubt about the throw.
    """
    joints = (
        pig.joint * _posterior([other for other in pigs if other is not pig], prior)[:, None]
        for pig in pigs
    )
    return [replace(pig, joint=j / j.sum()) for pig, j in zip(pigs, joints, strict=True)]


def _posterior(pigs: Sequence[Prediction], prior: float) -> Floats:
    chances = np.array([1 - prior, prior])
    for pig in pigs:
        chances *= pig.joint.sum(axis=1) + 1e-6
        chances /= chances.sum()
    return chances


def flipped_back(reading: Reading, width: int) -> Reading:
    """A reading of a `Flipped` picture, placed in the picture as it came."""

    def across(points: Sequence[Point]) -> tuple[Point, ...]:
        return tuple((width - x, y) for x, y in points)

    pigs = tuple(
        replace(
            pig,
            box=pig.box.mirrored(width),
            outline=across(pig.outline),
            landmarks=across(pig.landmarks),
        )
        for pig in reversed(reading.pigs)
    )
    gap_at = across([reading.gap_at])[0] if reading.gap_at else None
    return replace(reading, pigs=pigs, gap_at=gap_at, mirrored=True)
