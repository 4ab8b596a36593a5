"""Where each player sits, as a probability over the circle: a histogram Bayes filter.

A throw's direction is the thrower's seat plus von Mises noise, or now and then a stray that could
be anywhere. How widely throws scatter depends on the table, the camera and the player, so that
spread is inferred too: each player's own lies near one that the table shares. Between any two
throws a player may move. Angles are in degrees, and densities are relative to the uniform one.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Density = NDArray[np.float64]

ANGLES = np.arange(0.0, 360.0, 3.0)
SPREADS = np.array([5.0, 8.0, 12.0, 18.0, 27.0, 45.0, 90.0])
"""The standard deviations that are tried. The last is a camera that will not hold still."""
TABLE_SPREADS = np.array([0.2, 0.33, 0.28, 0.13, 0.04, 0.01, 0.01])
"""How likely each is for a table that has not been seen yet."""
STRAY = 0.005
"""The chance that a direction given with full confidence has nothing to do with the seat."""
DOUBT_SPREAD = 80.0
"""What a confidence of 0 would add to a direction's spread."""
MOVE = 0.005
"""The chance that a player has changed seats since their last throw."""
PIN_SPREAD = 12.0
"""How exactly a name is dragged to its seat."""

# Row t is the chance of each spread for one player, at a table whose own is SPREADS[t].
_RANKS = np.arange(len(SPREADS))
_OWN_SPREAD = 0.2 ** np.abs(_RANKS[:, None] - _RANKS) ** 1.5
_OWN_SPREAD /= _OWN_SPREAD.sum(axis=1, keepdims=True)


class Bearing(NamedTuple):
    """The side that one throw came from. With a confidence of 0 it says nothing."""

    angle: float
    confidence: float


def von_mises(centre: float, spread: float | Density) -> Density:
    """Over ANGLES, with a row for each spread if there are several."""
    concentration = np.radians(np.asarray(spread))[..., None] ** -2.0
    density: Density = np.exp(concentration * (np.cos(np.radians(ANGLES - centre)) - 1))
    return np.asarray(density / density.mean(axis=-1, keepdims=True))


def convolved(density: Density, kernel: Density) -> Density:
    """Circular convolution along the last axis, with a kernel that is centred on 0."""
    spectrum = np.fft.rfft(density) * np.fft.rfft(kernel)
    return np.maximum(np.fft.irfft(spectrum, len(ANGLES)) / len(ANGLES), 0.0)


@lru_cache(maxsize=256)
def likelihood(bearing: Bearing) -> Density:
    """Of this bearing, for each spread (rows) and seat (columns)."""
    stray = STRAY + (1 - STRAY) * (1 - bearing.confidence) ** 3
    widened = np.hypot(SPREADS, DOUBT_SPREAD * (1 - bearing.confidence))
    return (1 - stray) * von_mises(bearing.angle, widened) + stray


def filtered(bearings: Sequence[Bearing], pin: float | None = None) -> Density:
    """The likelihood of one player's throws, for each spread (rows) and present seat (columns)."""
    joint = np.ones((len(SPREADS), len(ANGLES)))
    if pin is not None:
        joint *= von_mises(pin, PIN_SPREAD)
    for bearing in bearings:
        joint *= likelihood(bearing)
        joint = (1 - MOVE) * joint + MOVE * joint.mean(axis=1, keepdims=True)
        joint /= joint.mean()
    return joint


def pooled(joints: Mapping[int, Density]) -> dict[int, Density]:
    """Each player's posterior over spread and seat, with what the others say of the spread."""
    by_table = {player: _OWN_SPREAD @ joint.mean(axis=1) for player, joint in joints.items()}
    posteriors = {}
    for player, joint in joints.items():
        table = TABLE_SPREADS.copy()
        for other in by_table.keys() - {player}:
            table *= by_table[other] / by_table[other].max()
        posterior = (table @ _OWN_SPREAD)[:, None] * joint
        posteriors[player] = posterior / posterior.sum(axis=0).mean()
    return posteriors


def predicted(posterior: Density, confidence: float) -> Density:
    """The density of a player's next bearing, if it comes with this confidence."""
    rows = convolved(posterior, likelihood(Bearing(0.0, confidence)))
    return np.asarray(rows.sum(axis=0))
