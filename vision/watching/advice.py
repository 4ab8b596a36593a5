"""What to change about the camera's set-up."""

import math
import statistics
from collections import Counter, deque
from collections.abc import Sequence
from enum import StrEnum

import cv2
import numpy as np

from vision.cameras.frame import Frame
from vision.common.arrays import Pixels
from vision.reading import Box

SMALLEST_PIG = 45
"""Pixels along the longer side of its box."""
LOWEST_ANGLE = 30.0
_DARKEST = 55
_SOFTEST = 0.034
"""Sharp photos of real pigs measure 0.015 to 0.02."""


class Advice(StrEnum):
    TOO_SMALL = "too_small"
    TOO_DARK = "too_dark"
    BLURRED = "blurred"
    TOO_LOW = "too_low"
    NO_PIGS = "no_pigs"
    FLICKER = "flicker"
    FEW_FRAMES = "few_frames"
    SCREEN = "screen"
    FALLING_BEHIND = "falling_behind"

    @property
    def message(self) -> str:
        return {
            Advice.TOO_SMALL: "The pigs look small: move the camera closer",
            Advice.TOO_DARK: "The picture is dark: turn on a lamp",
            Advice.BLURRED: "The pigs are blurred: focus, wipe the lens or move the camera back",
            Advice.TOO_LOW: "The camera is low: raise it, so that it looks down on the table",
            Advice.NO_PIGS: "No pigs in view: lay both where you will throw them",
            Advice.FLICKER: "A lamp flickers in the picture: use another lamp, or turn it fully up",
            Advice.FEW_FRAMES: "The camera gives too few frames a second: more light speeds it up",
            Advice.SCREEN: "A screen or a reflection is in view: keep it out of the throwing area",
            Advice.FALLING_BEHIND: "This computer is falling behind: close other programs",
        }[self]


def advise(bgr: Pixels, pigs: Sequence[Box], angle: float | None) -> set[Advice]:
    """Judge one frame, in which these pigs lie still."""
    if not pigs:
        dark = np.percentile(bgr[::16, ::16], 95) < _DARKEST
        return {Advice.TOO_DARK if dark else Advice.NO_PIGS}
    crops = [
        bgr[max(0, int(box.top)) : int(box.bottom) + 1, max(0, int(box.left)) : int(box.right) + 1]
        for box in pigs
    ]
    crops = [crop for crop in crops if crop.size] or [bgr]
    faults = {
        Advice.TOO_SMALL: statistics.median(box.side for box in pigs) < SMALLEST_PIG,
        Advice.TOO_DARK: max(np.percentile(crop[::2, ::2], 90) for crop in crops) < _DARKEST,
        Advice.BLURRED: min(map(softness, crops)) > _SOFTEST,
        Advice.TOO_LOW: angle is not None and angle < LOWEST_ANGLE,
    }
    return {advice for advice, applies in faults.items() if applies}


def softness(crop: Pixels) -> float:
    """About the blur's radius in pig lengths: sharp edges lose most slope when blurred again."""
    side, again = 64, 1.5
    small = cv2.resize(crop, (side, side), interpolation=cv2.INTER_AREA).astype(np.float32)

    def steepest(sigma: float) -> float:
        smooth = cv2.GaussianBlur(small, (0, 0), sigma)
        slopes = cv2.Sobel(smooth, -1, 1, 0) ** 2 + cv2.Sobel(smooth, -1, 0, 1) ** 2
        return float(np.percentile(slopes, 98)) + 1e-6

    return again / math.sqrt(max(steepest(0.5) / steepest(again) - 1, 1e-3)) / side


class Adviser:
    """Gives only advice that has held for a few frames, so that it does not flicker."""

    def __init__(self) -> None:
        self._recent: deque[set[Advice]] = deque(maxlen=3)
        self._last = -np.inf
        self._seen_pigs = False

    @property
    def advice(self) -> tuple[Advice, ...]:
        votes = Counter(advice for found in self._recent for advice in found)
        return tuple(advice for advice in Advice if 2 * votes[advice] > len(self._recent))

    def consider(self, frame: Frame, pigs: Sequence[Box], angle: float | None) -> None:
        if 0 <= frame.time - self._last < 1:
            return
        self._last = frame.time
        self._seen_pigs |= bool(pigs)
        found = advise(frame.bgr, pigs, angle)
        # Once a game is on, the pigs are in someone's hand half of the time.
        self._recent.append(found - {Advice.NO_PIGS} if self._seen_pigs else found)
