"""Spots flipped copies in an export. The pig is not symmetric, so they teach the wrong thing."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

import numpy as np

from vision.datasets.example import DatasetError, Example
from vision.datasets.text import read_text
from vision.pictures import Picture, PictureError
from vision.pictures.likeness import patch_likeness
from vision.reading import Box

_ADVICE = "a mirrored pig has its dot on the wrong flank, so export again without flips"
_MOST_COMPARED = 200
_SIDE = 24
_TOLERANCE = 0.01


def mirror_warnings(root: Path, examples: Sequence[Example]) -> list[str]:
    notes = root / "README.roboflow.txt"
    with suppress(DatasetError):
        if re.search(r"(horizontal|vertical) flip", read_text(notes), re.IGNORECASE):
            return [f"{notes} says that the export holds flipped copies; {_ADVICE}"]
    for first, second, axis in islice(_candidates(examples), _MOST_COMPARED):
        with suppress(PictureError):
            if _mirrored(first.path, second.path, axis):
                return [f"{second.path} is a flipped copy of {first.path.name}; {_ADVICE}"]
    return []


def _candidates(examples: Sequence[Example]) -> Iterator[tuple[Example, Example, int]]:
    """Pairs whose boxes mirror each other, the best fits first."""
    boxed = [example for example in examples if example.pigs and example.pigs[0].box]
    spans = np.array([_span(example) for example in boxed]).reshape(-1, 4)
    pairs = []
    for axis in (1, 0):
        flipped = spans.copy()
        start = 1 - axis
        flipped[:, [start, start + 2]] = 1 - spans[:, [start + 2, start]]
        for number, span in enumerate(flipped):
            misfit = np.abs(spans[number + 1 :] - span).max(axis=1, initial=0)
            if misfit.size and misfit.min() < _TOLERANCE:
                closest = np.argsort(misfit)[:3]
                pairs += [(misfit[n], number, number + 1 + n, axis) for n in closest]
    for fit, first, second, axis in sorted(pairs):
        if fit < _TOLERANCE:
            yield boxed[first], boxed[second], axis


def _span(example: Example) -> list[float]:
    """Round all its pigs, in fractions of the picture."""
    width, height = Picture.open(example.path).size
    boxes = np.array([pig.box for pig in example.pigs if pig.box]) / (width, height, width, height)
    return [*boxes[:, :2].min(axis=0), *boxes[:, 2:].max(axis=0)]


def _mirrored(first: Path, second: Path, axis: int) -> bool:
    pictures = Picture.open(first), Picture.open(second)
    one, other = (picture.cut_out(Box(0, 0, *picture.size), _SIDE) for picture in pictures)
    flipped = float(patch_likeness(one, np.flip(other, axis)))
    return flipped > 0.95 and 1 - flipped < (1 - float(patch_likeness(one, other))) / 3
