"""What a throw was worth on average."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from scorer.stats import published
from scorer.stats.study import Sample
from vision.common.intervals import Z_95

_FEWEST_FOR_AN_INTERVAL = 10
"""In throws. The interval is the normal one, which a handful of scores does not bear out."""


@dataclass(frozen=True)
class MeanScore:
    """Points a throw, with a 95% interval. Pigs that were counted singly have no part in it."""

    mean: float
    low: float | None
    high: float | None
    published: float

    @classmethod
    def of(cls, sample: Sample) -> Self | None:
        """None where it cannot be known, as from a tally that does not split up Mixed Combos."""
        if not 0 < (throws := sample.throws.total()) == sample.points.total():
            return None
        mean, theirs = _mean(sample.points), round(_mean(published.SCORES), 4)
        if throws < _FEWEST_FOR_AN_INTERVAL:
            return cls(round(mean, 4), None, None, theirs)
        squares = sum((score - mean) ** 2 * count for score, count in sample.points.items())
        reach = Z_95 * math.sqrt(squares / (throws - 1) / throws)
        return cls(round(mean, 4), max(0.0, round(mean - reach, 4)), round(mean + reach, 4), theirs)


def _mean(points: Mapping[int, int]) -> float:
    return sum(score * count for score, count in points.items()) / sum(points.values())
