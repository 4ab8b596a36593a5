"""The counts that statistics are worked out from: in all, for each group, and left out."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple, Self

from scorer.rules import Throw, ThrowName
from vision.reading import Contact, Pose

LONGEST_SEQUENCE = 20_000


class By(StrEnum):
    """What tells the groups apart."""

    FOLDER = "folder"
    FILE = "file"
    PLAYER = "player"
    GAME = "game"


class Omission(StrEnum):
    """Why something is left out. All count records or throws, but for OF_PIGS."""

    UNSURE = "unsure"
    UNSURE_PIGS = "unsure pigs"
    TOUCHING_PIGS = "touching pigs"
    NO_THROW = "not two pigs"
    UNREADABLE = "unreadable"
    DUPLICATE = "duplicate"
    REPEATED = "repeated"
    NO_RECORD = "not a record"
    REMOVED = "removed"
    VOID = "voided by a correction"
    COMPUTER = "thrown by the computer"
    COUNTED_ELSEWHERE = "counted in another file"


OF_PIGS = Omission.UNSURE_PIGS, Omission.TOUCHING_PIGS, Omission.COUNTED_ELSEWHERE


class Landing(NamedTuple):
    """A throw, some loose pigs, or a throw that is known only by its name."""

    poses: tuple[Pose, ...] = ()
    """Of pigs that lie apart: one that touches another may be held up by it."""
    name: ThrowName | None = None
    points: int | None = None
    times: int | None = None
    """From a tally, which does not say in what order things happened."""

    @classmethod
    def of(cls, throw: Throw, times: int | None = None) -> Self:
        poses = throw.poses if throw.contact is Contact.APART else ()
        return cls(poses, throw.name, throw.points, times)


@dataclass
class Sample:
    poses: Counter[Pose] = field(default_factory=Counter)
    throws: Counter[ThrowName] = field(default_factory=Counter)
    points: Counter[int] = field(default_factory=Counter)
    sequence: list[Pose] = field(default_factory=list)
    """The first of the poses whose order is known."""
    left_out: Counter[str] = field(default_factory=Counter)
    unsure: Counter[Landing] = field(default_factory=Counter)
    """The best readings of what was left out as unsure."""

    def add(self, seen: Landing) -> None:
        poses, name, points, times = seen
        if times is None:
            times = 1
            if len(self.sequence) < LONGEST_SEQUENCE:
                self.sequence += poses
        for pose in poses:
            self.poses[pose] += times
        if name is not None:
            self.throws[name] += times
        if points is not None:
            self.points[points] += times

    def leave_out(self, why: Omission, count: int = 1) -> None:
        if count:
            self.left_out[why.value] += count

    @property
    def size(self) -> int:
        """In pigs, or in throws if their poses are not known."""
        return self.poses.total() or self.throws.total()

    def best_readings(self) -> "Sample":
        """Of the unsure ones alone."""
        sample = Sample()
        for seen, times in self.unsure.items():
            sample.add(seen._replace(times=times))
        return sample

    def __add__(self, other: "Sample") -> "Sample":
        both = Sample(*(mine + vars(other)[name] for name, mine in vars(self).items()))
        del both.sequence[LONGEST_SEQUENCE:]
        return both


@dataclass
class Study:
    by: By | None = None
    total: Sample = field(default_factory=Sample)
    groups: dict[str, Sample] = field(default_factory=lambda: defaultdict(Sample))

    def add(self, seen: Landing, group: str | None = None) -> None:
        for sample in self._samples(group):
            sample.add(seen)

    def leave_out(self, why: Omission, group: str | None = None) -> None:
        for sample in self._samples(group):
            sample.leave_out(why)

    def _samples(self, group: str | None) -> list[Sample]:
        return [self.total] if group is None else [self.total, self.groups[group]]
