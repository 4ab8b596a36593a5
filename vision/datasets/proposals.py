"""Boxes for pictures that have none, even of pigs that the model has never seen."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import cv2
import numpy as np

from vision.arrays import Ints, Pixels
from vision.datasets.example import Dataset, DatasetError, Example, LabelledPig
from vision.datasets.text import some
from vision.evaluation.marks import paired
from vision.pictures import Picture, PictureError
from vision.pictures.batch import Reader, in_order
from vision.reading import Box

_SEARCH_SIDE, _BLOB_SIDE = 1280, 480
_CLOSE_UP = 320
"""A picture no larger, in a pose's folder, is taken for a crop of one pig if none is found."""


def with_boxes(examples: Sequence[Example], reader: Reader) -> Dataset:
    """Those whose pigs cannot be found are left out, with a warning. Raises DatasetError."""
    boxed = list(in_order(lambda example: _boxed(example, reader), examples))
    lost = [example.path for example, done in zip(examples, boxed, strict=True) if done is None]
    warning = f"left out, as the pigs were not found (`swineherd label` can box them): {some(lost)}"
    return Dataset(tuple(filter(None, boxed)), (warning,) if lost else ())


def propose_boxes(
    picture: Picture, reader: Reader, count: int | None, table: Picture | None = None
) -> list[Box]:
    """`count` boxes from left to right, or none. None is one or two; `table` shows it bare.

    Pigs of an odd colour look more like pigs with the channels swapped or in grey, so those
    views vote. Failing that, a pig is whatever has a colour that the table has not.
    """
    plain = list(reader.find(picture))
    if len(plain) == (count or 2):
        return sorted(plain)
    small = picture.fitted(_SEARCH_SIDE)
    scale = picture.size[0] / small.shape[1]
    views = ([box.scaled(scale) for box in reader.find(view)] for view in _recoloured(small))
    boxes = _agreed([plain, plain, *views])[: count or 2]
    if len(boxes) < (count or 2):
        blobs = _odd_colours(picture, table)
        if len(boxes) < len(blobs) <= (count or 2) and all(
            any(box.iou(blob) > 0.3 for blob in blobs) for box in boxes
        ):
            boxes += [blob for blob in blobs if all(box.iou(blob) <= 0.3 for box in boxes)]
    return sorted(boxes) if count in (None, len(boxes)) else []


def _boxed(example: Example, reader: Reader) -> Example | None:
    if all(pig.box for pig in example.pigs):
        return example
    try:
        picture = Picture.open(example.path)
        pigs = _boxed_pigs(example, picture, reader)
    except PictureError as error:
        raise DatasetError(f"{example.path}: {error}") from error
    return replace(example, pigs=tuple(pigs), counted=True) if pigs else None


def _boxed_pigs(example: Example, picture: Picture, reader: Reader) -> list[LabelledPig]:
    poses = {pig.pose for pig in example.pigs}
    if len(poses) > 1:  # Only the model can say which pig is which.
        found = reader.read(picture).pigs
        pairs = paired(example.pigs, found)
        pigs = [LabelledPig(truth.pose, truth.box or pig.box) for truth, pig in pairs if pig]
        return pigs if len(pigs) == len(found) == len(example.pigs) else []
    boxes = propose_boxes(picture, reader, len(example.pigs) if example.counted else None)
    if not boxes and not example.counted and max(picture.size) <= _CLOSE_UP:
        boxes = [Box(0, 0, *picture.size)]
    return [LabelledPig(example.pigs[0].pose, box) for box in boxes]


def _recoloured(pixels: Pixels) -> Iterator[Picture]:
    grey = cv2.cvtColor(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)
    for view in (pixels[..., ::-1], pixels[..., [1, 2, 0]], pixels[..., [2, 0, 1]], grey):
        yield Picture.from_pixels(np.ascontiguousarray(view, np.uint8))


def _agreed(views: Sequence[Sequence[Box]]) -> list[Box]:
    """What was found at least twice, the most often first."""
    votes: list[list[Box]] = []
    for box in (box for view in views for box in view):
        same = next((boxes for boxes in votes if boxes[0].iou(box) > 0.5), None)
        if same is None:
            votes.append([box])
        else:
            same.append(box)
    votes.sort(key=len, reverse=True)
    return [Box(*np.median(boxes, axis=0).tolist()) for boxes in votes if len(boxes) > 1]


def _odd_colours(picture: Picture, table: Picture | None) -> list[Box]:
    """Solid blobs of colours that are rare on the bare table, or else along the picture's edge."""
    pixels = picture.fitted(_BLOB_SIDE)
    height, width = pixels.shape[:2]
    bins = _colour_bins(pixels)
    if table:
        known = _colour_bins(table.fitted(_BLOB_SIDE)).ravel()
    else:
        rim = np.ones(bins.shape, bool)
        margin = max(1, min(height, width) // 10)
        rim[margin:-margin, margin:-margin] = False
        known = bins[rim]
    rare = np.bincount(known, minlength=12**3) < known.size / 4000
    mask = cv2.morphologyEx(rare[bins].astype(np.uint8), cv2.MORPH_CLOSE, np.ones((5, 5)))
    mask = cv2.morphologyEx(mask, cv2.MORPH_OPEN, np.ones((3, 3)))
    blobs = cv2.connectedComponentsWithStats(mask)[2][1:].tolist()
    least = max([80, *(blob[4] / 3 for blob in blobs)])
    return [
        Box(x, y, x + across, y + down).scaled(picture.size[0] / width)
        for x, y, across, down, area in blobs
        if area >= least and area > 0.3 * across * down and 1 / 3 < across / down < 3
    ]


def _colour_bins(pixels: Pixels) -> Ints:
    red, green, blue = np.moveaxis(cv2.blur(pixels, (3, 3)).astype(np.int64) * 12 // 256, 2, 0)
    bins: Ints = (red * 12 + green) * 12 + blue
    return bins
