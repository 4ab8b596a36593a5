"""Finds the parts of the picture that never rest, such as a television."""

import cv2
import numpy as np

from vision.common.arrays import Mask, Pixels
from vision.watching.settings import Region

_CELL = 8
"""Pixels of a thumbnail."""
_NEIGHBOURS = np.ones((3, 3), np.uint8)
_PAUSE, _RESTLESS = 0.8, 5.0
"""Seconds. A cell that has moved for the longer time, with no pause of the shorter, is a screen."""
_WORTH_SAYING = 12.0
"""Seconds. Someone may shake the pigs for a good while."""
_LARGEST = 0.35
"""Of the picture. If more never rests, it is the camera that moves, and the pigs are in it."""


class Screens:
    def __init__(self, thumbnail: Pixels, time: float) -> None:
        shape = thumbnail.shape[0] // _CELL, thumbnail.shape[1] // _CELL
        self._moved_at, self._rested_at = np.full(shape, time), np.full(shape, time)
        self._cells: Mask = np.zeros(shape, bool)

    def removed(self, mask: Pixels, time: float) -> Pixels:
        """The mask of what has moved, without the screens."""
        if cv2.countNonZero(mask):
            solid = cv2.erode(mask, _NEIGHBOURS)  # A wavering camera only speckles the table.
            cells = cv2.resize(solid, self._cells.shape[::-1], interpolation=cv2.INTER_AREA)
            self._moved_at[cv2.dilate(cells, _NEIGHBOURS) > 0] = time
        self._rested_at[time - self._moved_at > _PAUSE] = time
        restless = time - self._rested_at > _RESTLESS
        self._cells = restless & (restless.mean() < _LARGEST)
        if not self._cells.any():
            return mask
        keep = (~self._cells).astype(np.uint8)
        keep = np.asarray(cv2.resize(keep, mask.shape[::-1], interpolation=cv2.INTER_NEAREST))
        return np.asarray(mask * keep, np.uint8)

    def are_in(self, area: Region | None) -> bool:
        if not self._cells.any():
            return False
        box = (area or Region(0, 0, 1, 1)).box(self._cells.shape[::-1])
        left, top, right, bottom = map(round, box)
        # The cells reach one beyond a screen, and a small patch is someone's fidgeting.
        screens = self._cells & (self._moved_at - self._rested_at > _WORTH_SAYING)
        inside = screens[top + 1 : bottom - 1, left + 1 : right - 1]
        return bool(inside.sum() > 0.02 * self._cells.size)
