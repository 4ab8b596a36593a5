"""What the pigs that have come to rest amount to, given how each arrived."""

from vision.reading import Reading
from vision.watching.events import Trouble
from vision.watching.herd import Spot
from vision.watching.hindsight import Arrival
from vision.watching.lookout import Lookout
from vision.watching.throw import UnderWay

_HANDS_REACH = 2.0
"""Pig lengths."""


def free_pigs(lookout: Lookout) -> list[Spot]:
    """Those that came into the throwing area with no hand on them."""
    free = (Arrival.THROWN, Arrival.CUT)
    return [spot for spot in lookout.herd.fresh if spot.arrival in free and lookout.in_area(spot)]


def landed_pair(lookout: Lookout, throw: UnderWay | None) -> list[Spot]:
    """The two pigs of a throw, or none."""
    fresh = [spot for spot in lookout.herd.fresh if lookout.in_area(spot)]
    free = free_pigs(lookout)
    if len(free) == 2:
        return free
    if len(fresh) != 2 or not all(spot.arrival for spot in fresh):
        return []
    if free:  # The throwing hand may have hidden the other as it landed.
        return fresh
    if any(spot.arrival is not Arrival.HANDLED for spot in fresh):
        return []
    one, other = fresh
    flew = throw is not None and throw.loose > 1 and min(one.since, other.since) - throw.began < 1
    apart = one.box.distance(other.box) / max(one.box.side, other.box.side)
    scattered = abs(one.since - other.since) < 0.5 and apart > _HANDS_REACH
    thrown = (flew or scattered) and not any(lookout.hindsight.is_held(s.box) for s in fresh)
    return fresh if thrown else []


def only_shifted(lookout: Lookout, moved: list[Spot], *, untouched: bool) -> bool:
    """Whether the fresh pigs are the last throw's `moved` ones: one alone, or both a little."""
    fresh = lookout.herd.fresh
    if not moved or len(moved) != len(fresh) or not all(spot.arrival for spot in fresh):
        return False
    if len(moved) == 1:
        return True
    ways = {Arrival.STIRRED, Arrival.THROWN} if untouched else {Arrival.STIRRED}
    return {spot.arrival for spot in fresh} <= ways and all(
        any(spot.box.distance(box) < spot.box.side for spot in fresh)
        for box in lookout.boxes(moved)
    )


def trouble_with(throw: UnderWay, left: Reading) -> Trouble | None:
    """Why a throw that never showed two pigs must be asked about; None if it was no throw."""
    if len(left.pigs) > 2:
        return Trouble.CROWDED
    lay_alone = throw.alone_since is not None and throw.active - throw.alone_since > 0.6
    if left.pigs or lay_alone:
        return Trouble.ONE_PIG
    return Trouble.SNATCHED if throw.loose > 1 else None


def not_pigs(spots: list[Spot], reading: Reading) -> list[Spot]:
    """Those that the reader turned down."""
    return [spot for spot in spots if all(pig.box.iou(spot.box) < 0.4 for pig in reading.pigs)]
