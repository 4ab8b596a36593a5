"""One source, from when it is opened until it is closed, with a watcher of its own."""

import logging
import time
from collections.abc import Callable
from typing import Protocol

from vision.cameras.frame import SHORTEST_GAP, Frame
from vision.cameras.source import CameraState, Source
from vision.watching.events import Event, View
from vision.watching.settings import Settings

_log = logging.getLogger(__name__)


class Watching(Protocol):
    """What the live game needs of a `Watcher`."""

    settings: Settings
    paused: bool

    @property
    def view(self) -> View: ...

    def see(self, frame: Frame) -> list[Event]: ...

    def interrupt(self) -> list[Event]: ...

    def finish(self) -> list[Event]: ...


class CameraRun:
    """Belongs to the camera's thread. Frames before `start` have been counted already."""

    def __init__(self, source: Source | None, watcher: Watching, start: float = 0.0) -> None:
        self.source, self.watcher = source, watcher
        self.frame: Frame | None = None
        self.fault: str | None = None
        self._start = start
        self._zero: float | None = None
        """When the source's clock read 0, by `time.monotonic`, going by the latest frame."""
        self._entered: float | None = None

    @property
    def state(self) -> CameraState | None:
        return self.source.status.state if self.source else None

    def note_manual_throw(self, when: float) -> None:
        """The players entered a throw at this `time.monotonic`."""
        if self._zero is not None and self.source and not self.source.is_recording:
            self._entered = when - self._zero

    def step(self, wait: float) -> list[Event]:
        """Handles one frame, or waits for one."""
        if self.source is None:
            return []
        frame = self.source.read(wait)
        if frame is None:
            state = self.state
            if state is CameraState.LIVE:
                return []
            if state is CameraState.ENDED:
                return self.finish()
            self.frame = None
            # A frozen stream's frames may only be late.
            return [] if state is CameraState.FROZEN else self._guarded(self.watcher.interrupt)
        self.frame, self._zero = frame, time.monotonic() - frame.time
        if self.source.is_recording and frame.time < self._start:
            return []
        entered = self._entered
        if entered is not None and frame.time < entered - SHORTEST_GAP:
            return self.finish()  # It comes late, and may show the throw that was entered.
        was_missed = entered is not None and frame.gap and frame.time - frame.gap < entered
        return (self.finish() if was_missed else []) + self._guarded(self.watcher.see, frame)

    def finish(self) -> list[Event]:
        """Closes the open throw. The next frame's pigs are merely lying there."""
        return self._guarded(self.watcher.finish)

    def close(self) -> None:
        if self.source:
            self.source.close()

    def _guarded(self, watch: Callable[..., list[Event]], *arguments: Frame) -> list[Event]:
        """The game must outlive a fault in the vision code, to be finished by hand."""
        try:
            events = watch(*arguments)
        except Exception:
            if self.fault is None:
                _log.exception("The watcher failed on a frame")
            self.fault = "The picture could not be read; the terminal says why"
            return []
        self.fault = None
        return events
