"""The result for one picture or one throw, as `score` and `watch` print it."""

import json
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Any

from scorer.rules.throws import Throw, pose_label
from scorer.text.csvsafe import Cell
from scorer.text.terminal import clock, counted
from vision.reading import Box, Contact, Pig, Reading

if TYPE_CHECKING:
    from PIL import Image

    from vision.common.arrays import Pixels
    from vision.pictures import Picture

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
PIG_COLUMNS = (
    "file", "taken", "status", "pigs", "pig", "pose", "confidence", "touching", "sure",
    "left", "top", "right", "bottom", "throw", "points", "contact", "corrected", "duplicate_of",
    "reason",
)  # fmt: skip
"""In place of CSV_COLUMNS where any number of pigs is a result, and each has its row."""
VIDEO_COLUMNS = ("time_s", "direction", "direction_confidence")

_NOTEBOOK_SIDE = 900


class Status(StrEnum):
    SCORED = "scored"
    UNSURE = "unsure"
    NO_THROW = "no_throw"
    ERROR = "error"


@dataclass(frozen=True, slots=True, repr=False)
class Record:
    """What a picture shows and what that is worth. `reading` is None if it could not be read.

    `error` beside a reading says why a throw in a video could not be scored.
    """

    file: str | None
    reading: Reading | None
    error: str | None = None
    taken: datetime | None = None
    duplicate_of: str | None = None
    """An earlier file that seems to show the same throw."""
    corrected: bool = False
    """Whether the reading is the user's own, from `swineherd label`."""
    any_number: bool = False
    """Whether any number of pigs is a result, rather than only two."""
    time_s: float | None = None
    """For a throw in a video, when the pigs settled."""
    direction: float | None = None
    """The side that it was thrown from, in degrees clockwise from the top of the picture."""
    direction_confidence: float | None = None
    source: "Path | bytes | Pixels | None" = field(default=None, compare=False)
    """What `picture` opens."""

    def __repr__(self) -> str:
        moment = None if self.time_s is None else f"at {clock(self.time_s)}"
        return f"<{' '.join(filter(None, ['Record', self.file, moment]))}: {self.headline}>"

    @property
    def mirrored(self) -> bool:
        """Whether the picture swaps left and right. The poses allow for that."""
        return bool(self.reading and self.reading.mirrored)

    @property
    def pigs(self) -> tuple[Pig, ...]:
        return self.reading.pigs if self.reading else ()

    @property
    def throw(self) -> Throw | None:
        """The best reading of the throw, sure or not."""
        if self.reading is None or self.error or not self.reading.is_throw:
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
        if self.throw is None and not (self.any_number and self.pigs and not self.error):
            return Status.NO_THROW
        return Status.UNSURE if self.reading.doubts else Status.SCORED

    @property
    def confidence(self) -> float | None:
        """That the whole result is read right. None without a result."""
        if self.reading is None or self.status is Status.NO_THROW:
            return None
        if self.throw:
            return self.reading.confidence
        return math.prod(pig.confidence for pig in self.pigs)

    @property
    def reason(self) -> str | None:
        """Why the status is not `scored`."""
        if self.reading is None or self.error:
            return self.error
        if self.status is not Status.NO_THROW:
            return "; ".join(self.reading.doubts) or None
        count = len(self.pigs)
        if count == 0:
            return f"found no pigs; {self.reading.advice or 'a throw has two'}"
        if count == 2:
            return "a pig's pose is not known"
        return f"found {'only one pig' if count == 1 else f'{count} pigs'}; a throw has two"

    @property
    def headline(self) -> str:
        """For people: "Double Trotter: 20 points"."""
        if self.status in (Status.NO_THROW, Status.ERROR):
            return f"No throw: {self.reason}"
        if throw := self.throw:
            result = f"{throw.label}: {counted(throw.points, 'point')}"
        elif len(self.pigs) == 1 and (pose := self.pigs[0].pose):
            result = f"1 pig: {pose_label(pose)}"
        else:
            result = counted(len(self.pigs), "pig")
        return f"{result} (unsure)" if self.status is Status.UNSURE else result

    def picture(self) -> "Picture":
        """What was read. Raises `SwineherdError` if there was none, or its file has gone."""
        from vision.pictures import Picture, PictureError

        if self.source is None:
            raise PictureError(self.error or "this record has no picture")
        return Picture(self.source)

    def plot(self) -> "Image.Image":
        """The picture with the reading drawn on it. Raises as `picture` does."""
        from PIL import Image

        from vision.pictures.annotate import annotate

        return Image.fromarray(annotate(self.picture(), self.reading or Reading(()), self.headline))

    def _repr_jpeg_(self) -> bytes | None:
        """Jupyter shows this, or the `repr` if it is None."""
        from vision.pictures import Picture, PictureError
        from vision.pictures.annotate import to_jpeg

        try:
            return to_jpeg(Picture.from_image(self.plot()).fitted(_NOTEBOOK_SIDE))
        except PictureError:
            return None

    def as_dict(self) -> dict[str, Any]:
        """Plain values, ready for JSON."""
        throw, reading = self.throw, self.reading or Reading(())
        fields = {
            "file": self.file,
            "status": self.status.value,
            "throw": throw.name.value if throw else None,
            "points": throw.points if throw else None,
            "contact": throw.contact.value if throw else None,
            "confidence": _rounded(self.confidence, 4),
            "reason": self.reason,
            "pigs": [self._pig_fields(pig, reading) for pig in self.pigs],
            "gap": _rounded(reading.gap, 3),
            "camera_angle": _rounded(reading.camera_angle, 1),
            "taken": self.taken.isoformat(timespec="seconds") if self.taken else None,
            "duplicate_of": self.duplicate_of,
            "corrected": self.corrected,
        }
        if self.time_s is not None:
            fields["time_s"] = round(self.time_s, 2)
            fields["direction"] = None if self.direction is None else round(self.direction) % 360
            fields["direction_confidence"] = _rounded(self.direction_confidence, 2)
        return fields

    def as_json(self, **more: object) -> str:
        """One line, in ASCII so that it survives any terminal. `more` adds fields."""
        return json.dumps(self.as_dict() | more)

    def _flat(self) -> dict[str, Any]:
        poses = [pig.pose and pig.pose.value for pig in self.pigs] + [None, None]
        return self.as_dict() | {
            # The one spelling that every spreadsheet takes for a date.
            "taken": self.taken and f"{self.taken:%Y-%m-%d %H:%M:%S}",
            "pose_1": poses[0],
            "pose_2": poses[1],
            "pigs": len(self.pigs) if self.reading else None,
        }

    def _pig_fields(self, pig: Pig, reading: Reading) -> dict[str, Any]:
        fields: dict[str, Any] = {
            "pose": pig.pose.value if pig.pose else None,
            "confidence": _rounded(pig.confidence, 4),
            "box": [round(float(edge)) for edge in pig.box],
        }
        if self.any_number:
            # A doubt that is pinned on no pig is about them all.
            all_in_doubt = reading.doubts and all(other.sure for other in self.pigs)
            fields["touching"] = bool(pig.touching or reading.contact not in (None, Contact.APART))
            fields["sure"] = bool(pig.sure and not all_in_doubt)
        return fields


