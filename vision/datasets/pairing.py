"""Which pig that was found is which labelled pig."""

from collections.abc import Sequence

from vision.datasets.example import LabelledPig
from vision.reading import Pig

_LEAST_OVERLAP = 0.3  # Labelled boxes are often rough.


def paired(
    truths: Sequence[LabelledPig], pigs: Sequence[Pig]
) -> tuple[tuple[LabelledPig, Pig | None], ...]:
    """By overlap, or by pose where the truth has no box; the best fits first."""
    fits = [(_fit(t, p), i, j) for i, t in enumerate(truths) for j, p in enumerate(pigs)]
    chosen: dict[int, int] = {}
    for fit, i, j in sorted(fits, key=lambda entry: -entry[0]):
        if fit >= _LEAST_OVERLAP and i not in chosen and j not in chosen.values():
            chosen[i] = j
    return tuple(
        (truth, pigs[chosen[i]] if i in chosen else None) for i, truth in enumerate(truths)
    )


def unlabelled(truths: Sequence[LabelledPig], pigs: Sequence[Pig]) -> list[Pig]:
    """The pigs that were found where no label is."""
    labelled = [pig for _, pig in paired(truths, pigs)]
    return [pig for pig in pigs if pig not in labelled]


def _fit(truth: LabelledPig, pig: Pig) -> float:
    if truth.box:
        return truth.box.iou(pig.box)
    if truth.pose is None:
        return _LEAST_OVERLAP
    return _LEAST_OVERLAP + (pig.pose is truth.pose) + pig.chances.get(truth.pose, 0)
