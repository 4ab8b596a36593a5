"""Compares one reading with the truth."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

from vision.datasets import Example, LabelledPig
from vision.datasets.pairing import paired
from vision.evaluation.average_precision import MatchedBoxes, Prediction, match_boxes
from vision.reading import Contact, Pig, Pose, Reading

Worth = Callable[[Pose | None, Pose | None, Contact], Hashable]
"""Says what a throw comes to. Two readings that come to the same are the same throw."""


@dataclass(frozen=True, slots=True)
class PictureResult:
    example: Example
    reading: Reading
    pairs: tuple[tuple[LabelledPig, Pig | None], ...]
    """Each true pig, with the pig that was found there."""
    extra: int
    """Pigs that were found where there are none."""
    throw_right: bool | None
    """None unless the picture is of a throw with a known answer."""
    error: str | None = None
    boxes: MatchedBoxes | None = None
    """For mAP. None if the truth has no true boxes."""

    @property
    def contact_right(self) -> bool | None:
        truth = self.example.contact
        return None if truth is None else truth is self.reading.contact

    @property
    def faults(self) -> list[str]:
        """Each thing that is wrong, in words."""
        faults = []
        for truth, pig in self.pairs:
            if pig is None:
                faults.append(f"missed a {truth.pose or 'pig'}")
            elif truth.pose and pig.pose is not truth.pose:
                faults.append(f"{truth.pose} read as {pig.pose or 'leaning'}")
        faults += ["found a pig that is not there"] * self.extra
        if self.contact_right is False and self.reading.contact:
            faults.append(f"{self.example.contact} read as {self.reading.contact}")
        return faults


def compare(
    example: Example,
    reading: Reading,
    worth: Worth,
    error: str | None = None,
    ranked: Sequence[Prediction] | None = None,
) -> PictureResult:
    """mAP is of the reading's pigs, unless a detector has `ranked` fainter boxes too."""
    if ranked is None:
        ranked = [(pig.box, pig.pose, pig.confidence) for pig in reading.pigs if pig.pose]
    truths = example.pigs if example.counted else example.pigs * max(1, len(reading.pigs))
    pairs = paired(truths, reading.pigs)
    extra = len(reading.pigs) - sum(pig is not None for _, pig in pairs)
    throw_right = None
    if (answer := _worth_of(example.pigs, example.contact, worth)) is not None:
        throw_right = answer == _worth_of(reading.pigs, reading.contact, worth)
    boxes = match_boxes(example.pigs, ranked) if example.true_boxes else None
    return PictureResult(example, reading, pairs, extra, throw_right, error, boxes)


def _worth_of(
    pigs: Sequence[LabelledPig | Pig], contact: Contact | None, worth: Worth
) -> Hashable | None:
    if len(pigs) != 2 or contact is None:
        return None
    if contact is Contact.APART and not all(pig.pose for pig in pigs):
        return None
    return worth(pigs[0].pose, pigs[1].pose, contact)
