"""Follows the camera's own movement, so that a drift or a bump is not taken for the pigs'."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

import cv2
import numpy as np

from vision.common.arrays import Floats, Mask, Pixels
from vision.reading import Box
from vision.watching.thumbnail import Thumbnail

_WINDOW = (11, 11)
_SPREAD = 0.35
"""Corners that move as one over this share of the picture are the table's, not a hand's."""
_FEWEST = 4
_LOST_FOR, _RENEW_AFTER = 0.2, 1.0
"""Seconds after which a new key frame is taken: with no corners found, and with few."""
_STILL, _FAR = 0.25, 12
"""Pixels of the camera's movement: too few to count, and enough for a new key frame."""


class Stabiliser:
    """Lucas-Kanade flow of corners from a key frame, so that errors do not add up."""

    def __init__(self, first: Thumbnail) -> None:
        self._last, self._relief, self._followed_at = first, _relief(first.pixels), first.time
        self._set_key(first, self._relief, ())

    def update(self, time: float, pixels: Pixels, pigs: Sequence[Box]) -> Thumbnail:
        """`pigs` were at rest in the last thumbnail: a plain table has nothing else to follow."""
        if not self._proven and len(pigs) != len(self._anchors):
            self._set_key(self._last, self._relief, pigs)
        self._relief = _relief(pixels)
        guess = self._key.towards(self._last)
        move, share = self._follow(guess)
        to_table = self._last.to_table
        if move is not None and _reach(move - guess, pixels) > _STILL:
            to_table = self._key.to_table @ np.linalg.inv(move)
        firm = self._proven and move is not None
        self._last = replace(self._last, time=time, pixels=pixels, to_table=to_table, firm=firm)

        if move is None:
            if time - max(self._followed_at, self._key.time) > _LOST_FOR:
                self._set_key(self._last, self._relief, ())
            return self._last
        self._followed_at = time
        worn = share < 0.6 and time - self._key.time > _RENEW_AFTER
        if worn or _reach(move - np.eye(3), pixels) > _FAR:
            carried = [self._last.carry(box, self._key) for box in self._anchors]
            self._set_key(self._last, self._relief, carried)
        return self._last

    def _set_key(self, thumbnail: Thumbnail, relief: Pixels, anchors: Sequence[Box]) -> None:
        self._key, self._key_relief, self._anchors = thumbnail, relief, anchors
        self._proven = False
        """Whether the table itself has corners enough to follow."""
        on_pigs = np.zeros_like(relief)
        for box in anchors:
            left, top, right, bottom = (max(0, round(edge)) for edge in box.scaled(thumbnail.scale))
            on_pigs[top:bottom, left:right] = 255
        pigs = _corners(relief, 20, 3, on_pigs) if anchors else np.empty((0, 2), np.float32)
        self._points = np.vstack([pigs, _corners(relief, 40, 24)])
        self._on_pigs = np.arange(len(self._points)) < len(pigs)

    def _follow(self, guess: Floats) -> tuple[Floats | None, float]:
        """The move from the key frame, if it can be told, and the share of corners that agree."""
        if len(self._points) < _FEWEST:
            return None, 0.0
        expected = (self._points @ guess[:2, :2].T + guess[:2, 2]).astype(np.float32)
        flow, tracked, error = cv2.calcOpticalFlowPyrLK(
            self._key_relief,
            self._relief,
            self._points,
            expected.copy(),
            winSize=_WINDOW,
            maxLevel=3,
            criteria=(cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 10, 0.03),
            flags=cv2.OPTFLOW_USE_INITIAL_FLOW,
        )
        found = np.asarray(flow, np.float32)
        # A corner that was only noise is matched no better than a blank would be.
        columns, rows = self._points.astype(int).T
        depth = cv2.blur(cv2.absdiff(self._key_relief, np.full_like(self._relief, 128)), _WINDOW)
        errors = np.where(tracked.ravel() == 1, error.ravel(), np.float32("inf"))  # Else unset.
        good = errors < 0.75 * depth[rows, columns]
        unmoved = np.linalg.norm(found - expected, axis=1) < 0.8

        move, agree = self._fit(found, good, unmoved)
        if move is not None and not self._proven:
            self._proven = int(agree.sum()) >= 10 and self._spread(agree) > _SPREAD
        if not self._proven:
            move, agree = self._fit(found, good & self._on_pigs, unmoved)
            return move, agree.sum() / max(1, int(self._on_pigs.sum()))
        return move, float(agree.mean())

    def _spread(self, corners: Mask) -> float:
        """The share of the picture that they span."""
        return cv2.contourArea(cv2.convexHull(self._points[corners])) / self._relief.size

    def _fit(self, found: Floats, good: Mask, unmoved: Mask) -> tuple[Floats | None, Mask]:
        # When the corners disagree, a hand or a pig is likelier to have moved than the camera.
        still = good & unmoved
        if still.sum() >= _FEWEST and (
            still.sum() >= 0.4 * good.sum() or self._spread(still) > self._spread(good & ~still)
        ):
            good = still
        if good.sum() < _FEWEST:
            return None, good
        move, inliers = cv2.estimateAffinePartial2D(
            self._points[good], found[good], ransacReprojThreshold=1.0, maxIters=60
        )
        if move is None or inliers.sum() < max(_FEWEST, 0.4 * good.sum()):
            return None, good
        agree = good.copy()
        agree[good] = inliers.ravel() > 0
        plausible = 0.8 < np.hypot(*move[0, :2]) < 1.25
        return np.vstack([move, (0, 0, 1)]) if plausible else None, agree


def _relief(pixels: Pixels) -> Pixels:
    """Brightness relative to its surroundings, about 128: the same in any light."""
    grey = cv2.add(cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY), np.full(pixels.shape[:2], 8, np.uint8))
    return cast(Pixels, cv2.divide(grey, cv2.blur(grey, (11, 11)), scale=128))


def _corners(relief: Pixels, count: int, apart: int, mask: Pixels | None = None) -> Floats:
    found = cv2.goodFeaturesToTrack(relief, count, 0.002, apart, mask=mask)
    return (
        np.empty((0, 2), np.float32)
        if found is None
        else np.asarray(found, np.float32).reshape(-1, 2)
    )


def _reach(difference: Floats, pixels: Pixels) -> float:
    """How far apart two moves take the picture's corners."""
    rows, columns = pixels.shape[:2]
    return float(np.abs(difference @ [[0, columns, 0], [0, 0, rows], [1, 1, 1]]).max())
