"""What a throw is worth on average."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from scorer.rules import Throw
from scorer.stats import published
from scorer.stats.study import Sample
from vision.common.intervals import Z_95
from vision.reading import Pose

_FEWEST_FOR_AN_INTERVAL = 10
"""In throws. The interval is the normal one, which a handful of scores does not bear out."""


@dataclass(frozen=True)
class MeanScore:
    """Points a throw, with a 95% interval. `paired`: of any two of the loose pigs counted."""

    mean: float
    low: float | None
    high: float | None
    published: float
    paired: bool = False

    @classmethod
    def of(cls, sample: Sample) -> Self | None:
        """None where it cannot be known, as from a tally that does not split up Mixed Combos."""
        throws, pigs = sample.throws.total(), sample.poses.total()
        if paired := pigs > max(1, 2 * throws):
            (mean, error), theirs = _of_pairs(sample.poses), _of_pairs(published.POSES)[0]
        elif throws and sample.points.total() == throws:
            (mean, error), theirs = _of_throws(sample.points), _of_throws(published.SCORES)[0]
        else:
            return None
        low, high = max(0.0, round(mean - Z_95 * error, 4)), round(mean + Z_95 * error, 4)
        enough = max(throws, pigs / 2) >= _FEWEST_FOR_AN_INTERVAL
        return cls(
            round(mean, 4),
            low if enough else None,
            high if enough else None,
            round(theirs, 4),
            paired,
        )


def _of_throws(points: Mapping[int, int]) -> tuple[float, float]:
    """The mean and its standard error."""
    return _mean_and_error([(float(score), count) for score, count in points.items()])


def _of_pairs(poses: Mapping[Pose, int]) -> tuple[float, float]:
    """Over every pair of pigs: a U-statistic, whose error is twice that of one pig's mean."""
    total = sum(poses.values())

    def with_the_others(pose: Pose) -> float:
        others = Counter(poses) - Counter([pose])
        return sum(Throw(pose, other).points * n for other, n in others.items()) / (total - 1)

    mean, error = _mean_and_error([(with_the_others(pose), n) for pose, n in poses.items()])
    return mean, 2 * error


def _mean_and_error(counted: list[tuple[float, int]]) -> tuple[float, float]:
    total = sum(count for _, count in counted)
    mean = sum(value * count for value, count in counted) / total
    variance = sum((value - mean) ** 2 * count for value, count in counted) / max(1, total - 1)
    return mean, math.sqrt(variance / total)
