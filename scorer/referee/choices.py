"""Every throw that can be picked on the page, the likeliest first."""

import math
from collections.abc import Sequence
from itertools import combinations_with_replacement

from scorer.rules import OINKER, PIGGYBACK, Throw
from vision.reading import Contact, Pig, Pose

_COMMONEST_FIRST = (
    Pose.SIDE_NO_DOT,
    Pose.SIDE_DOT,
    Pose.RAZORBACK,
    Pose.TROTTER,
    Pose.SNOUTER,
    Pose.LEANING_JOWLER,
)
_FLOOR = 1e-4
_NEAR = 0.1
"""Pigs whose boxes are within this many lengths could be touching."""


def every_throw() -> list[Throw]:
    """By points, so that each keeps its place on the page."""
    pairs = [Throw(b, a) for a, b in combinations_with_replacement(_COMMONEST_FIRST, 2)]
    return [*sorted(pairs, key=lambda throw: throw.points), OINKER, PIGGYBACK]


def alternatives(pigs: Sequence[Pig], read: Throw | None) -> list[Throw]:
    """What a throw might be other than `read`, with poses in the order of `pigs`."""
    others = [throw for throw in every_throw() if read is None or not alike(throw, read)]
    others = [_best_order(throw, pigs) for throw in others]
    if not pigs:
        return others
    return sorted(others, key=lambda throw: -_likelihood(throw, pigs, read))


def alike(one: Throw, other: Throw) -> bool:
    """Whether they differ only in which pig is which, or in the poses of pigs in contact."""
    if one.contact is not Contact.APART:
        return one.contact is other.contact
    return other.contact is Contact.APART and sorted(one.poses) == sorted(other.poses)


def poses_for(throw: Throw, pigs: Sequence[Pig]) -> tuple[Pose | None, Pose | None]:
    """Which pig has which pose. Players name only the pair, so this can stay unknown."""
    if throw.contact is not Contact.APART:
        return None, None
    best = _best_order(throw, pigs)
    as_read = (best.first, best.second) == tuple(pig.pose for pig in pigs)
    if as_read or best.first is best.second or _fit(best, pigs) > 2 * _fit(_swapped(best), pigs):
        return best.first, best.second
    return None, None


def _swapped(throw: Throw) -> Throw:
    return Throw(throw.second, throw.first, throw.contact)


def _best_order(throw: Throw, pigs: Sequence[Pig]) -> Throw:
    return max(throw, _swapped(throw), key=lambda order: _fit(order, pigs))


def _fit(throw: Throw, pigs: Sequence[Pig]) -> float:
    return math.prod(_chance(pig, pose) for pig, pose in zip(pigs, throw.poses, strict=False))


def _chance(pig: Pig, pose: Pose) -> float:
    chance = pig.chances.get(pose, pig.confidence if pose is pig.pose else 0)
    return max(chance, _FLOOR)


def _likelihood(throw: Throw, pigs: Sequence[Pig], read: Throw | None) -> float:
    if throw.contact is Contact.APART:
        return _fit(throw, pigs)
    if read is not None and read.contact is not Contact.APART:
        return 0.2
    if len(pigs) != 2:
        return 0
    shared = pigs[0].box.intersection(pigs[1].box)
    if min(shared.width, shared.height) < -_NEAR * pigs[0].box.side:
        return 0
    return 0.2 if throw.contact is Contact.TOUCHING else 0.001
