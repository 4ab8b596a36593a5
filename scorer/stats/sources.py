"""What one file adds to the statistics, and what in it was left out."""

from collections import defaultdict
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import PurePath
from typing import Any, NamedTuple

from scorer.stats.study import Omission, Sample

_MOST_REMARKS = 50


class Kind(StrEnum):
    PHOTO = "photo"
    VIDEO = "video"
    RESULTS = "results"
    TALLY = "tally"
    OTHER = "other"


class Whose(NamedTuple):
    """What a file itself says of the group that some of its counts belong to."""

    name: str = ""
    folder: str = ""
    """Of the photo that a result is about, as it is written there."""


def within(sheet: str, place: str) -> str:
    """A line or a column, with its sheet if the file has several."""
    return f"{sheet}, {place}" if sheet else place


@dataclass
class Remarks:
    """Each once. Past the first few they are only counted, as a file may have a million."""

    shown: list[str] = field(default_factory=list)
    more: int = 0

    def add(self, text: str) -> bool:
        """Whether it is a new one."""
        if text in self.shown:
            return False
        if len(self.shown) < _MOST_REMARKS:
            self.shown.append(text[:300])
        else:
            self.more += 1
        return True

    def all(self) -> list[str]:
        return self.shown + [f"and {self.more:,} more like that"] * bool(self.more)


@dataclass
class Source:
    name: str
    """For people."""
    path: PurePath
    kind: Kind = Kind.OTHER
    samples: dict[Whose, Sample] = field(default_factory=lambda: defaultdict(Sample))
    """As the file itself parts them."""
    groups: dict[str, Sample] = field(default_factory=dict)
    """The same by group, once those are known, without what is counted in another file."""
    details: Remarks = field(default_factory=Remarks)
    """Where in the file the counts were found."""
    notes: Remarks = field(default_factory=Remarks)
    """What was left out on purpose, and what looks wrong."""
    problems: Remarks = field(default_factory=Remarks)
    """What could not be counted, though it may hold throws."""
    lines_refused: int = 0

    @property
    def total(self) -> Sample:
        total = sum(self.groups.values(), Sample())
        total.leave_out(Omission.NO_RECORD, self.lines_refused)
        return total

    def refuse(self, place: str, why: object) -> None:
        self.lines_refused += self.problems.add(f"{place}: {why}")

    def as_json(self) -> dict[str, Any]:
        total = self.total
        return {
            "file": self.name,
            "kind": self.kind,
            "groups": list(self.groups),
            "throws_counted": total.throws.total(),
            "pigs_counted": total.poses.total(),
            "left_out": dict(total.left_out),
            "details": self.details.all(),
            "notes": self.notes.all(),
            "problems": self.problems.all(),
        }
