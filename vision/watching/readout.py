"""Stage 6: one reading of resting pigs, from as many frames as there are so far."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

from vision.cameras.frame import Frame
from vision.common.arrays import Pixels
from vision.geometry.fixed_camera import FixedCamera
from vision.reading import Box, Contact, Reading
from vision.reading.combining import combine
from vision.watching.averaging import mean_round
from vision.watching.settings import Mirror
from vision.watching.tracker import Track
from vision.watching.tuning import Tuning

_MIRRORED = {Mirror.AUTO: None, Mirror.YES: True, Mirror.NO: False}


class ReadsPigs(Protocol):
    def read_at(
        self,
        picture: Pixels,
        boxes: Sequence[Box],
        camera: FixedCamera | None = None,
        /,
        *,
        mirrored: bool | None = None,
    ) -> Reading: ...


@dataclass(frozen=True)
class Readout:
    reading: Reading
    pixels: Pixels = field(repr=False, compare=False)
    """The picture that was read."""
    complete: bool = True
    """Otherwise more frames are to come, and may read better."""


class ThrowReader:
    """Reads the same pigs twice at most: at once, and when there are frames enough to average.

    Frames of a still pig repeat one mistake, so their agreement never adds confidence.
    """

    def __init__(self, reader: ReadsPigs, camera: FixedCamera, tuning: Tuning) -> None:
        self._reader, self._camera, self._tuning = reader, camera, tuning
        self._frames: deque[Frame] = deque(maxlen=tuning.averaged_frames)
        self._last: tuple[set[int], Readout] | None = None

    def add(self, frame: Frame) -> None:
        self._frames.append(frame)

    def read(self, pigs: Sequence[Track], mirror: Mirror) -> Readout:
        ids, since = {pig.id for pig in pigs}, max(pig.since for pig in pigs)
        complete = self._frames[-1].time - since >= self._tuning.averaging_time
        first = self._last[1] if self._last and self._last[0] == ids else None
        if first and (first.complete or not complete):
            return first
        boxes = [pig.box for pig in pigs]
        frames = [frame for frame in self._frames if frame.time >= since]
        pixels = mean_round(frames if complete else frames[-1:], boxes)
        reading = self._reader.read_at(pixels, boxes, self._camera, mirrored=_MIRRORED[mirror])
        if first and _is_sure(first.reading) and _is_sure(reading):
            # Two sure readings that differ are a doubt. The one from more frames weighs more.
            differ = result(first.reading) != result(reading)
            reading = combine([first.reading, reading, reading]) if differ else reading
        self._last = ids, Readout(reading, pixels, complete)
        return self._last[1]


def result(reading: Reading) -> tuple[Contact | None, list[str]]:
    """All that matters to the score."""
    apart = reading.contact is Contact.APART
    return reading.contact, sorted(pig.pose or "" for pig in reading.pigs if apart)


def _is_sure(reading: Reading) -> bool:
    return reading.is_throw and not reading.doubts
