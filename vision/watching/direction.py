"""The side of the picture that a throw came from. Places are complex numbers, x + iy.

The pigs' flight, and where the arm came in, say it to about 20 degrees, since both depend on where
the throw was aimed. A hand that goes straight out and back says it to about 5, wherever it reaches.
"""

import cmath
import math
from collections.abc import Sequence

import numpy as np

from vision.networks.arrival import Way
from vision.watching.arms import Reach, Shift, reach_in, shifts
from vision.watching.arrivals import Movement
from vision.watching.events import Direction
from vision.watching.observation import TrackedPig
from vision.watching.thumbnail import Thumbnail

_BEFORE_REST = 1.2
"""Seconds in which the throwing arm is looked for."""
_BEYOND = 4
"""The thrower is this many times as far outside the picture as the arm's middle is inside."""
_WITHOUT_AN_ARM, _WITHOUT_A_LINE = 0.8, 0.85
"""The share of confidence that is left without each."""
_CLEAR_STEP = 0.4
"""Pig lengths. A longer step counts for no more, since the flow loses quick hands."""
_LINE_WEIGHT, _STRAIGHTNESS = 14, 5
"""A hand's line outweighs the rest, but by a steep power: a swing across the body says little."""


def direction_of(
    pigs: Sequence[TrackedPig], steps: Sequence[Movement], now: Thumbnail
) -> Direction | None:
    """None if neither the pigs' flight nor an arm was seen."""
    thrown = [pig for pig in pigs if pig.way is Way.THROWN]
    landed = thrown or [pig for pig in pigs if pig.way in (Way.PLACED, Way.HELD)]
    if not landed:
        return None
    rows, columns = now.pixels.shape[:2]
    centre, length = complex(columns, rows) / 2, landed[0].box.side * now.scale
    landing = sum(complex(*pig.box.centre) for pig in landed) * now.scale / len(landed)
    bearing = sum((pig.arrival.bearing for pig in thrown), 0j) / len(landed)
    reaches = _last_reach(steps, now, min(pig.since for pig in landed), length)
    if not (thrown or reaches):
        return None

    votes, from_pigs, weights = 0j, 0j, 0.0
    for arm in (arm for reach in reaches for arm in reach.arms):
        thrower = arm.entry + _BEYOND * (arm.entry - arm.middle)
        # The hand that picked the pigs up may have been another player's.
        agreement = _dot(_unit(thrower - landing), bearing)
        weight = math.sqrt(arm.area) / length * math.exp(2.5 * (agreement - abs(bearing)))
        votes, weights = votes + weight * _unit(thrower - centre), weights + weight
        from_pigs += weight * _unit(thrower - landing)
    flight = _unit(landing + _unit(bearing) * columns / 2 - centre)
    mean = (votes + flight) / (weights + 1)
    support = _WITHOUT_AN_ARM * min(abs(bearing), 1)
    rough = _WITHOUT_A_LINE * (weights + support) / (weights + 1) * abs(mean) ** 3

    line = _line_of_travel(shifts(reaches), length)
    # Its nearer end is the thrower's. A line that runs across has no such end, and fades.
    line *= min(max(3 * _dot(_unit(line), _unit(_unit(from_pigs) + bearing)), -1), 1)
    angle = math.degrees(cmath.phase((_unit(mean) + line) * 1j)) % 360
    return Direction(angle, (rough + abs(line)) / (1 + abs(line)))


def _last_reach(
    steps: Sequence[Movement], now: Thumbnail, rested: float, pig_length: float
) -> list[Reach]:
    """The last unbroken run of thumbnails with an arm that began before the pigs `rested`."""
    run: list[Reach] = []
    in_time = False
    for step in reversed(steps):
        if step.after.time < rested - _BEFORE_REST:
            break
        if (reach := reach_in(step.after, now, pig_length)).arms:
            run, in_time = [reach, *run], step.after.time <= rested
        elif in_time:
            break
        else:
            run = []
    return run


def _line_of_travel(moves: Sequence[Shift], pig_length: float) -> complex:
    """Either way along it. The length is its weight, against 1 for all other evidence."""
    clear = [min(abs(move.step) / pig_length / _CLEAR_STEP, 1) for move in moves]
    weights = np.array(clear) * np.exp([-4 * move.misfit for move in moves])
    if not (total := float(weights.sum())):
        return 0j
    # Doubling the angles makes in and out the same. Mean shift then sheds the strays.
    doubled = np.array([_unit(move.step) ** 2 for move in moves])
    mode = mean = complex(weights @ doubled) / total
    for _ in range(3):
        mode = complex(weights * np.exp(3 * (doubled * _unit(mode).conjugate()).real) @ doubled)
    return _unit(cmath.sqrt(mode)) * _LINE_WEIGHT * abs(mean) ** _STRAIGHTNESS * min(total / 2, 1)


def _dot(one: complex, other: complex) -> float:
    return (one * other.conjugate()).real


def _unit(vector: complex) -> complex:
    return vector / abs(vector) if vector else 0j
