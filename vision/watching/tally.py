"""Readings of one pair of pigs in several frames, until enough of them agree."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from vision.arrays import Pixels
from vision.combining import combine
from vision.reading import Box, Contact, Pose, Reading

Result = tuple[Contact | None, tuple[Pose | None, ...]]

_MOST = 6


class Tally:
    pixels: Pixels
    """The last frame that showed both pigs."""

    def __init__(self, doubts: tuple[str, ...] = ()) -> None:
        """`doubts` are those that no frame can show."""
        self._doubts = doubts
        self._readings: list[tuple[Result, Reading]] = []
        self.attempts = 0

    def add(self, reading: Reading, boxes: Sequence[Box], pixels: Pixels) -> None:
        """`boxes` name the pigs in the same order each time, whichever is further left."""
        self.attempts += 1
        if reading.is_throw:
            pigs = [min(reading.pigs, key=lambda pig: pig.box.distance(box)) for box in boxes]
            poses = tuple(pig.pose for pig in pigs) if reading.contact is Contact.APART else ()
            self._readings.append(((reading.contact, poses), reading))
            self.pixels = pixels

    @property
    def is_empty(self) -> bool:
        return not self._readings

    def agrees(self, times: int) -> bool:
        """Whether so many frames say the same, or more frames would be no help."""
        return self._commonest()[1] >= times or (self.attempts >= _MOST and not self.is_empty)

    @property
    def is_spent(self) -> bool:
        return self.attempts >= _MOST

    @property
    def reading(self) -> Reading:
        """One odd frame among three that agree is left out. More leave a doubt."""
        result, count = self._commonest()
        lone_dissent = count >= 3 and len(self._readings) == count + 1
        reading = combine([r for own, r in self._readings if own == result or not lone_dissent])
        return replace(reading, doubts=reading.doubts + self._doubts)

    def _commonest(self) -> tuple[Result | None, int]:
        counts = Counter(result for result, _ in self._readings).most_common(1)
        return counts[0] if counts else (None, 0)
