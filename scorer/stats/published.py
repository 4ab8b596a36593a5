"""The counts from John C. Kern's 6,000 throws."""

from collections import Counter
from functools import cache
from itertools import product

from scorer.rules import OINKER, Throw, ThrowName
from vision.reading import Pose

CREDIT = "Kern's 6,000 throws (Journal of Statistics Education 14(3), 2006)"

POSES = {
    Pose.SIDE_NO_DOT: 4180,
    Pose.SIDE_DOT: 3607,
    Pose.RAZORBACK: 2674,
    Pose.TROTTER: 1057,
    Pose.SNOUTER: 363,
    Pose.LEANING_JOWLER: 73,
}
"""Of the pigs that lay apart."""

THROWS = {
    ThrowName.PIG_OUT: 1279,
    ThrowName.SIDER: 1304,
    ThrowName.RAZORBACK: 1678,
    ThrowName.TROTTER: 659,
    ThrowName.SNOUTER: 235,
    ThrowName.LEANING_JOWLER: 49,
    ThrowName.DOUBLE_RAZORBACK: 308,
    ThrowName.DOUBLE_TROTTER: 45,
    ThrowName.DOUBLE_SNOUTER: 2,
    ThrowName.DOUBLE_LEANING_JOWLER: 1,
    ThrowName.MIXED_COMBO: 417,
    ThrowName.OINKER: 23,
    ThrowName.PIGGYBACK: 0,
}

POINTS = {1: 1304, 5: 2337, 10: 508, 15: 171, 20: 373, 25: 2, 40: 2, 60: 1}
"""Of the throws that scored."""

SCORES = {0: sum(THROWS.values()) - sum(POINTS.values())} | POINTS
"""Of all the throws."""


@cache
def throw_chances() -> dict[Throw, float]:
    """Each name has its count, shared among its pairs of poses by how common those poses are."""
    weights = {Throw(a, b): POSES[a] * POSES[b] for a, b in product(POSES, POSES)} | {OINKER: 1}
    named: Counter[ThrowName] = Counter()
    for throw, weight in weights.items():
        named[throw.name] += weight
    total = sum(THROWS.values())
    return {t: THROWS[t.name] / total * weight / named[t.name] for t, weight in weights.items()}


@cache
def chance_of(throw: Throw) -> float:
    """That a throw is called the same, as in a Hog Call."""
    same = (one for one in throw_chances() if one.name is throw.name)
    if throw.name is ThrowName.MIXED_COMBO:
        same = (one for one in same if set(one.poses) == set(throw.poses))
    return sum(throw_chances()[one] for one in same)


def is_rare(throw: Throw) -> bool:
    """Such throws come about twice in a game of two."""
    return throw.points > 0 and chance_of(throw) < 1 / 80
