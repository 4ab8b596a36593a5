"""Which candidates are pigs, and which are clutter or a pig already counted."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vision.arrays import Floats
from vision.networks.glance import Glance
from vision.networks.heads import Cue
from vision.reading import Box

SURE = 0.8
FAINT, _EXPECTED, _UNEXPECTED = -0.2, 1.0, 2.0
"""Log odds."""

# Log odds for each item of `evidence`, near a logistic fit to rendered pairs and real clutter.
_WEIGHTS = np.array([-4.2, 0.9, 1.1, -2.5, -2.6, 5.5, -3.5])


class Candidate(NamedTuple):
    look: Glance
    score: float
    """The finder's."""
    known: Glance | None = None
    """The pig that the reader was told to pass over."""


class Spotted(NamedTuple):
    look: Glance
    belief: float
    hidden: bool = False
    """Whether it showed only to a look under the other pig, as a dark shadow may too."""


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


def odds(candidate: Candidate, pigs: Sequence[Glance] = ()) -> float:
    """The log odds that it is a pig, and none of those counted."""
    return float(evidence(candidate, pigs) @ _WEIGHTS)


def believed(candidates: Sequence[Candidate], pig_size: float | None = None) -> list[Spotted]:
    """Clearest first, so that a poor second view of a pig never displaces a good one."""
    ranked = sorted(candidates, key=lambda one: (one.known is not None, -odds(one)))
    if pigs := _counted(ranked, pig_size, _UNEXPECTED):
        return pigs
    # Each pig of a heap makes the other vague, so two may pass where one alone would not.
    pigs = _counted(ranked, pig_size, FAINT)
    heap = len(pigs) == 2 and pigs[0].look.box.intersection(pigs[1].look.box).area
    return pigs if heap and all(pig.look.cues[Cue.CLEAR] < 0.3 for pig in pigs) else []


def _counted(ranked: Sequence[Candidate], pig_size: float | None, first: float) -> list[Spotted]:
    pigs: list[Spotted] = []
    for candidate in ranked:
        look, known, counted = candidate.look, candidate.known, [pig.look for pig in pigs]
        # One pig may lie snout over snout on the one that is known.
        others = [pig for pig in counted if pig is not known]
        if any(same_pig(look, pig) or part_of(look.box, pig.box) for pig in others):
            continue
        if any(_is_flank(look, pig) for pig in counted):
            continue
        # A pig is expected to have one fellow of its size. Any other must make a stronger case.
        case, needed = odds(candidate, counted), _UNEXPECTED if counted else first
        if len(counted) == 1 and (known or of_a_size(look.box, counted[0].box.side)):
            needed = 0
        elif pig_size and of_a_size(look.box, pig_size):
            needed = min(needed, _EXPECTED)
        hidden = known is not None and (case <= needed or same_pig(look, known))
        if known:
            heaped = _heaped_odds(look, known) if known in counted else -math.inf
            case = heaped if same_pig(look, known) else max(case, heaped)
        if case > needed:
            pigs.append(Spotted(look, 1 / (1 + math.exp(-case)), hidden))
    return pigs


def of_a_size(box: Box, side: float) -> bool:
    return 0.5 < box.side / side < 2


def _heaped_odds(look: Glance, known: Glance) -> float:
    """A pig under another is vague and covered by nature, so each must vouch for the other."""
    mirrored = look.cues[[Cue.TOUCHING, Cue.ON_TOP, Cue.UNDER]]
    heaped = float(known.cues[Cue.TOUCHING :] @ mirrored**0.7)
    return min(0.6 * (_log_odds(look.is_pig) + _log_odds(heaped)), _log_odds(heaped) + 1.5)


def part_of(box: Box, whole: Box) -> bool:
    """Two pigs side by side are of one size, so a small box inside a pig is an ear or a leg."""
    return box.side < 0.5 * whole.side and box.intersection(whole).area > 0.6 * box.area


def _is_flank(look: Glance, pig: Glance) -> bool:
    """A pig that hides nearly all of another shows it, by being off the table."""
    inside = look.box.intersection(pig.box).area > 0.88 * look.box.area
    return inside and look.box.side < 0.75 * pig.box.side and bool(pig.cues[Cue.CLEAR] > 0.5)


def same_pig(one: Glance, other: Glance, reach: float = 0.15) -> bool:
    """Stacked pigs may share a box, but not their snouts and feet."""
    apart = float(np.median(np.linalg.norm(one.landmarks - other.landmarks, axis=1)))
    return apart < reach * max(one.box.side, other.box.side) or one.box.iou(other.box) > 0.88
