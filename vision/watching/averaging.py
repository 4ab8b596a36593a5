"""Several frames of still pigs as one picture, which has less noise than any of them."""

from collections.abc import Sequence
from typing import cast

import cv2
import numpy as np

from vision.cameras.frame import Frame
from vision.common.arrays import Floats, Pixels
from vision.reading import Box
from vision.watching.thumbnail import window

_MARGIN, _SLIP = 0.45, 0.3
"""In pig lengths: the table round a pig that is averaged with it, and how far it may drift."""
_LEAST_CORRELATION = 0.85


def mean_picture(frames: Sequence[Frame]) -> Pixels:
    """RGB, from frames in which nothing moved."""
    total = np.zeros(frames[-1].bgr.shape, np.float32)
    for frame in frames:
        cv2.accumulate(frame.bgr, total)
    mean = cv2.convertScaleAbs(total, alpha=1 / len(frames))
    return cast(Pixels, cv2.cvtColor(mean, cv2.COLOR_BGR2RGB))


def mean_round(frames: Sequence[Frame], boxes: Sequence[Box]) -> Pixels:
    """The last frame as RGB, with each pig the mean of the frames that show it the same way.

    Each frame is first aligned on the pig, for a camera that is held in the hand.
    """
    picture = frames[-1].bgr.copy()
    for box in boxes:
        own = window(frames[-1].bgr, box, _MARGIN)
        if not own.size:
            continue
        views, template, (rows, columns) = [own], _smooth(own), own.shape[:2]
        for frame in list(frames)[:-1]:
            around = window(frame.bgr, box, _MARGIN + _SLIP)
            fits = cv2.matchTemplate(_smooth(around), template, cv2.TM_CCOEFF_NORMED)
            _, best, _, (x, y) = cv2.minMaxLoc(fits)
            if best > _LEAST_CORRELATION:
                views.append(around[y : y + rows, x : x + columns])
        window(picture, box, _MARGIN)[:] = np.mean(views, axis=0, dtype=np.float32).round()
    return cast(Pixels, cv2.cvtColor(picture, cv2.COLOR_BGR2RGB))


def _smooth(bgr: Pixels) -> Floats:
    grey = cv2.cvtColor(bgr, cv2.COLOR_BGR2GRAY).astype(np.float32)
    return np.asarray(cv2.GaussianBlur(grey, (0, 0), 1.5), np.float32)
