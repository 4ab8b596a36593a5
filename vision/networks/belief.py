"""Which candidates are pigs, and which are clutter or a pig already counted."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vision.arrays import Floats
from vision.networks.glance import Glance
from vision.reading import Box

SURE = 0.8
_UNEXPECTED = 2.0

# Log odds for each item of `evidence`, near a logistic fit to rendered pairs and real clutter.
_WEIGHTS = np.array([-4.2, 0.9, 1.1, -2.5, -2.6, 5.5, -3.5])


class Candidate(NamedTuple):
    look: Glance
    score: float
    """The finder's."""


class Spotted(NamedTuple):
    look: Glance
    belief: float


def _log_odds(chance: float) -> float:
    chance = min(max(chance, 0.003), 0.997)
    return math.log(chance / (1 - chance))


def evidence(candidate: Candidate, pigs: Sequence[Glance]) -> Floats:
    """For and against a candidate, given the pigs counted so far."""
    look, covered, expected = candidate.look, 0.0, 0.0
    if near := [pig for pig in pigs if pig.box.intersection(look.box).area]:
        covered = float(np.max([pig.covers(look.filling) for pig in near], axis=0).mean())
        expected = float(near[0].covers(look.filling, 1).mean()) if len(pigs) == 1 else 0.0
    vague = math.log(max(look.vagueness, 0.02) / 0.05)
    own = _log_odds(candidate.score), _log_odds(look.is_pig), vague
    return np.array([1, *own, covered, expected, covered * (len(pigs) > 1)])


def believed(candidates: Sequence[Candidate]) -> list[Spotted]:
    """Clearest first, so that a poor second view of a pig never displaces a good one."""
    pigs: list[Spotted] = []
    for candidate in sorted(candidates, key=lambda one: -float(evidence(one, []) @ _WEIGHTS)):
        look, counted = candidate.look, [pig.look for pig in pigs]
        if any(same_pig(look, pig) or part_of(look.box, pig.box) for pig in counted):
            continue
        odds = float(evidence(candidate, counted) @ _WEIGHTS)
        # A pig is expected to have one fellow of its size. Any other must make a stronger case.
        fellow = len(counted) == 1 and 0.5 < look.box.side / counted[0].box.side < 2
        if odds > (0 if fellow else _UNEXPECTED):
            pigs.append(Spotted(look, 1 / (1 + math.exp(-odds))))
    return pigs


def part_of(box: Box, whole: Box) -> bool:
    """Two pigs side by side are of one size, so a small box inside a pig is an ear or a leg."""
    return box.side < 0.5 * whole.side and box.intersection(whole).area > 0.6 * box.area


def same_pig(one: Glance, other: Glance, reach: float = 0.15) -> bool:
    """Stacked pigs may share a box, but not their snouts and feet."""
    apart = float(np.median(np.linalg.norm(one.landmarks - other.landmarks, axis=1)))
    return apart < reach * max(one.box.side, other.box.side) or one.box.iou(other.box) > 0.88
