"""Boxes for pictures that have none, even of pigs that the model has never seen."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import cv2
import numpy as np

from vision.common.arrays import Ints, Pixels
from vision.common.invocation import PROGRAM
from vision.datasets.example import Dataset, DatasetError, Example, LabelledPig
from vision.datasets.pairing import paired
from vision.datasets.problems import some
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
    warning = f"left out, as the pigs were not found (`{PROGRAM} label` can box them): {some(lost)}"
    return Dataset(tuple(filter(None, boxed)), (warning,) if lost else ())


def propose_boxes(
    picture: Picture, reader: Reader, count: int | None, table: Picture | None = None
) -> list[Box]:
    """`count` boxes from left to right, or none. None is one or two; `table` shows it bare.

    Pigs of an odd colour look more like pigs with the channels swapped, in grey or in negative,
    so those views vote. Failing that, a pig is whatever has a colour that the table has not.
    """
    plain = list(reader.find(picture))
    if len(plain) == (count or 2) and (count or _a_pair(*plain)):
        return sorted(plain)
    small = picture.fitted(_SEARCH_SIDE)
    scale = picture.size[0] / small.shape[1]
    views = ([box.scaled(scale) for box in reader.find(view)] for view in _recoloured(small))
    boxes = _agreed([plain, plain, *views])
    if len(boxes) < (count or 1):
        blobs = _odd_colours(picture, table)
        if len(blobs) <= (count or 2):
            boxes += [blob for blob in blobs if not any(blob.iou(box) for box in boxes)]
    if count is None:
        partners = [box for box in boxes[1:] if _a_pair(boxes[0], box)]
        return sorted(boxes[:1] + partners[:1])
    return sorted(boxes[:count]) if len(boxes) >= count else []


def _a_pair(one: Box, other: Box) -> bool:
    """Rather than a pig and its shadow, or a pig and its ear."""
    small, large = sorted((one, other), key=lambda box: box.area)
    return small.side > 0.5 * large.side and small.intersection(large).area < 0.3 * small.area


def _boxed(example: Example, reader: Reader) -> Example | None:
    if all(pig.box for pig in example.pigs):
        return example
    try:
        picture = Picture.open(example.path)
        pigs = _boxed_pigs(example, picture, reader)
    except PictureError as error:
        raise DatasetError(f"{example.path}: {error}") from error
    return replace(example, pigs=tuple(pigs), counted=True, true_boxes=False) if pigs else None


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
    grey = np.dstack([cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)] * 3).astype(np.float32)
    darkest, brightest = np.percentile(grey[::4, ::4], (0.1, 99.9))
    grey = ((grey - darkest) * (255 / max(brightest - darkest, 32))).clip(0, 255)
    swapped = (pixels[..., order] for order in ([2, 1, 0], [1, 2, 0], [2, 0, 1]))
    for view in (*swapped, grey, 255 - pixels):
        yield Picture.from_pixels(np.ascontiguousarray(view, np.uint8))


def _agreed(views: Sequence[Sequence[Box]]) -> list[Box]:
    """The most often found first, down to twice, or to a third as often as the first."""
    votes: list[list[Box]] = []
    for box in (box for view in views for box in view):
        same = next((boxes for boxes in votes if boxes[0].iou(box) > 0.5), None)
        if same is None:
            votes.append([box])
        else:
            same.append(box)
    votes.sort(key=len, reverse=True)
    enough = (boxes for boxes in votes if len(boxes) >= max(2, len(votes[0]) / 3))
    return [Box(*np.median(boxes, axis=0).tolist()) for boxes in enough]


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
        if least <= area < mask.size / 8
        and area > 0.3 * across * down
        and 1 / 3 < across / down < 3
    ]


def _colour_bins(pixels: Pixels) -> Ints:
    red, green, blue = np.moveaxis(cv2.blur(pixels, (3, 3)).astype(np.int64) * 12 // 256, 2, 0)
    bins: Ints = (red * 12 + green) * 12 + blue
    return bins