def as_rows(records: Iterable[Record]) -> Iterator[dict[str, Any]]:
    """The rows of `score --format csv`, for `pandas.DataFrame`.

    A record with `any_number` gives a row for each pig, and any other record one row.
    """
    for record in records:
        rows = [flat := record._flat()]
        if record.any_number and record.pigs:
            rows = [
                flat | pig | {"pig": number} | dict(zip(Box._fields, pig["box"], strict=True))
                for number, pig in enumerate(record.as_dict()["pigs"], 1)
            ]
        names = columns(record.any_number, videos=record.time_s is not None)
        yield from ({name: row.get(name) for name in names} for row in rows)


def columns(any_number: bool, videos: bool) -> tuple[str, ...]:
    return (PIG_COLUMNS if any_number else CSV_COLUMNS) + (VIDEO_COLUMNS if videos else ())


def cells(row: dict[str, Any], names: Iterable[str]) -> list[Cell]:
    """For CSV, where truth is "yes" or "no", and `corrected` is "yes" or nothing."""
    values = map((row | {"corrected": row["corrected"] or None}).get, names)
    return [("yes" if value else "no") if isinstance(value, bool) else value for value in values]


def _rounded(value: float | None, digits: int) -> float | None:
    return None if value is None else round(float(value), digits)
