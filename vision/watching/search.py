"""Stage 2: runs the detector, but only when the motion asks for it."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from statistics import median
from typing import Protocol

import cv2
import numpy as np

from vision.cameras.frame import Frame
from vision.common.arrays import Pixels
from vision.reading import Box
from vision.watching.averaging import mean_picture
from vision.watching.motion import Motion
from vision.watching.tracker import Track
from vision.watching.tuning import Tuning

_USUAL_PIG = 1 / 16
"""Of the picture's longer side, until a pig has been seen."""


class FindsPigs(Protocol):
    def find(
        self, picture: Pixels, pig_size: float | None = None, trusted: Sequence[Box] = (), /
    ) -> Sequence[Box]: ...


class Search:
    def __init__(self, reader: FindsPigs, tuning: Tuning) -> None:
        self._reader, self._tuning = reader, tuning
        self._masks: deque[Pixels] = deque(maxlen=3)
        self._still_frames: deque[Frame] = deque(maxlen=tuning.averaged_frames)
        self._sizes: deque[float] = deque(maxlen=6)
        self._searched_at = -math.inf
        self._in_view = 0
        self._owed = True
        """Whether something has stopped since the last search."""

    def update(self, motion: Motion, tracks: Sequence[Track], force: bool) -> Sequence[Box] | None:
        """The pigs in this frame, or None if it was not searched. `tracks` are the last frame's."""
        tuning, still_for = self._tuning, motion.still_for
        in_view = [track for track in tracks if track.in_view]
        resting = [t.box for t in in_view if t.resting and not motion.is_near(t.box, 0)]
        # A pig may rock too gently to count as movement.
        self._owed |= bool(still_for) and len(in_view) < self._in_view
        self._in_view = len(in_view)
        if motion.mask is not None:
            self._still_frames.clear()
        if still_for and len(resting) > 1:
            motion = replace(motion, mask=None)  # Only speckle, and no pig is lacking.
        self._owed |= self._has_stopped(motion)
        self._still_frames.append(motion.frame)

        waited = motion.now.time - self._searched_at
        prompt = self._owed and waited >= tuning.soonest_search
        busy = motion.mask is not None and waited >= tuning.busy_search
        overdue = any(
            still_for - waited < delay <= still_for for delay in tuning.searches_when_still
        )
        thorough = (overdue and len(resting) < 2) or math.isinf(waited)
        if not (force or prompt or busy or thorough):
            return None

        self._searched_at, self._owed = motion.now.time, False
        if thorough:
            picture, size = mean_picture(self._still_frames), None
        else:
            picture, size = motion.frame.rgb(), self._pig_size(motion)
        boxes = self._reader.find(picture, size, resting)
        if thorough and len(boxes) > len(resting):
            self._sizes.clear()  # The quick searches may have looked for the wrong size.
        self._sizes.extend(box.side for box in boxes)
        return boxes

    def _pig_size(self, motion: Motion) -> float:
        return median(self._sizes) if self._sizes else _USUAL_PIG * max(motion.frame.size)

    def _has_stopped(self, motion: Motion) -> bool:
        """Whether all that was moving has stopped, or something of a pig's size has."""
        if motion.mask is None:
            was_moving = bool(self._masks)
            self._masks.clear()
            return was_moving
        self._masks.append(motion.mask)
        pig = self._pig_size(motion) * motion.now.scale
        lately = cv2.dilate(reduce(np.maximum, self._masks), np.ones((3, 3), np.uint8))
        count, labels, stats, _ = cv2.connectedComponentsWithStats(lately)
        moving = np.bincount(labels[motion.mask > 0].astype(np.intp), minlength=count)
        areas = stats[:, cv2.CC_STAT_AREA] / pig**2
        return bool(((moving == 0) & (areas > 0.15) & (areas < 4))[1:].any())
