"""What one result, or one row of a list of throws, says was thrown."""

from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from scorer.rules import OINKER, PIGGYBACK, Origin, Throw, ThrowName
from scorer.stats.spelling import (
    is_yes,
    pair_named,
    read_count,
    read_pose,
    throw_named,
    whole_number,
    word,
)
from scorer.stats.study import Landing, Omission, Sample

Fields = Mapping[str, Any]

TOUCHING = {ThrowName.OINKER: OINKER, ThrowName.PIGGYBACK: PIGGYBACK}
_CONTACTS = {"touching": OINKER, "stacked": PIGGYBACK}
_UNCOUNTED = {"nothrow": Omission.NO_THROW, "error": Omission.UNREADABLE}
_OTHER_MOVES = "banked", "called", "skipped"


class _Pig(NamedTuple):
    pose: object
    touching: object
    sure: object


class _Said(NamedTuple):
    """The fields that matter. A long file has few different ones."""

    status: object
    action: object
    origin: object
    times: object
    duplicate_of: object
    contact: object
    points: object
    pose_1: object
    pose_2: object
    throw: object
    pigs: tuple[tuple[object, ...], ...]


USED = (
    "status",
    "action",
    "origin",
    "count",
    "duplicate_of",
    "contact",
    "points",
    "pose_1",
    "pose_2",
)


class Meaning(NamedTuple):
    landing: Landing = Landing()
    unsure: Landing = Landing()
    left_out: tuple[tuple[Omission, int], ...] = ()
    warning: str = ""
    """For a row that contradicts itself."""

    def add_to(self, sample: Sample) -> None:
        sample.add(self.landing)
        for why, count in self.left_out:
            sample.leave_out(why, count)
        if self.unsure.poses or self.unsure.name:
            sample.unsure[self.unsure] += 1


def meaning_of(fields: Fields, include_unsure: bool = False) -> Meaning:
    """Raises ValueError for fields that make no sense."""
    pigs, throw = fields.get("pigs"), fields.get("throw")
    if str(throw).isdecimal():  # A list may number its throws.
        throw = None
    try:
        listed = pigs if isinstance(pigs, list) else ()
        each = tuple([(pig.get("pose"), pig.get("touching"), pig.get("sure")) for pig in listed])
        return _meaning((*map(fields.get, USED), throw, each), include_unsure)
    except (AttributeError, TypeError):
        raise ValueError("it is cut short or garbled") from None


@lru_cache(maxsize=4096)
def _meaning(values: tuple[Any, ...], include_unsure: bool) -> Meaning:
    said = _Said(*values)
    if said.status is not None:
        return _of_result(said, include_unsure)
    if said.action is None:
        return _of_throw(said, None if said.times is None else read_count(said.times))
    if word(said.action) in _OTHER_MOVES:
        return Meaning()
    if word(said.action) not in ("thrown", "throw"):
        raise ValueError(f"{said.action!r} is not an action of a game's history")
    if said.origin == Origin.COMPUTER:
        return _left_out(Omission.COMPUTER)
    # In a game's history, `counts` says whether the throw stands.
    stands = said.times is None or is_yes(said.times)
    return _of_throw(said) if stands else _left_out(Omission.REMOVED)


def _left_out(why: Omission) -> Meaning:
    return Meaning(left_out=((why, 1),))


def _of_result(said: _Said, include_unsure: bool) -> Meaning:
    if (status := word(said.status)) in _UNCOUNTED:
        return _left_out(_UNCOUNTED[status])
    if status not in ("scored", "unsure"):
        raise ValueError(f"{said.status!r} is not a status" if status else "it has no status")
    if word(said.duplicate_of):
        return _left_out(Omission.DUPLICATE)
    is_sure = include_unsure or status == "scored"
    if len(said.pigs) not in (0, 2):
        return _of_loose_pigs([_Pig(*pig) for pig in said.pigs], is_sure)
    if is_sure:
        return _of_throw(said)
    with suppress(ValueError):  # It is left out with or without a best reading.
        best = _of_throw(said)
        return _left_out(Omission.UNSURE)._replace(unsure=best.landing, warning=best.warning)
    return _left_out(Omission.UNSURE)


def _of_loose_pigs(pigs: list[_Pig], all_sure: bool) -> Meaning:
    apart = [pig for pig in pigs if word(pig.pose) and not is_yes(pig.touching)]
    sure = tuple(read_pose(pig.pose) for pig in apart if all_sure or is_yes(pig.sure))
    unsure = tuple(read_pose(pig.pose) for pig in apart if not (all_sure or is_yes(pig.sure)))
    left_out = (Omission.TOUCHING_PIGS, len(pigs) - len(apart)), (Omission.UNSURE_PIGS, len(unsure))
    return Meaning(Landing(sure), Landing(unsure), left_out)


def _of_throw(said: _Said, times: int | None = None) -> Meaning:
    throw, warning = _throw(said), ""
    outcome = f"but it was counted as its poses and contact say: {throw.label}"
    if word(said.throw) and not pair_named(said.throw) and throw_named(said.throw) != throw.name:
        warning = f"its throw is {said.throw!r}, {outcome}"
    elif said.status and whole_number(said.points) not in (None, throw.points):
        warning = f"its points are {said.points}, {outcome}"
    return Meaning(Landing.of(throw, times), warning=warning)


def _throw(said: _Said) -> Throw:
    """By its contact and poses. Its name counts only for pigs that touch."""
    pigs = [_Pig(*pig) for pig in said.pigs]
    poses = [pig.pose for pig in pigs] or [said.pose_1, said.pose_2]
    if (contact := word(said.contact)) in _CONTACTS:
        return _CONTACTS[contact]
    if contact not in ("", "apart"):
        raise ValueError(f"{said.contact!r} is not apart, touching or stacked")
    if any(is_yes(pig.touching) for pig in pigs):
        return OINKER
    for name in map(throw_named, [*poses, None if contact else said.throw]):
        if name in TOUCHING:
            return TOUCHING[name]
    if len(poses) != 2 or not all(map(word, poses)):
        raise ValueError("a throw needs two poses")
    return Throw(read_pose(poses[0]), read_pose(poses[1]))
