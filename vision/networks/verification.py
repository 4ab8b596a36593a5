"""Which candidates are pigs, and which are clutter or a pig already counted."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from vision.common.arrays import Floats
from vision.networks.classifier import Prediction
from vision.networks.heads import Cue
from vision.reading import Box

SURE = 0.8
# The log odds needed by: a pig in a heap, one of the size expected, and any other.
_IN_A_HEAP, _EXPECTED, _UNEXPECTED = -0.2, 1.0, 2.0
_HEAPED = 0.3
"""With less chance than this of lying clear, a pig is taken to be in a heap."""


class Candidate(NamedTuple):
    prediction: Prediction
    score: float
    """The detector's."""
    known: Prediction | None = None
    """The pig that the classifier was told to pass over."""


class Verified(NamedTuple):
    prediction: Prediction
    probability: float
    hidden: bool = False
    """Whether it showed only to the look for a hidden partner, as a dark shadow may too."""

    @property
    def is_sure(self) -> bool:
        return self.probability > SURE


def evidence(candidate: Candidate, pigs: Sequence[Prediction]) -> Floats:
    """A constant; both networks' logits; the keypoint sigma; and overlaps with the `pigs` counted.

    The sigma tells most: the classifier cannot place a snout and four feet on a biscuit.
    """
    seen, covered, outlined = candidate.prediction, 0.0, 0.0
    if near := [pig for pig in pigs if pig.box.intersection(seen.box).area]:
        covered = float(np.max([pig.covers(seen.filling) for pig in near], axis=0).mean())
        outlined = float(near[0].covers(seen.filling, 1).mean()) if len(pigs) == 1 else 0.0
    own = _logit(candidate.score), _logit(seen.is_pig), math.log(max(seen.sigma, 0.02) / 0.05)
    return np.array([1, *own, covered, outlined, covered * (len(pigs) > 1)])


@dataclass(frozen=True)
class Verifier:
    """Logistic regression on `evidence`, applied greedily."""

    weights: tuple[float, ...]

    def log_odds(self, candidate: Candidate, pigs: Sequence[Prediction] = ()) -> float:
        """That it is a pig, and none of those counted."""
        return float(evidence(candidate, pigs) @ self.weights)

    def ranked(self, candidates: Sequence[Candidate]) -> list[Candidate]:
        """Clearest first, so that a poor second view of a pig never displaces a good one."""
        return sorted(candidates, key=lambda one: (one.known is not None, -self.log_odds(one)))

    def verify(self, candidates: Sequence[Candidate], pig_size: float | None) -> list[Verified]:
        ranked = self.ranked(candidates)
        if pigs := self._count(ranked, pig_size, _UNEXPECTED):
            return pigs
        # Each pig of a heap blurs the other, so two may pass where one alone would not.
        pigs = self._count(ranked, pig_size, _IN_A_HEAP)
        if len(pigs) != 2 or not all(_is_heaped(pig.prediction) for pig in pigs):
            return []
        return pigs if pigs[0].prediction.box.intersection(pigs[1].prediction.box).area else []

    def heap(self, candidates: Sequence[Candidate]) -> Prediction | None:
        """The best candidate, if it may have failed only for lying in a heap."""
        for best in self.ranked(candidates)[:1]:
            if self.log_odds(best) > _IN_A_HEAP and _is_heaped(best.prediction):
                return best.prediction
        return None

    def _count(
        self, ranked: Sequence[Candidate], pig_size: float | None, needed_by_first: float
    ) -> list[Verified]:
        pigs: list[Verified] = []
        for candidate in ranked:
            seen, known, counted = candidate.prediction, candidate.known, [p[0] for p in pigs]
            if repeats(candidate, counted):
                continue
            odds, needed = self.log_odds(candidate, counted), needed_by_first
            if len(counted) == 1 and (known or of_a_size(seen.box, counted[0].box.side)):
                needed = 0  # A pig is expected to have one fellow of its size.
            elif pig_size and of_a_size(seen.box, pig_size):
                needed = min(needed_by_first, _EXPECTED)
            elif counted:
                needed = _UNEXPECTED
            hidden = known is not None and (odds <= needed or same_pig(seen, known))
            if known:
                vouched = _vouched_for(seen, known) if known in counted else -math.inf
                odds = vouched if same_pig(seen, known) else max(odds, vouched)
            if odds > needed:
                pigs.append(Verified(seen, 1 / (1 + math.exp(-odds)), hidden))
        return pigs


def repeats(candidate: Candidate, pigs: Sequence[Prediction]) -> bool:
    """The known pig is excepted: its partner may lie on it, snout over snout."""
    seen, others = candidate.prediction, (pig for pig in pigs if pig is not candidate.known)
    return any(same_pig(seen, pig) or part_of(seen.box, pig.box) for pig in others)


def same_pig(one: Prediction, other: Prediction, reach: float = 0.15) -> bool:
    """Stacked pigs may share a box, but not their snouts and feet."""
    apart = float(np.median(np.linalg.norm(one.landmarks - other.landmarks, axis=1)))
    return apart < reach * max(one.box.side, other.box.side) or one.box.iou(other.box) > 0.88


def part_of(box: Box, whole: Box) -> bool:
    """Two pigs side by side are of one size, so a small box inside a pig is an ear or a leg."""
    return box.side < 0.5 * whole.side and box.intersection(whole).area > 0.6 * box.area


def of_a_size(box: Box, side: float) -> bool:
    return 0.5 < box.side / side < 2


def _is_heaped(pig: Prediction) -> bool:
    return bool(pig.cues[Cue.CLEAR] < _HEAPED)


def _vouched_for(partner: Prediction, known: Prediction) -> float:
    """A pig under another is blurred and covered by nature, so their cues must agree instead."""
    counterparts = partner.cues[[Cue.TOUCHING, Cue.ON_TOP, Cue.UNDER]]
    agreement = _logit(float(known.cues[Cue.TOUCHING :] @ counterparts**0.7))
    return min(0.6 * (_logit(partner.is_pig) + agreement), agreement + 1.5)


def _logit(chance: float) -> float:
    chance = min(max(chance, 0.003), 0.997)
    return math.log(chance / (1 - chance))
