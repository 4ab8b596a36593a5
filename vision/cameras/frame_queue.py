"""The short queue between a live source and its reader."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable

from vision.cameras.frame import SHORTEST_GAP, Frame, Raster
from vision.cameras.timeline import Timeline

MAX_BYTES = 160_000_000
MAX_FRAMES = 600
_BEHIND = 1.0
"""Seconds behind real time from which frames are thinned out."""
_FAR_BEHIND = 4.0
"""And from which all but the newest are given up."""
_THINNING = 0.1
"""Seconds between the frames handed out, for each second behind."""
_LONGEST_SEGMENT = 12.0
_RECORDED_AHEAD = 4

_log = logging.getLogger(__name__)


class FrameQueue:
    """Hands out every frame, however unevenly they come, unless the reader is really behind.

    A long queue does not show that: a burst makes one too. The reader is behind when it has
    worked through the queue more slowly than the video would play, since the queue was last empty.
    """

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._changed = threading.Condition()
        self._timeline = Timeline()
        self._frames: deque[Frame] = deque()
        self._bytes = 0
        self._newest: Frame | None = None
        self._taken: Frame | None = None
        self._zero = 0.0
        """When the source's time 0 was, had the reader kept pace."""
        self._due = clock()
        self.received = 0
        self._lossless = self._closed = False

    def __len__(self) -> int:
        return 0 if self._closed else len(self._frames) + self._timeline.is_holding

    @property
    def overdue(self) -> float:
        """Seconds since the frames received would have finished playing."""
        return self._clock() - self._due

    def put(self, raster: Raster, sent: float | None) -> None:
        """Adds a frame with its sender's timestamp, if it has one. Never waits."""
        with self._changed:
            now = self._clock()
            self.received += not self._closed
            if sent is None:
                self._add(self._timeline.unstamped(raster, now))
            else:
                self._add([self._timeline.stamped(raster, sent, now)])
            self._changed.notify_all()

    def wait_for_room(self) -> None:
        """For a sender whose timestamps lose nothing by waiting."""
        with self._changed:
            self._changed.wait_for(lambda: self._closed or not self._is_full(share=0.8))

    def put_recorded(self, frame: Frame) -> None:
        """Adds a frame of a recording, which keeps its time and is never dropped. Waits."""
        with self._changed:
            self._lossless = True
            self._changed.wait_for(lambda: self._closed or len(self._frames) < _RECORDED_AHEAD)
            self.received += not self._closed
            self._add([frame])
            self._due = self._clock()
            self._changed.notify_all()

    def lose(self, seconds: float) -> None:
        """The next frame follows a gap of at least this long."""
        with self._changed:
            self._timeline.lose(seconds)

    def reconnect(self) -> None:
        """The next frame follows a gap, and comes from a new connection."""
        with self._changed:
            self._timeline.reconnect()

    def take(self, timeout: float) -> Frame | None:
        deadline = time.monotonic() + timeout
        with self._changed:
            while True:
                self._add(self._timeline.release(self._clock()))
                left = deadline - time.monotonic()
                if self._frames or self._closed or left <= 0:
                    break
                self._changed.wait(min(left, 0.02) if self._timeline.is_holding else left)
            if not self._frames:
                return None
            self._taken = self._next()
            self._changed.notify_all()
            return self._taken

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._frames.clear()
            self._changed.notify_all()

    def _add(self, frames: Iterable[Frame]) -> None:
        for frame in () if self._closed else frames:
            now = self._clock()
            if not self._frames:
                self._zero = now - frame.time
            step = 0.0 if self._newest is None or frame.gap else frame.time - self._newest.time
            self._due = min(max(self._due, now) + step, now + _LONGEST_SEGMENT)
            self._newest = frame
            self._frames.append(frame)
            self._bytes += frame.raster.nbytes
            if self._is_full() and not self._lossless:
                self._thin()

    def _is_full(self, share: float = 1.0) -> bool:
        count = len(self._frames)
        return count > share * MAX_FRAMES or (count > 2 and self._bytes > share * MAX_BYTES)

    def _thin(self) -> None:
        """Drops the frame whose neighbours are closest together, which keeps the rest even."""
        frames = self._frames
        index = min(
            range(1, len(frames) - 1), key=lambda n: frames[n + 1].time - frames[n - 1].time
        )
        frames[index + 1] = _in_place_of(frames[index], frames[index + 1])
        self._bytes -= frames[index].raster.nbytes
        del frames[index]

    def _next(self) -> Frame:
        frame, last = self._pop(), self._taken
        if last is None:  # Until now the reader was loading its model.
            self._zero = self._clock() - frame.time
        if last is None or self._lossless:
            return frame
        behind = self._clock() - self._zero - frame.time
        if behind > _BEHIND:
            wanted = last.time + _THINNING * behind if behind < _FAR_BEHIND else float("inf")
            _log.debug("%.1f s behind at %.1f s: dropping frames", behind, frame.time)
            while self._frames and self._frames[0].time <= wanted:
                frame = _in_place_of(frame, self._pop())
            step = frame.time - last.time
            gap = max(frame.gap, step if step >= SHORTEST_GAP else 0.0)
            frame = Frame(frame.time, frame.raster, gap, late=True)
        return frame

    def _pop(self) -> Frame:
        frame = self._frames.popleft()
        self._bytes -= frame.raster.nbytes
        return frame


def _in_place_of(dropped: Frame, successor: Frame) -> Frame:
    """A gap outlives the frame that told of it."""
    if not dropped.gap:
        return successor
    return successor.at(successor.time, dropped.gap + successor.time - dropped.time)
