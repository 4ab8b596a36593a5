"""What a camera that stays put has shown about its angle, and whether it mirrors."""

from collections import deque
from statistics import median

from vision.reading import Reading

_ENOUGH = 3
_MIRRORING = 0.1
"""The share of cameras that are taken to mirror their pictures."""
_MOVED = 20
"""Degrees by which the latest throws must all disagree with the earlier ones."""


class FixedCamera:
    """Pass it to `PigReader.read`, and teach it each settled throw."""

    def __init__(self) -> None:
        self._angles: deque[float] = deque(maxlen=60)
        self._mirrored: deque[bool] = deque(maxlen=20)

    @property
    def mirror_prior(self) -> float:
        """The chance that the next picture is mirrored."""
        return (sum(self._mirrored) + 2 * _MIRRORING) / (len(self._mirrored) + 2)

    @property
    def angle(self) -> float | None:
        """Degrees above the table, once a few throws have shown it."""
        angles = list(self._angles)
        return median(angles) if len(angles) >= _ENOUGH else None

    def learn(self, reading: Reading) -> None:
        if reading.camera_angle is None or not reading.is_throw:
            return
        self._mirrored.append(reading.mirrored)
        self._angles.append(reading.camera_angle)
        *earlier, second_last, last = [reading.camera_angle, *self._angles]
        if len(earlier) > _ENOUGH:
            usual = median(earlier[1:])
            if min(abs(last - usual), abs(second_last - usual)) > _MOVED:
                self._angles = deque([second_last, last], maxlen=60)

    def reset(self) -> None:
        """Call it when the camera is known to have moved."""
        self._angles.clear()
