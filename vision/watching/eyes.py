"""The watcher's use of the reader: a mirror undone, and the camera's angle remembered."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

import numpy as np

from vision.arrays import Pixels
from vision.geometry import fit
from vision.geometry.fixed_camera import FixedCamera
from vision.reading import Box, Point, Reading
from vision.watching.settings import Mirror

_CONVINCED = 2.5
_MOST_A_THROW = 1.0
"""Evidence for a mirror is a sum of log ratios, so at least three throws must speak for it."""
_TRIALS = 20


class Reader(Protocol):
    """What the watcher needs of `vision.reader.PigReader`."""

    def find(
        self, picture: Pixels, pig_size: float | None = None, trusted: Sequence[Box] = (), /
    ) -> Sequence[Box]: ...

    def read_at(
        self, picture: Pixels, boxes: Sequence[Box], camera: FixedCamera | None = None, /
    ) -> Reading: ...


class Eyes:
    """Boxes and readings are always of the frame as the source shows it."""

    def __init__(self, reader: Reader) -> None:
        fit.prepare()
        self._reader = reader
        self.camera = FixedCamera()
        self.mirror = Mirror.AUTO
        self._evidence = 0.0
        self._trials = 0

    @property
    def mirrored(self) -> bool:
        if self.mirror is Mirror.AUTO:
            return self._evidence >= _CONVINCED
        return self.mirror is Mirror.YES

    def find(self, rgb: Pixels, pig_size: float | None, trusted: Sequence[Box]) -> Sequence[Box]:
        return self._reader.find(rgb, pig_size, trusted)

    def read(self, rgb: Pixels, boxes: Sequence[Box]) -> Reading:
        return self._read(rgb, boxes, self.mirrored)

    def learn(self, rgb: Pixels, reading: Reading) -> None:
        """From a finished throw. The pig is not symmetric, so it reads worse in a mirror."""
        self.camera.learn(reading)
        decided = abs(self._evidence) >= _CONVINCED or self._trials >= _TRIALS
        if self.mirror is not Mirror.AUTO or decided:
            return
        self._trials += 1
        flipped = self._read(rgb, [pig.box for pig in reading.pigs], True)
        if flipped.is_throw:
            ratio = _sureness(flipped) - _sureness(reading)
            self._evidence += max(-_MOST_A_THROW, min(ratio, _MOST_A_THROW))

    def _read(self, rgb: Pixels, boxes: Sequence[Box], mirrored: bool) -> Reading:
        if not mirrored:
            return self._reader.read_at(rgb, boxes, self.camera)
        width = rgb.shape[1]
        flipped = np.ascontiguousarray(rgb[:, ::-1])
        boxes = [_mirror_box(box, width) for box in boxes]
        return _mirror_reading(self._reader.read_at(flipped, boxes, self.camera), width)


def _sureness(reading: Reading) -> float:
    return sum(math.log(max(pig.confidence, 0.01)) for pig in reading.pigs)


def _mirror_box(box: Box, width: int) -> Box:
    return Box(width - box.right, box.top, width - box.left, box.bottom)


def _mirror_reading(reading: Reading, width: int) -> Reading:
    def across(point: Point) -> Point:
        return width - point[0], point[1]

    pigs = tuple(
        replace(
            pig,
            box=_mirror_box(pig.box, width),
            outline=tuple(map(across, pig.outline)),
            landmarks=tuple(map(across, pig.landmarks)),
        )
        for pig in reversed(reading.pigs)
    )
    return replace(reading, pigs=pigs, gap_at=reading.gap_at and across(reading.gap_at))
