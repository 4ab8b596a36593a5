"""Reads a set of examples and sums up the results."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import mean, median
from typing import Protocol, runtime_checkable

from vision.datasets import Example
from vision.evaluation.average_precision import Prediction, average_precisions
from vision.evaluation.matching import PictureResult, Worth, compare
from vision.evaluation.proportion import Proportion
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


@runtime_checkable
class RanksBoxes(Protocol):
    """A reader that may have fainter boxes for mAP than those of the pigs that it reports."""

    def ranked(self, picture: Picture) -> Sequence[Prediction] | None: ...


def as_it_is(example: Example) -> tuple[Picture, Example]:
    return Picture.open(example.path), example


def results_of(
    examples: Iterable[Example], reader: Reader, worth: Worth, view: Viewer = as_it_is
) -> Iterator[PictureResult]:
    """A picture that cannot be read counts as showing nothing.

    One of more than two pigs is read as `score --pigs any` reads it.
    """

    def compared(example: Example) -> PictureResult:
        try:
            picture, seen = view(example)
            reading = reader.read(picture, any_number=len(example.pigs) > 2)
            ranked = reader.ranked(picture) if isinstance(reader, RanksBoxes) else None
        except PictureError as error:
            return compare(example, Reading(()), worth, str(error))
        small = tuple(replace(pig, outline=(), landmarks=()) for pig in reading.pigs)
        result = compare(seen, replace(reading, pigs=small), worth, ranked=ranked)
        return replace(result, example=example)

    return in_order(compared, examples)


@dataclass(frozen=True)
class Report:
    results: Sequence[PictureResult]

    @property
    def tallies(self) -> dict[str, Proportion]:
        """By the keys of MEASURES. A pig that was missed has the wrong pose."""
        results = self.results
        pairs = [pair for result in results for pair in result.pairs]
        throws = [result for result in results if result.throw_right is not None]
        sure = [
            result for result in throws if result.reading.is_throw and not result.reading.doubts
        ]
        return {
            "throws": Proportion.of(result.throw_right for result in throws),
            "poses": Proportion.of(bool(p and p.pose is t.pose) for t, p in pairs if t.pose),
            "found": Proportion.of(pig is not None for _, pig in pairs),
            "contact": Proportion.of(result.contact_right for result in results),
            "pictures": Proportion(len(results) - len(self.mistakes), len(results)),
            "scored": Proportion(len(sure), len(throws)),
            "scored_right": Proportion.of(result.throw_right for result in sure),
            "pig_free": Proportion.of(
                not result.extra for result in results if not result.example.pigs
            ),
        }

    @property
    def mistakes(self) -> list[PictureResult]:
        return [result for result in self.results if result.faults or result.error]

    @property
    def errors(self) -> int:
        """Wrong poses, missed pigs, false pigs and wrong contacts together."""
        return sum(len(result.faults) for result in self.results)

    @property
    def questions(self) -> int:
        """Pictures whose reading is in doubt."""
        return sum(bool(result.reading.doubts) for result in self.results)

    @property
    def confusion(self) -> dict[str, dict[str, int]]:
        """By true pose, and then by what it was read as."""
        counts = Counter(
            (truth.pose, (pig.pose or LEANING) if pig else MISSED)
            for result in self.results
            for truth, pig in result.pairs
        )
        columns = (*Pose, LEANING, MISSED)
        return {str(pose): {str(read): counts[pose, read] for read in columns} for pose in Pose}

    @property
    def contact_confusion(self) -> dict[str, dict[str, int]]:
        counts = Counter((m.example.contact, m.reading.contact or MISSED) for m in self.results)
        columns = (*Contact, MISSED)
        return {str(true): {str(read): counts[true, read] for read in columns} for true in Contact}

    def median_error(self, measure: str) -> float | None:
        """Of "gap" or "camera_angle", where both the truth and the reading have it."""
        values = ((getattr(m.example, measure), getattr(m.reading, measure)) for m in self.results)
        errors = [abs(true - read) for true, read in values if None not in (true, read)]
        return round(float(median(errors)), 3) if errors else None

    @property
    def precision(self) -> dict[str, object]:
        """mAP50, mAP50-95 and both by pose. The means are None if no pig has a box and a pose."""
        curves = average_precisions([result.boxes for result in self.results if result.boxes])
        by_pose = {
            str(pose): {"ap50": round(float(ap[0]), 4), "ap50_95": round(float(ap.mean()), 4)}
            for pose, ap in curves.items()
        }
        means = {
            f"m{key}": round(mean(one[key] for one in by_pose.values()), 4) if by_pose else None
            for key in ("ap50", "ap50_95")
        }
        return {**means, "average_precision": by_pose}

    def as_dict(self) -> dict[str, object]:
        """Plain values, ready for JSON."""
        return {
            **{name: count.as_dict() for name, count in self.tallies.items()},
            **self.precision,
            "errors": self.errors,
            "questions": self.questions,
            "false_pigs": sum(result.extra for result in self.results),
            "gap_error": self.median_error("gap"),
            "camera_angle_error": self.median_error("camera_angle"),
            "confusion": self.confusion,
            "contact_confusion": self.contact_confusion,
            "mistakes": [
                {
                    "file": str(result.example.path),
                    "faults": [result.error] if result.error else result.faults,
                    "doubts": list(result.reading.doubts),
                }
                for result in self.mistakes
            ],
        }
