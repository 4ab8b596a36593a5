"""What differs between two glimpses, allowing for the camera's movement and the exposure."""

from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar, cast

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.arrays import Floats, Ints, Pixels
from vision.reading import Box
from vision.watching.glimpse import Glimpse

_Value = TypeVar("_Value", bound=np.generic)
_NEIGHBOURS = np.ones((3, 3), np.uint8)
_LEAST_STEP = 9
_LOG = np.log(np.arange(256, dtype=np.float32) + 10)


@dataclass(frozen=True, eq=False)
class Blobs:
    """The connected parts of a mask. Boxes are in pixels of the glimpse."""

    labels: Ints
    boxes: list[Box]
    areas: list[int]

    @classmethod
    def of(cls, mask: Pixels, bridge: int = 3) -> "Blobs":
        """Gaps narrower than `bridge` are closed first."""
        closed = cv2.morphologyEx(
            mask, cv2.MORPH_CLOSE, np.ones((bridge | 1, bridge | 1), np.uint8)
        )
        _, labels, stats, _ = cv2.connectedComponentsWithStats(closed)
        rows = stats[1:].tolist()
        boxes = [Box(x, y, x + width, y + height) for x, y, width, height, _ in rows]
        return cls(np.asarray(labels, np.int32) - 1, boxes, [row[4] for row in rows])

    def at_edge(self, number: int, margin: int = 3) -> bool:
        box, (rows, columns) = self.boxes[number], self.labels.shape
        return min(box.left, box.top, columns - box.right, rows - box.bottom) <= margin

    def is_hand(self, number: int, pig: float, least: float = 1.3) -> bool:
        """Too large for pigs of this length.

        For what reaches in from outside the picture, `least` squares of that length are enough.
        """
        squares = least if self.at_edge(number, 8) else 5
        return self.areas[number] > min(squares * pig * pig, 0.5 * self.labels.size)

    def hand_area(self, pig: float, least: float = 1.3) -> int:
        return sum(area for n, area in enumerate(self.areas) if self.is_hand(n, pig, least))

    def hand_on(self, box: Box, least: float = 1.3) -> bool:
        """Whether something of a hand's size reaches into the box."""
        inside = np.unique(window(self.labels, box))
        return any(self.is_hand(n, box.side, least) for n in inside[inside >= 0].tolist())


class Change:
    """How `other` differs from `glimpse`, in the pixels and the light of `glimpse`."""

    def __init__(self, glimpse: Glimpse, other: Glimpse) -> None:
        self.own, theirs = glimpse.pixels, glimpse.aligned(other)
        ratios = _LOG[self.own[::6, ::6]] - _LOG[theirs[::6, ::6]]
        self.gain = _usual(ratios.reshape(-1, 3))
        """The logarithm of how much brighter each channel is in `glimpse`."""
        if np.abs(self.gain).max() > 0.012:
            curve = np.exp(_LOG[:, None] + self.gain) - 9.5
            theirs = cast(Pixels, cv2.LUT(theirs, np.clip(curve, 0, 255).astype(np.uint8)[None]))
        self.theirs = theirs
        blue, green, red = cv2.split(cv2.max(_beyond(self.own, theirs), _beyond(theirs, self.own)))
        self.steps = cast(Pixels, cv2.max(cv2.max(blue, green), red))
        self._unseen = glimpse.unseen_by(other)
        if self._unseen is not None:
            self.steps[self._unseen > 0] = 0

    @cached_property
    def mask(self) -> Pixels:
        """Everything that changed, shadows included."""
        # The quieter half of the picture shows how large the sensor's noise is.
        noise = min(float(middle(self.steps[::6, ::6].ravel())), 3)
        return cast(Pixels, cv2.threshold(self.steps, _LEAST_STEP + 4 * noise, 255, 0)[1])

    @cached_property
    def solid(self) -> Pixels:
        """Without shadows and pools of light, which change brightness far more than colour."""
        where = self.mask > 0
        blue, green, red = (_LOG[self.own[where]] - _LOG[self.theirs[where]]).T
        depth = np.abs(green)
        tint = np.maximum(np.maximum(blue, green), red) - np.minimum(np.minimum(blue, green), red)
        solid = np.zeros_like(self.mask)
        solid[where] = ((tint > 0.05 + 0.3 * depth) | (depth > 0.9)) * 255
        return cast(Pixels, cv2.medianBlur(solid, 3))  # Compression speckles a shadow with colour.

    def broad_steps(self, width: int) -> Floats:
        """Also between means over this width: on speckles, every colour is a neighbour's."""
        own, theirs = (
            cv2.blur(each.astype(np.float32), (width | 1, width | 1))
            for each in (self.own, self.theirs)
        )
        broad = np.abs(own - theirs).max(axis=2)
        if self._unseen is not None:
            broad[cv2.dilate(self._unseen, np.ones((width, width), np.uint8)) > 0] = 0
        return np.asarray(self.steps + broad / 2, np.float32)

    def hand_stands_out(self, pig: float) -> bool:
        """Whether a hand differs enough from the table in colour to be told from its shadow."""
        hands = Blobs.of(self.solid, round(pig / 4)).hand_area(pig)
        return hands > 0.25 * cv2.countNonZero(self.mask)

    @cached_property
    def share(self) -> float:
        """Of the picture."""
        return cv2.countNonZero(self.mask) / self.mask.size

    @property
    def is_calm(self) -> bool:
        return self.share * self.mask.size < 4


def window(pixels: NDArray[_Value], box: Box) -> NDArray[_Value]:
    left, top, right, bottom = (max(0, round(edge)) for edge in box)
    return pixels[top:bottom, left:right]


def grown(box: Box, lengths: float) -> Box:
    by = box.side * lengths
    return Box(box.left - by, box.top - by, box.right + by, box.bottom + by)


def _usual(ratios: Floats) -> Floats:
    """A hand may fill most of the picture, so a good part that is unchanged settles it."""
    usual = middle(ratios)
    if np.abs(usual).max() > 0.12:
        unchanged = ratios[np.abs(ratios).max(axis=1) < 0.06]
        if len(unchanged) > 0.25 * len(ratios):
            return middle(unchanged)
    return usual


def middle(values: Floats | Pixels) -> Floats:
    """The median of each column, without the overhead of NumPy's."""
    return np.asarray(np.sort(values.T)[..., len(values) // 2], np.float32)


def _beyond(pixels: Pixels, others: Pixels) -> cv2.typing.MatLike:
    """How far each pixel is outside the range of its neighbours in the other picture.

    Being a pixel out of line or a little out of focus then counts for nothing.
    """
    above = cv2.subtract(pixels, cv2.dilate(others, _NEIGHBOURS))
    return cv2.max(above, cv2.subtract(cv2.erode(others, _NEIGHBOURS), pixels))
