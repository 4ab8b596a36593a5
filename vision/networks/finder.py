"""Proposes boxes that may hold a pig, searching the picture at several sizes."""

import math
from collections.abc import Iterable, Iterator
from itertools import pairwise, product
from typing import NamedTuple

import cv2
import numpy as np

from vision.arrays import Pixels
from vision.networks.crops import BEYOND
from vision.networks.session import Session
from vision.pictures import Picture
from vision.reading import Box

_FIRST_SIDE, _SECOND_SIDE, _LARGEST_SIDE = 384, 864, 2560
_FINE_ENOUGH = 0.4
"""At this scale a pig of 40 px, the smallest promised, is still large enough to be found."""
_STEP = 2.5
_TILE, _OVERLAP = 864, 64
_EASY_PIG, _LARGE_PIG = 30, 80
_LEAST_SCORE, _PLAIN = 0.1, 0.5
_SAME_BOX = 0.6


class Proposal(NamedTuple):
    score: float
    box: Box


class Finder:
    def __init__(self, session: Session) -> None:
        self._session = session

    def search(self, picture: Picture) -> Iterator[list[Proposal]]:
        """For pigs of usual sizes, then larger and ever smaller ones, while more are wanted."""
        longest = max(picture.size)
        side = min(_FIRST_SIDE, longest)
        # Decoded larger than this needs, so that one decoding mostly serves the crops too.
        level = _shrunk(picture.pixels(min(1.0, _SECOND_SIDE / longest)), side)
        found = self._look(level, picture.size)
        # Two large boxes may be the halves of one pig that is too large for this level.
        large = _LARGE_PIG * longest / side
        if sum(score > _PLAIN and box.side < large for score, box in found) > 1:
            yield found
            found = []
        while max(level.shape) > 110:
            level = _shrunk(level, max(round(max(level.shape) / _STEP), 80))
            found += self._look(level, picture.size)
        yield distinct(found)
        finest = min(max(int(_FINE_ENOUGH * longest), _SECOND_SIDE), _LARGEST_SIDE, longest)
        while side < finest:
            side = int(side * _STEP)
            side = finest if 1.2 * side > finest else side
            yield self._look_in_tiles(_shrunk(picture.pixels(side / longest), side), picture.size)

    def search_for(self, picture: Picture, pig_size: float) -> list[Proposal]:
        """At the one small size that suits pigs about `pig_size` pixels long."""
        longest = max(picture.size)
        side = int(np.clip(longest * _EASY_PIG / max(pig_size, 1), 80, _LARGEST_SIDE))
        side = min(side, longest)
        return self._look(_shrunk(picture.pixels(side / longest), side), picture.size)

    def _look_in_tiles(self, level: Pixels, size: tuple[int, int]) -> list[Proposal]:
        """At once, a large level would take the network hundreds of megabytes."""
        scale, found = size[0] / level.shape[1], []
        for (top, bottom), (left, right) in product(*map(_tile_spans, level.shape[:2])):
            for score, box in self._look(
                level[top:bottom, left:right], (right - left, bottom - top)
            ):
                moved = Box(box.left + left, box.top + top, box.right + left, box.bottom + top)
                found.append(Proposal(score, moved.scaled(scale)))
        return distinct(found)

    def _look(self, level: Pixels, size: tuple[int, int]) -> list[Proposal]:
        rows, columns = level.shape[:2]
        padded = cv2.copyMakeBorder(
            level, 0, -rows % 32, 0, -columns % 32, cv2.BORDER_CONSTANT, value=BEYOND
        )
        batch = np.multiply(cv2.split(padded), np.float32(1 / 255), dtype=np.float32)[None]
        found = self._session.run(batch)[0][0]
        found = found[:, found[4] > _LEAST_SCORE].T
        found = found[np.argsort(-found[:, 4])[:200]]
        scale, middles, halves = np.divide(size, (columns, rows)), found[:, :2], found[:, 2:4] / 2
        low, high = (((middles + way * halves) * scale).clip(0, size) for way in (-1, 1))
        scores, rectangles = found[:, 4].tolist(), np.hstack([low, high - low]).tolist()
        kept = cv2.dnn.NMSBoxes(rectangles, scores, 0, _SAME_BOX)
        boxes = ((scores[k], Box(*low[k].tolist(), *high[k].tolist())) for k in kept)
        return [Proposal(score, box) for score, box in boxes if box.area]


def _tile_spans(length: int) -> list[tuple[int, int]]:
    """They overlap by more than the small pigs that are looked for in tiles."""
    count = max(1, math.ceil((length - _OVERLAP) / (_TILE - _OVERLAP)))
    edges = np.linspace(0, length - _OVERLAP, count + 1).astype(int).tolist()
    return [(start, end + _OVERLAP) for start, end in pairwise(edges)]


def distinct(proposals: Iterable[Proposal]) -> list[Proposal]:
    """Best first, without boxes that repeat a better one."""
    kept: list[Proposal] = []
    for proposal in sorted(proposals, reverse=True):
        if proposal.box.area and all(proposal.box.iou(other.box) < _SAME_BOX for other in kept):
            kept.append(proposal)
    return kept


def _shrunk(pixels: Pixels, side: int) -> Pixels:
    """Halving first, since OpenCV averages quickly only by whole factors."""
    scale = side / max(pixels.shape[:2])
    size = max(1, round(pixels.shape[1] * scale)), max(1, round(pixels.shape[0] * scale))
    small: cv2.typing.MatLike = pixels
    while small.shape[1] >= 2 * size[0] and small.shape[0] >= 2 * size[1]:
        even = small[: small.shape[0] // 2 * 2, : small.shape[1] // 2 * 2]
        small = cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return np.asarray(cv2.resize(small, size), np.uint8)
