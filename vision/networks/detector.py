"""Finds boxes that may hold a pig.

The network knows pigs 12 to 110 px long. An image pyramid brings other sizes into that range, and
its large levels are cut into overlapping tiles, as in sliced inference.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from typing import NamedTuple

import cv2
import numpy as np

from vision.common.arrays import Pixels
from vision.networks.crops import BEYOND, Image
from vision.networks.nms import nms
from vision.networks.session import Session
from vision.reading import Box

# The pyramid's levels, by their longer side in pixels.
_COARSEST, _FIRST, _SECOND, _FINEST = 80, 384, 864, 2560
_STEP = 2.5
_FINE_ENOUGH = 0.4
"""At this scale a pig of 40 px in a large photo can still be found."""
_TILE, _OVERLAP = 864, 64
# Pigs' lengths in a level, in pixels.
_EASY_PIG, _LARGE_PIG, _LARGEST_PIG = 30, 80, 110
_CROWDED_PIG = 55
"""Any smaller, and the network sees so many pigs at once that it takes them for a pattern."""
_LEAST_SCORE, _PLAIN_SCORE = 0.1, 0.5
_NMS_IOU = 0.6
_MOST_BOXES = 800
"""Before suppression. Each pig sets off about ten anchors."""


class Detection(NamedTuple):
    score: float
    box: Box


class Detector:
    def __init__(self, session: Session) -> None:
        self._session = session

    def pyramid(self, picture: Image) -> Iterator[list[Detection]]:
        """For pigs of usual sizes, then larger and ever smaller ones, while more are wanted."""
        longest = max(picture.size)
        side = min(_FIRST, longest)
        # Decoded larger than this needs, so that one decoding mostly serves the crops too.
        level = _shrunk(picture.pixels(min(1.0, _SECOND / longest)), side)
        found = self._detect(level, picture.size)
        # Two large boxes may be the halves of one pig that is too large for this level.
        large = _LARGE_PIG * longest / side
        if sum(score > _PLAIN_SCORE and box.side < large for score, box in found) > 1:
            yield found
            found = []
        while max(level.shape) > _LARGEST_PIG:
            level = _shrunk(level, max(round(max(level.shape) / _STEP), _COARSEST))
            found += self._detect(level, picture.size)
        yield suppress(found)
        finest = min(max(int(_FINE_ENOUGH * longest), _SECOND), _FINEST, longest)
        while side < finest:
            side = int(side * _STEP)
            side = finest if 1.2 * side > finest else side
            yield self._at_level(picture, side)

    def at_size(self, picture: Image, pig_size: float, *, crowded: bool = False) -> list[Detection]:
        """At the one level that suits pigs about `pig_size` pixels long."""
        longest, length = max(picture.size), _CROWDED_PIG if crowded else _EASY_PIG
        side = int(np.clip(longest * length / max(pig_size, 1), _COARSEST, _FINEST))
        return self._at_level(picture, min(side, longest))

    def _at_level(self, picture: Image, side: int) -> list[Detection]:
        """In tiles: at once, a large level would take the network hundreds of megabytes."""
        level = _shrunk(picture.pixels(side / max(picture.size)), side)
        scale, found = np.tile(np.divide(picture.size, level.shape[1::-1]), 2), []
        for (top, bottom), (left, right) in product(*map(_tile_spans, level.shape[:2])):
            tile = level[top:bottom, left:right]
            for score, box in self._detect(tile, (right - left, bottom - top)):
                edges = np.add(box, (left, top, left, top)) * scale
                found.append(Detection(score, Box(*edges.tolist())))
        return suppress(found)

    def _detect(self, pixels: Pixels, size: tuple[int, int]) -> list[Detection]:
        """Boxes are given as if `pixels` had this `size`."""
        rows, columns = pixels.shape[:2]
        padded = cv2.copyMakeBorder(
            pixels, 0, -rows % 32, 0, -columns % 32, cv2.BORDER_CONSTANT, value=BEYOND
        )
        batch = np.multiply(cv2.split(padded), np.float32(1 / 255), dtype=np.float32)[None]
        found = self._session.run(batch)[0][0]
        found = found[:, found[4] > _LEAST_SCORE].T
        found = found[np.argsort(-found[:, 4])[:_MOST_BOXES]]
        scale, middles, halves = np.divide(size, (columns, rows)), found[:, :2], found[:, 2:4] / 2
        corners = [((middles + way * halves) * scale).clip(0, size) for way in (-1, 1)]
        boxes = (Box(*edges) for edges in np.hstack(corners).tolist())
        return suppress([*map(Detection, found[:, 4].tolist(), boxes)])


def suppress(detections: Sequence[Detection]) -> list[Detection]:
    """Non-maximum suppression: best first, without boxes that repeat a better one."""
    real = [detection for detection in detections if detection.box.area]
    return [real[k] for k in nms([d.box for d in real], [d.score for d in real], _NMS_IOU)]


def _tile_spans(length: int) -> list[tuple[int, int]]:
    """They overlap by more than the small pigs that are looked for in tiles."""
    count = max(1, math.ceil((length - _OVERLAP) / (_TILE - _OVERLAP)))
    edges = np.linspace(0, length - _OVERLAP, count + 1).astype(int).tolist()
    return [(start, end + _OVERLAP) for start, end in pairwise(edges)]


def _shrunk(pixels: Pixels, side: int) -> Pixels:
    """Halving first, since OpenCV averages quickly only by whole factors."""
    scale = side / max(pixels.shape[:2])
    size = max(1, round(pixels.shape[1] * scale)), max(1, round(pixels.shape[0] * scale))
    small: cv2.typing.MatLike = pixels
    while small.shape[1] >= 2 * size[0] and small.shape[0] >= 2 * size[1]:
        even = small[: small.shape[0] // 2 * 2, : small.shape[1] // 2 * 2]
        small = cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return np.asarray(cv2.resize(small, size), np.uint8)
