"""Where the model and the labels differ most: the best lessons, or else slips."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from scorer.rules import pose_label
from vision.datasets.pairing import unlabelled
from vision.evaluation.matching import PictureResult
from vision.reading import Contact, Pose

_MOST_SHOWN = 6
_MISSED = 0.5
"""A pig that is not seen is seldom a slip, so it ranks below a sure difference."""


@dataclass(frozen=True)
class Disagreement:
    result: PictureResult
    strength: float
    """From 0 to 1."""
    words: str

    @property
    def poses(self) -> list[Pose | None] | None:
        """The labels with the model's poses in their place, if any of those differ."""
        pairs = self.result.pairs
        read = [label.pose and ((seen and seen.pose) or label.pose) for label, seen in pairs]
        return None if read == [label.pose for label, _ in pairs] else read

    @property
    def pig(self) -> int | None:
        """The one that it is about, if it is about only one."""
        pairs = enumerate(self.result.pairs)
        odd = [n for n, (label, seen) in pairs if not seen or label.pose not in (None, seen.pose)]
        return odd[0] if len(odd) == len(self.result.faults) == 1 else None


def strongest(results: Sequence[PictureResult]) -> list[Disagreement]:
    found = [
        Disagreement(result, max(points.values()), " ".join(points))
        for result in results
        if (points := {words: strength for strength, words in _differences(result)})
    ]
    return sorted(found, key=lambda one: -one.strength)[:_MOST_SHOWN]


def _differences(result: PictureResult) -> Iterator[tuple[float, str]]:
    reading = result.reading
    for label, seen in result.pairs:
        if seen is None:
            yield _MISSED, "It sees no pig in one of the boxes."
        elif label.pose and seen.pose and seen.pose is not label.pose:
            words = f"It takes a {pose_label(label.pose)} for a {pose_label(seen.pose)}."
            yield seen.confidence - seen.chances.get(label.pose, 0), words
    for pig in unlabelled([label for label, _ in result.pairs], reading.pigs):
        yield pig.confidence * (1 if pig.sure else _MISSED), "It sees a pig that has no box."
    if result.contact_right is False and reading.contact:
        lying = "lie apart" if reading.contact is Contact.APART else f"are {reading.contact}"
        yield reading.contact_confidence, f"It thinks that they {lying}."
