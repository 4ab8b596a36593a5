"""Gives live frames their times, whatever the network did to their delivery."""

import logging

from vision.cameras.frame import SHORTEST_GAP, Frame, Raster

_FURTHEST_AHEAD = 60.0
"""Seconds that a timestamp may jump beyond the time that has really passed."""
_SHORTEST_STEP = 1e-6
_PAUSE = 0.2
"""Seconds of silence after which frames may come in a burst."""
_LONGEST_HOLD = 1.0
_WIDEST_SPREAD = 0.15
"""A burst whose frames would lie further apart than this has lost some."""

_log = logging.getLogger(__name__)


class Timeline:
    """One clock for a source: it starts at 0, only goes forward, and marks what went unseen.

    `now` is always the time of arrival, by `time.monotonic`.
    """

    def __init__(self) -> None:
        self._time = 0.0
        self._sent: float | None = None
        self._arrived: float | None = None
        self._usual_step = 1 / 25
        self._unseen = 0.0
        self._burst: list[Raster] = []
        self._burst_began = self._burst_ended = 0.0

    def stamped(self, raster: Raster, sent: float, now: float) -> Frame:
        """A frame with a timestamp, which may start again or jump when its sender does."""
        if self._arrived is None:
            self._sent, self._arrived, self._unseen = sent, now, 0.0
            return Frame(0.0, raster)
        waited = max(now - self._arrived, 0.001)
        step = waited if self._sent is None else sent - self._sent
        if not _SHORTEST_STEP < step < waited + _FURTHEST_AHEAD:
            step = waited
        is_gap = step >= max(SHORTEST_GAP, 3 * self._usual_step)
        gap = max(self._unseen, step if is_gap else 0.0)
        if gap:
            _log.debug("%.1f s went unseen before %.1f s", gap, self._time + step)
        self._usual_step += 0.1 * (min(step, 3 * self._usual_step) - self._usual_step)
        self._time += step
        self._sent, self._arrived, self._unseen = sent, now, 0.0
        return Frame(self._time, raster, gap)

    def unstamped(self, raster: Raster, now: float) -> list[Frame]:
        """A frame that has only its arrival to go by. Returns the frames whose times are known.

        Frames that rush in after a pause were taken during it. They are held until the rush is
        over, and then spread evenly over the pause.
        """
        frames = self.release(now)
        if not self._burst:
            if self._arrived is None or now - self._arrived < _PAUSE:
                return [*frames, self.stamped(raster, now, now)]
            self._burst_began = now
        self._burst.append(raster)
        self._burst_ended = now
        return frames

    def release(self, now: float) -> list[Frame]:
        """The frames of a burst, if it is over."""
        rushing = now - self._burst_ended < max(0.6 * self._usual_step, 0.012)
        if not self._burst or (rushing and now - self._burst_began < _LONGEST_HOLD):
            return []
        burst, self._burst = self._burst, []
        start, end = self._arrived or 0.0, self._burst_ended
        if (end - start) / len(burst) > _WIDEST_SPREAD or self._sent is None:
            burst = burst[-1:]  # Nothing tells where the missing ones belong.
        step = (end - start) / len(burst)
        times = (start + step * (index + 1) for index in range(len(burst)))
        return [self.stamped(raster, at, at) for raster, at in zip(burst, times, strict=True)]

    @property
    def is_holding(self) -> bool:
        return bool(self._burst)

    def lose(self, seconds: float) -> None:
        """The next frame follows a gap of at least this long."""
        self._unseen = max(self._unseen, seconds, SHORTEST_GAP)

    def reconnect(self) -> None:
        """The next frame follows a gap, and its timestamp is of another clock."""
        self._sent = None
        self.lose(SHORTEST_GAP)
