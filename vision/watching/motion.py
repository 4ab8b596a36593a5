"""Stage 1: a thumbnail of the frame, where the camera points, and what has moved."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import cast

import cv2
import numpy as np

from vision.cameras.frame import SHORTEST_GAP, Frame
from vision.common.arrays import Floats, Pixels
from vision.reading import Box
from vision.watching.flicker import Flicker
from vision.watching.screens import Screens
from vision.watching.stabiliser import Stabiliser
from vision.watching.thumbnail import LOG, Thumbnail, window

LONGEST_SIDE = 320
_FEWEST_PIXELS = 4
_NEIGHBOURS = np.ones((3, 3), np.uint8)
BLACK = 30
"""The level under which the brightest parts of a picture show nothing."""
_DIMMED, _ADAPTING = 0.35, 1.0
"""Light that falls to this share is not looked through, for so many seconds: it may come back."""
_EVERYWHERE, _JOLT = 0.8, 0.02
"""A change spread over this share of the picture, or a shift by this share, loses the view."""


@dataclass(frozen=True, eq=False)
class Motion:
    frame: Frame
    now: Thumbnail
    before: Thumbnail
    """The picture as it was until now."""
    mask: Pixels | None
    """What differs between the two, screens apart. None if nothing does."""
    still_for: float
    """Seconds since anything solid moved."""
    pace: float
    """Seconds between two pictures of a movement, not counting frames that are repeated."""

    def is_near(self, box: Box, margin: float) -> bool:
        """Whether anything moved in the box, or within `margin` times its length."""
        if self.mask is None:
            return False
        return bool(np.count_nonzero(window(self.mask, box.scaled(self.now.scale), margin)) > 1)

    @property
    def is_everywhere(self) -> bool:
        """As in a knock or a cut."""
        if np.abs(self.before.towards(self.now)[:2, 2]).max() > _JOLT * LONGEST_SIDE:
            return True
        if self.mask is None:
            return False
        cells = cv2.resize(self.mask, (8, 6), interpolation=cv2.INTER_AREA)
        return bool((cells > 12).mean() > _EVERYWHERE)


class MotionDetector:
    """Compares each frame with the last that differed, so that slow changes add up."""

    def __init__(self, first: Frame) -> None:
        scale = min(1.0, LONGEST_SIDE / max(first.size))
        width, height = self._size = cast(
            tuple[int, int], tuple(max(16, round(side * scale)) for side in first.size)
        )
        pixels = first.thumbnail((width, height))
        self._last = Thumbnail(first.time, pixels, width / first.size[0], np.eye(3), firm=False)
        self._stabiliser, self._moved_at = Stabiliser(self._last), first.time
        self.flicker, self.screens = Flicker(pixels, first.time), Screens(pixels, first.time)
        self._lit: deque[tuple[float, float]] = deque(maxlen=8)
        """The time and brightness of the last frames that could be seen."""
        self._steps: deque[float] = deque([0.0], maxlen=16)

    def update(self, frame: Frame, pigs: Sequence[Box]) -> Motion | None:
        """None if it is too dark to see. `pigs` are those at rest, for the stabiliser."""
        before, time, pixels = self._last, frame.time, frame.thumbnail(self._size)
        if self._is_dark(pixels, time):
            return None
        now = replace(before, time=time, pixels=self.flicker.removed(pixels, time))
        mask = difference(now, before)
        if cv2.countNonZero(mask) >= _FEWEST_PIXELS:
            now = self._last = self._stabiliser.update(time, now.pixels, pigs)
            if now.to_table is not before.to_table:
                mask = difference(now, before)
        mask = self.screens.removed(mask, time)
        moved = cv2.countNonZero(mask) >= _FEWEST_PIXELS
        # A hunting focus or a wavering camera speckles the table's grain, and moves nothing solid.
        if moved and cv2.countNonZero(cv2.erode(mask, _NEIGHBOURS)) >= _FEWEST_PIXELS:
            if 0 < time - self._moved_at < SHORTEST_GAP:
                self._steps.append(time - self._moved_at)
            self._moved_at = time
        pace = sorted(self._steps)[len(self._steps) // 4]  # The longer steps are pauses.
        return Motion(frame, now, before, mask if moved else None, time - self._moved_at, pace)

    def _is_dark(self, pixels: Pixels, time: float) -> bool:
        levels = np.sort(pixels[::4, ::4].max(axis=2), axis=None)
        brightest, level = levels[-1 - len(levels) // 1000], float(levels[len(levels) * 3 // 4])
        lately = max((was for when, was in self._lit if time - when < _ADAPTING), default=0.0)
        if brightest < BLACK or level < _DIMMED * lately:
            return True
        self._lit.append((time, level))
        return False


def difference(thumbnail: Thumbnail, other: Thumbnail) -> Pixels:
    """A mask of what differs, beyond the camera's movement, the exposure and the noise."""
    own, theirs = thumbnail.pixels, matched(thumbnail, other)
    blue, green, red = cv2.split(cv2.max(_beyond(own, theirs), _beyond(theirs, own)))
    steps = cv2.max(cv2.max(blue, green), red)
    if (unseen := thumbnail.unseen_by(other)) is not None:
        steps[unseen > 0] = 0
    # The quieter half of the picture shows how large the sensor's noise is.
    noise = min(float(_median(steps[::6, ::6].ravel())), 3)
    least = min(5 + 0.05 * cv2.mean(own[::6, ::6])[1], 9) + 4 * noise
    return cast(Pixels, cv2.threshold(steps, least, 255, cv2.THRESH_BINARY)[1])


def matched(thumbnail: Thumbnail, other: Thumbnail) -> Pixels:
    """The other thumbnail, from this one's viewpoint and in its light."""
    theirs = thumbnail.aligned(other)
    ratios = (LOG[thumbnail.pixels[::8, ::8]] - LOG[theirs[::8, ::8]]).reshape(-1, 3)
    gain = _median(ratios)
    if np.abs(gain).max() < 0.012:
        return theirs
    # A hand may fill most of the picture, so a good part that is unchanged settles it.
    unchanged = ratios[np.abs(ratios).max(axis=1) < 0.06]
    if np.abs(gain).max() > 0.12 and len(unchanged) > 0.25 * len(ratios):
        gain = _median(unchanged)
    curve = np.exp(LOG[:, None] + gain) - 9.5
    return cast(Pixels, cv2.LUT(theirs, np.clip(curve, 0, 255).astype(np.uint8)[None]))


def _median(values: cv2.typing.MatLike) -> Floats:
    """Of each column, without the overhead of NumPy's."""
    return np.asarray(np.sort(values.T)[..., len(values) // 2], np.float32)


def _beyond(pixels: Pixels, others: Pixels) -> cv2.typing.MatLike:
    """How far each pixel is outside the range of its neighbours in the other picture.

    Being a pixel out of line or a little out of focus then counts for nothing.
    """
    above = cv2.subtract(pixels, cv2.dilate(others, _NEIGHBOURS))
    return cv2.max(above, cv2.subtract(cv2.erode(others, _NEIGHBOURS), pixels))
