"""Reads a set of examples and sums up the marks."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import median

from vision.datasets import Example
from vision.evaluation.marks import Mark, Worth, mark
from vision.evaluation.tally import Tally
from vision.pictures import Picture, PictureError
from vision.pictures.batch import Reader, in_order
from vision.reading import Contact, Pose, Reading

MISSED, LEANING = "missed", "leaning"

MEASURES = {
    "throws": "Throws right",
    "poses": "Poses right",
    "found": "Pigs found",
    "contact": "Contact right",
    "pictures": "Pictures wholly right",
    "scored": "Throws scored without a question",
    "scored_right": "Of those, right",
    "pig_free": "Pig-free pictures left empty",
}

Viewer = Callable[[Example], tuple[Picture, Example]]
"""Opens an example's picture, and may change it and the boxes to match."""


def as_it_is(example: Example) -> tuple[Picture, Example]:
    return Picture.open(example.path), example


def marks_of(
    examples: Iterable[Example], reader: Reader, worth: Worth, view: Viewer = as_it_is
) -> Iterator[Mark]:
    """A picture that cannot be read is marked as showing nothing."""

    def marked(example: Example) -> Mark:
        try:
            picture, seen = view(example)
            reading = reader.read(picture)
        except PictureError as error:
            return mark(example, Reading(()), worth, str(error))
        pigs = tuple(
            replace(pig, outline=(), landmarks=()) for pig in reading.pigs
        )  # To stay small.
        return replace(mark(seen, replace(reading, pigs=pigs), worth), example=example)

    return in_order(marked, examples)


@dataclass(frozen=True)
class Report:
    marks: Sequence[Mark]

    @property
    def tallies(self) -> dict[str, Tally]:
        """By the keys of MEASURES. A pig that was missed has the wrong pose."""
        marks = self.marks
        pairs = [pair for mark in marks for pair in mark.pairs]
        throws = [mark for mark in marks if mark.throw_right is not None]
        sure = [mark for mark in throws if mark.reading.is_throw and not mark.reading.doubts]
        return {
            "throws": Tally.of(mark.throw_right for mark in throws),
            "poses": Tally.of(bool(p and p.pose is t.pose) for t, p in pairs if t.pose),
            "found": Tally.of(pig is not None for _, pig in pairs),
            "contact": Tally.of(mark.contact_right for mark in marks),
            "pictures": Tally(len(marks) - len(self.mistakes), len(marks)),
            "scored": Tally(len(sure), len(throws)),
            "scored_right": Tally.of(mark.throw_right for mark in sure),
            "pig_free": Tally.of(not mark.extra for mark in marks if not mark.example.pigs),
        }

    @property
    def mistakes(self) -> list[Mark]:
        return [mark for mark in self.marks if mark.faults or mark.error]

    @property
    def errors(self) -> int:
        """Wrong poses, missed pigs, false pigs and wrong contacts together."""
        return sum(len(mark.faults) for mark in self.marks)

    @property
    def confusion(self) -> dict[str, dict[str, int]]:
        """By true pose, and then by what it was read as."""
        counts = Counter(
            (truth.pose, (pig.pose or LEANING) if pig else MISSED)
            for mark in self.marks
            for truth, pig in mark.pairs
        )
        columns = (*Pose, LEANING, MISSED)
        return {str(pose): {str(read): counts[pose, read] for read in columns} for pose in Pose}

    @property
    def contact_confusion(self) -> dict[str, dict[str, int]]:
        counts = Counter((m.example.contact, m.reading.contact or MISSED) for m in self.marks)
        columns = (*Contact, MISSED)
        return {str(true): {str(read): counts[true, read] for read in columns} for true in Contact}

    def median_error(self, measure: str) -> float | None:
        """Of "gap" or "camera_angle", where both the truth and the reading have it."""
        values = ((getattr(m.example, measure), getattr(m.reading, measure)) for m in self.marks)
        errors = [abs(true - read) for true, read in values if None not in (true, read)]
        return round(float(median(errors)), 3) if errors else None

    def as_dict(self) -> dict[str, object]:
        """Plain values, ready for JSON."""
        return {
            **{name: tally.as_dict() for name, tally in self.tallies.items()},
            "errors": self.errors,
            "false_pigs": sum(mark.extra for mark in self.marks),
            "gap_error": self.median_error("gap"),
            "camera_angle_error": self.median_error("camera_angle"),
            "confusion": self.confusion,
            "contact_confusion": self.contact_confusion,
            "mistakes": [
                {
                    "file": str(mark.example.path),
                    "faults": [mark.error] if mark.error else mark.faults,
                    "doubts": list(mark.reading.doubts),
                }
                for mark in self.mistakes
            ],
        }
