"""For how long a hand was over two pigs that lie close together.

Setting pigs down takes a hand half a second or more at the place. A throwing hand is gone sooner.
"""

from collections.abc import Sequence
from itertools import groupby, takewhile
from operator import itemgetter
from typing import NamedTuple

from vision.networks.sentry import Place, Sighting

_LATELY = 0.7
"""Seconds."""


class Cover(NamedTuple):
    """The longest spells, in seconds, that ended lately."""

    hiding: float
    """Of a hand hiding both pigs."""
    touching: float
    """Of its being on both, or right beside them."""
    tumbled: bool
    """Whether a pig was still tumbling when the hand had gone."""

    @classmethod
    def of(cls, ages: Sequence[float], pairs: Sequence[tuple[Sighting, Sighting]]) -> "Cover":
        """From the age of each glimpse, oldest first, and what it shows of the two places."""
        hiding = [all(each.place is Place.COVERED for each in pair) for pair in pairs]
        touching = [all(each.is_handled for each in pair) for pair in pairs]
        tumbled = any(_tumbled(sightings) for sightings in zip(*pairs, strict=True))
        return cls(_spell(ages, hiding), _spell(ages, touching), tumbled)


def _tumbled(sightings: Sequence[Sighting]) -> bool:
    alone = takewhile(lambda each: not each.is_handled, reversed(sightings))
    return sum(each.is_tumbling for each in alone) > 1


def _spell(ages: Sequence[float], held: Sequence[bool]) -> float:
    step = (ages[0] - ages[-1]) / max(len(ages) - 1, 1)
    runs = (list(run) for yes, run in groupby(zip(held, ages, strict=True), itemgetter(0)) if yes)
    return max((run[0][1] - run[-1][1] + step for run in runs if run[-1][1] < _LATELY), default=0)
