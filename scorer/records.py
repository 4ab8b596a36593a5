"""The result for one picture or one throw, as `score` and `watch` print it."""

import json
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from scorer.csvsafe import Cell
from scorer.rules.throws import Throw
from vision.reading import Contact, Pig, Reading

CSV_COLUMNS = (
    "file",
    "taken",
    "status",
    "throw",
    "points",
    "pose_1",
    "pose_2",
    "contact",
    "confidence",
    "pigs",
    "gap",
    "camera_angle",
    "corrected",
    "duplicate_of",
    "reason",
)


class Status(StrEnum):
    SCORED = "scored"
    UNSURE = "unsure"
    NO_THROW = "no_throw"
    ERROR = "error"


@dataclass(frozen=True, slots=True)
class Record:
    """What a picture shows and what that is worth. `reading` is None if it could not be read."""

    file: str | None
    reading: Reading | None
    error: str | None = None
    taken: datetime | None = None
    duplicate_of: str | None = None
    """An earlier file that seems to show the same throw."""
    corrected: bool = False
    """Whether the reading is the user's own, from `swineherd label`."""

    @property
    def pigs(self) -> tuple[Pig, ...]:
        return self.reading.pigs if self.reading else ()

    @property
    def throw(self) -> Throw | None:
        """The best reading of the throw, sure or not."""
        if self.reading is None or not self.reading.is_throw:
            return None
        if self.reading.contact in (None, Contact.APART) and not all(p.pose for p in self.pigs):
            return None
        return Throw.from_reading(self.reading)

    @property
    def points(self) -> int | None:
        throw = self.throw
        return throw.points if throw else None

    @property
    def status(self) -> Status:
        if self.reading is None:
            return Status.ERROR
        if self.throw is None:
            return Status.NO_THROW
        return Status.UNSURE if self.reading.doubts else Status.SCORED

    @property
    def reason(self) -> str | None:
        """Why the status is not `scored`."""
        if self.reading is None:
            return self.error
        if self.throw is not None:
            return "; ".join(self.reading.doubts) or None
        count = len(self.pigs)
        if count == 2:
            return "a pig's pose is not known"
        found = {0: "no pigs", 1: "only one pig"}.get(count, f"{count} pigs")
        return f"found {found}; a throw has two"

    @property
    def headline(self) -> str:
        """For people: "Double Trotter: 20 points"."""
        throw = self.throw
        if throw is None:
            return f"No throw: {self.reason}"
        points = f"{throw.points} point{'' if throw.points == 1 else 's'}"
        return f"{throw.label}: {points}{' (unsure)' if self.status is Status.UNSURE else ''}"

    def as_dict(self) -> dict[str, object]:
        """Plain values, ready for JSON."""
        throw, reading = self.throw, self.reading or Reading(())
        return {
            "file": self.file,
            "status": self.status.value,
            "throw": throw.name.value if throw else None,
            "points": self.points,
            "contact": throw.contact.value if throw else None,
            "confidence": _rounded(reading.confidence if throw else None, 4),
            "reason": self.reason,
            "pigs": [
                {
                    "pose": pig.pose.value if pig.pose else None,
                    "confidence": _rounded(pig.confidence, 4),
                    "box": [round(float(edge)) for edge in pig.box],
                }
                for pig in self.pigs
            ],
            "gap": _rounded(reading.gap, 3),
            "camera_angle": _rounded(reading.camera_angle, 1),
            "taken": self.taken.isoformat(timespec="seconds") if self.taken else None,
            "duplicate_of": self.duplicate_of,
            "corrected": self.corrected,
        }

    def as_json(self, **more: object) -> str:
        """One line, in ASCII so that it survives any terminal. `more` adds fields."""
        return json.dumps(self.as_dict() | more)

    def as_row(self) -> list[Cell]:
        """In the order of CSV_COLUMNS."""
        poses = [pig.pose and pig.pose.value for pig in self.pigs] + [None, None]
        fields = self.as_dict() | {
            # The one spelling that every spreadsheet takes for a date.
            "taken": self.taken and f"{self.taken:%Y-%m-%d %H:%M:%S}",
            "pose_1": poses[0],
            "pose_2": poses[1],
            "pigs": len(self.pigs) if self.reading else None,
            "corrected": "yes" if self.corrected else None,
        }
        cells = (fields[column] for column in CSV_COLUMNS)
        return [cell if isinstance(cell, str | int | float) else None for cell in cells]


def _rounded(value: float | None, digits: int) -> float | None:
    return None if value is None else round(float(value), digits)
