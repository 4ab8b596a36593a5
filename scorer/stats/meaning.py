"""What the fields of one row say was thrown. Fields that make no sense raise ValueError."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from scorer.rules import OINKER, PIGGYBACK, Throw, ThrowName
from scorer.stats.spelling import (
    is_number,
    is_yes,
    pair_named,
    pose_named,
    read_count,
    throw_named,
    whole_number,
    word,
)
from scorer.stats.study import Landing
from vision.reading import Pose

Fields = Mapping[str, Any]

_CONTACTS = {"touching": OINKER, "stacked": PIGGYBACK}
_TOUCHING = {ThrowName.OINKER: OINKER, ThrowName.PIGGYBACK: PIGGYBACK}


class LoosePigs(NamedTuple):
    """The pigs of a photo that is no throw of two."""

    sure: tuple[Pose, ...]
    unsure: tuple[Pose, ...]
    touching: int


def is_loose(fields: Fields) -> bool:
    """Whether a record is from `--pigs any`, with other than two pigs."""
    pigs = fields.get("pigs")
    found = whole_number(fields.get("found"))
    return isinstance(pigs, list) and bool(pigs) and (len(pigs) != 2 or found not in (None, 2))


def loose_pigs(fields: Fields) -> LoosePigs:
    sure, unsure, touching = [], [], 0
    for pig in _pigs(fields):
        if is_yes(pig.get("touching")) or (not word(pig.get("pose")) and "touching" in pig):
            touching += 1
        elif word(pig.get("status", fields["status"])) == "scored" or is_yes(pig.get("sure")):
            sure.append(_pose(pig.get("pose")))
        else:
            unsure.append(_pose(pig.get("pose")))
    return LoosePigs(tuple(sure), tuple(unsure), touching)


def throw_of(fields: Fields) -> Throw:
    """By its contact and poses. Its name counts only for pigs that touch."""
    pigs = _pigs(fields)
    poses = [pig.get("pose") for pig in pigs] or [fields.get("pose_1"), fields.get("pose_2")]
    contact = word(fields.get("contact"))
    if contact in _CONTACTS:
        return _CONTACTS[contact]
    if contact not in ("", "apart"):
        raise ValueError(f"{fields['contact']!r} is not apart, touching or stacked")
    if any(is_yes(pig.get("touching")) for pig in (*pigs, fields)):
        return OINKER
    for name in map(throw_named, [*poses, None if contact else fields.get("throw")]):
        if name in _TOUCHING:
            return _TOUCHING[name]
    if len(poses) != 2 or not all(map(word, poses)):
        raise ValueError("a throw needs two poses")
    return Throw(_pose(poses[0]), _pose(poses[1]))


def disagreement(fields: Fields, throw: Throw) -> str | None:
    """Words for a `throw` or `points` that was changed without the poses, or the reverse."""
    written, points = fields.get("throw"), fields.get("points")
    outcome = f"but it was counted as its poses and contact say: {throw.label}"
    is_named = word(written) and not is_number(written) and not pair_named(written)
    if is_named and throw_named(written) is not throw.name:
        return f"its throw is {written!r}, {outcome}"
    if "status" in fields and whole_number(points) not in (None, throw.points):
        return f"its points are {points}, {outcome}"
    return None


def times_of(fields: Fields) -> int | None:
    return read_count(fields["count"]) if "count" in fields else None


def tallied_pig(fields: Fields) -> Landing | None:
    """None for pigs that touch."""
    if throw_named(fields["pose"]) in _TOUCHING or is_yes(fields.get("touching")):
        return None
    return Landing((_pose(fields["pose"]),), times=times_of(fields))


def tallied_throw(fields: Fields) -> Landing:
    """A name does not say on which side a pig lay, so it adds no poses."""
    if pair := pair_named(fields.get("throw")):
        return Landing.of(Throw(*pair), times_of(fields))._replace(poses=())
    if (name := throw_named(fields.get("throw"))) is None:
        raise ValueError(f"{fields.get('throw', '')!r} is not a throw")
    points = None if name is ThrowName.MIXED_COMBO else Throw.named(name).points
    return Landing((), name, points, times_of(fields))


def _pigs(fields: Fields) -> Sequence[Fields]:
    pigs = fields.get("pigs")
    if not isinstance(pigs, list):
        return ()
    return [pig if isinstance(pig, dict) else {} for pig in pigs]


def _pose(written: object) -> Pose:
    if pose := pose_named(written):
        return pose
    if word(written).removesuffix("s") in ("side", "sider"):
        raise ValueError(f"{written!r} must say which side: side_dot or side_no_dot")
    raise ValueError(f"{written!r} is not a pose ({', '.join(Pose)})")
