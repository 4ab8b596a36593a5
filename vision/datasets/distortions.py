"""Spots an export whose pictures were flipped, stretched or turned, and so teach wrong poses."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

import numpy as np

from vision.datasets.example import DatasetError, Example
from vision.datasets.problems import read_text
from vision.pictures import Picture, PictureError
from vision.pictures.fingerprints import patch_correlation
from vision.reading import Box

_FLIPS = "a mirrored pig has its dot on the wrong flank, so export again without flips"
_ROBOFLOW_STEPS = (
    (r"(horizontal|vertical) flip", "flipped copies", _FLIPS),
    (
        r"resize to .*stretch",
        "stretched pictures",
        "unless they had that shape already, the pigs' shapes and tilts are wrong, "
        'so export again with no resizing, or with "Fit"',
    ),
    (
        r"90-degree rotations|rotation of between(?! -0 and)",
        "rotated copies",
        "a turned picture tilts the table, by which poses are told apart, and loosens the boxes, "
        "so export again without rotation",
    ),
    (
        r"shear of between.*[1-9]",
        "sheared copies",
        "the pigs' shapes and tilts are wrong, so export again without shear",
    ),
)
"""What README.roboflow.txt says, what the export then holds, and why that harms."""
_MOST_COMPARED = 200
_SIDE = 24
_TOLERANCE = 0.01


def distortion_warnings(root: Path, examples: Sequence[Example]) -> list[str]:
    notes, steps = root / "README.roboflow.txt", ""
    with suppress(DatasetError):
        steps = read_text(notes)
    warnings = [
        f"{notes} says that the export holds {what}; {advice}"
        for pattern, what, advice in _ROBOFLOW_STEPS
        if re.search(pattern, steps, re.IGNORECASE)
    ]
    if not any(warning.endswith(_FLIPS) for warning in warnings):
        warnings += islice(_flipped_copies(examples), 1)
    return warnings


def _flipped_copies(examples: Sequence[Example]) -> Iterator[str]:
    for first, second, axis in islice(_candidates(examples), _MOST_COMPARED):
        with suppress(PictureError):
            if _mirrored(first.path, second.path, axis):
                yield f"{second.path} is a flipped copy of {first.path.name}; {_FLIPS}"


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
    flipped = float(patch_correlation(one, np.flip(other, axis)))
    return flipped > 0.95 and 1 - flipped < (1 - float(patch_correlation(one, other))) / 3
