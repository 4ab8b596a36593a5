"""What two pigs are worth."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from typing import Self

from scorer.rules.errors import InvalidMoveError
from vision.reading import Contact, Pose, Reading

POSE_POINTS = {
    Pose.SIDE_DOT: 0,
    Pose.SIDE_NO_DOT: 0,
    Pose.RAZORBACK: 5,
    Pose.TROTTER: 5,
    Pose.SNOUTER: 10,
    Pose.LEANING_JOWLER: 15,
}


class ThrowName(StrEnum):
    PIGGYBACK = "piggyback"
    OINKER = "oinker"
    PIG_OUT = "pig_out"
    SIDER = "sider"
    RAZORBACK = "razorback"
    TROTTER = "trotter"
    SNOUTER = "snouter"
    LEANING_JOWLER = "leaning_jowler"
    DOUBLE_RAZORBACK = "double_razorback"
    DOUBLE_TROTTER = "double_trotter"
    DOUBLE_SNOUTER = "double_snouter"
    DOUBLE_LEANING_JOWLER = "double_leaning_jowler"
    MIXED_COMBO = "mixed_combo"

    @property
    def label(self) -> str:
        """As players write it: "Pig Out"."""
        return self.value.replace("_", " ").title()

    @property
    def busts(self) -> bool:
        """Whether it ends the turn with nothing."""
        return self in (ThrowName.PIGGYBACK, ThrowName.OINKER, ThrowName.PIG_OUT)


def pose_label(pose: Pose) -> str:
    """As players write it: "Leaning Jowler", "Side (dot)"."""
    sides = {Pose.SIDE_DOT: "Side (dot)", Pose.SIDE_NO_DOT: "Side (no dot)"}
    return sides.get(pose) or pose.value.replace("_", " ").title()


@dataclass(frozen=True, slots=True)
class Throw:
    """How two pigs came to rest. Only pigs in contact may lack a pose."""

    first: Pose | None = None
    second: Pose | None = None
    contact: Contact = Contact.APART

    def __post_init__(self) -> None:
        try:
            for side in ("first", "second"):
                if (pose := getattr(self, side)) is not None:
                    object.__setattr__(self, side, Pose(pose))
            object.__setattr__(self, "contact", Contact(self.contact))
        except ValueError as error:
            raise InvalidMoveError(str(error)) from None
        if self.contact is Contact.APART and len(self.poses) < 2:
            raise InvalidMoveError("pigs that lie apart need a pose each")

    @classmethod
    def from_reading(cls, reading: Reading) -> Self:
        """Raises `InvalidMoveError` unless the reading has exactly two pigs."""
        if not reading.is_throw:
            raise InvalidMoveError(f"a throw has two pigs, not {len(reading.pigs)}")
        first, second = reading.pigs
        return cls(first.pose, second.pose, reading.contact or Contact.APART)

    @classmethod
    def named(cls, name: ThrowName) -> Self:
        """One way to make that throw. Raises `InvalidMoveError` for a mixed combo."""
        match name:
            case ThrowName.PIGGYBACK:
                return cls(contact=Contact.STACKED)
            case ThrowName.OINKER:
                return cls(contact=Contact.TOUCHING)
            case ThrowName.PIG_OUT:
                return cls(Pose.SIDE_DOT, Pose.SIDE_NO_DOT)
            case ThrowName.SIDER:
                return cls(Pose.SIDE_NO_DOT, Pose.SIDE_NO_DOT)
            case ThrowName.MIXED_COMBO:
                raise InvalidMoveError("a mixed combo needs both poses, as in trotter snouter")
        pose = Pose(name.removeprefix("double_"))
        return cls(pose, pose if name.startswith("double_") else Pose.SIDE_NO_DOT)

    @property
    def poses(self) -> tuple[Pose, ...]:
        """Those that are known."""
        return tuple(pose for pose in (self.first, self.second) if pose is not None)

    @property
    def name(self) -> ThrowName:
        return _name(self)

    @property
    def points(self) -> int:
        """0 for a Pig Out, an Oinker and a Piggyback."""
        return _points(self)

    @property
    def label(self) -> str:
        """As players say it: "Double Trotter", "Trotter + Snouter"."""
        if self.name is ThrowName.MIXED_COMBO:
            return " + ".join(map(pose_label, self.poses))
        return self.name.label


# There are few different throws, and a long game asks about them again and again.
@cache
def _name(throw: Throw) -> ThrowName:
    if throw.contact is Contact.STACKED:
        return ThrowName.PIGGYBACK
    if throw.contact is Contact.TOUCHING:
        return ThrowName.OINKER
    match [pose for pose in throw.poses if POSE_POINTS[pose]]:
        case []:
            return ThrowName.SIDER if throw.first is throw.second else ThrowName.PIG_OUT
        case [pose]:
            return ThrowName(pose.value)
        case [pose, other] if pose is other:
            return ThrowName(f"double_{pose.value}")
    return ThrowName.MIXED_COMBO


@cache
def _points(throw: Throw) -> int:
    if throw.name.busts:
        return 0
    if throw.name is ThrowName.SIDER:
        return 1
    points = sum(POSE_POINTS[pose] for pose in throw.poses)
    return 2 * points if throw.first is throw.second else points


OINKER = Throw(contact=Contact.TOUCHING)
PIGGYBACK = Throw(contact=Contact.STACKED)
