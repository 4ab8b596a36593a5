"""For how long a hand was over two pigs that lie close together.

Setting pigs down takes a hand half a second or more at the place. A throwing hand is gone sooner.
"""

from collections.abc import Iterable, Sequence
from itertools import compress, groupby, takewhile
from statistics import fmean
from typing import NamedTuple

from vision.networks.sentry import Place, Sighting

_LATELY = 0.55
"""Seconds before both pigs were at rest and in view."""
_HOLDS = {Place.BARE: 0, Place.COVERED: 1, Place.STIRRED: 1, Place.SAME: 1.5}
"""A hand beside a pig at rest says more than one that may be high over it."""


class Cover(NamedTuple):
    """Of the longest spells that ended lately, in seconds."""

    touching: float
    """Of a hand being on both pigs, or right beside them."""
    hiding: float
    """For how much of that spell it hid both."""
    holding: float
    """Of its seeming to hold a pig: the mean for the two."""
    tumbled: bool
    """Whether a pig was still tumbling when the hand had gone."""
    midway: float
    """The time in the middle of the touching."""

    @classmethod
    def of(cls, times: Sequence[float], pairs: Sequence[tuple[Sighting, Sighting]]) -> "Cover":
        """From the time of each glimpse, oldest first, and what it shows of the two places."""
        unsettled = (any(each.place is not Place.SAME for each in pair) for pair in pairs)
        settled = max(compress(times, unsettled), default=times[-1])
        ages = [settled - time for time in times]
        step = (times[-1] - times[0]) / max(len(times) - 1, 1)
        touching = _spell(ages, (one.is_handled and other.is_handled for one, other in pairs))
        hiding = sum(all(each.place is Place.COVERED for each in pairs[k]) for k in touching)
        places = list(zip(*pairs, strict=True))
        holding = fmean(_holding(ages, place) for place in places)
        tumbled, midway = any(map(_tumbled, places)), fmean([times[k] for k in touching] or times)
        return cls(len(touching) * step, hiding * step, holding * step, tumbled, midway)


def _holding(ages: Sequence[float], sightings: Sequence[Sighting]) -> float:
    spell = _spell(ages, (each.is_handled for each in sightings))
    return sum(_HOLDS[sightings[k].place] for k in spell)


def _tumbled(sightings: Sequence[Sighting]) -> bool:
    alone = takewhile(lambda each: not each.is_handled, reversed(sightings))
    return any(each.is_tumbling for each in alone)


def _spell(ages: Sequence[float], held: Iterable[bool]) -> list[int]:
    """The glimpses of the longest run that ended lately."""
    runs = (list(run) for yes, run in groupby(range(len(ages)), list(held).__getitem__) if yes)
    return max((run for run in runs if ages[run[-1]] < _LATELY), key=len, default=[])
