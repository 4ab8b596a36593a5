"""A throw as the solvers see it: it loses the turn, loses everything, or gains points."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from scorer.rules import ThrowName
from scorer.stats import published

Table = NDArray[np.float64]


@dataclass(frozen=True)
class Dice:
    """`gains[n]` points come up with probability `chances[n]`."""

    pig_out: float
    oinker: float
    gains: tuple[int, ...]
    chances: tuple[float, ...]


_THROWN = sum(published.THROWS.values())

PIGS = Dice(
    pig_out=published.THROWS[ThrowName.PIG_OUT] / _THROWN,
    oinker=published.THROWS[ThrowName.OINKER] / _THROWN,
    gains=tuple(published.POINTS),
    chances=tuple(count / _THROWN for count in published.POINTS.values()),
)
