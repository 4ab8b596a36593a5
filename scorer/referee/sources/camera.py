"""A camera's throws, reported as they happen. Its frames may come late, or not at all."""

import logging
import math
from collections.abc import Callable, Iterable

from scorer.referee.referee import Referee
from scorer.referee.sources import files
from scorer.referee.sources.feed import Watching, filmed
from scorer.referee.table import Observation, Table
from vision.cameras.frame import Frame
from vision.cameras.source import CameraState, Source
from vision.watching import events
from vision.watching.cycle import Doubt

AFTER_A_BREAK = 1.5
"""A throw that is found within so many seconds of the view's return may have been made unseen."""
_JITTER = 0.25
_CATCHING_UP = 3.0
"""Seconds of watching after which frames that are still late are taken to be on time."""

_log = logging.getLogger(__name__)


class SourceClock:
    """When a frame was taken, by the table's clock. The least delayed frames tell."""

    def __init__(self) -> None:
        self._zero = self._arrived = math.inf
        self._late_for = 0.0

    def note(self, time: float, now: float) -> None:
        self._late_for += min(max(now - self._arrived, 0), _JITTER)
        self._arrived = now
        if now - time <= self._zero + _JITTER or self._late_for > _CATCHING_UP:
            self._zero, self._late_for = now - time, 0.0

    def when(self, time: float, now: float) -> float:
        return min(self._zero + time, now)


class CameraFeed:
    """One source, from when it is opened until it is closed. It belongs to one thread.

    A source that turns out to be a recording is known by `content`, and goes on from `start`.
    """

    noticing_time = 0.4
    """About how many seconds the pigs are in the air before the watcher reports a throw."""

    def __init__(
        self,
        table: Table,
        watcher: Watching,
        source: Source | None = None,
        content: str = "",
        start: float = 0.0,
    ) -> None:
        self.source, self.watcher = source, watcher
        self.frame: Frame | None = None
        self.fault: str | None = None
        self._table, self._game = table, table.game
        self._content, self._start = content, start
        self._clock = SourceClock()
        self._began = self._landed = table.clock()
        """When the latest throw began, and when the last that could be read landed."""
        self._returned = -math.inf
        """On the source's clock, when the view last came back."""
        self._is_blind = self._follows_break = False
        self._cut_off: str | None = None
        """The sighting that a break in the view forced."""

    @property
    def state(self) -> CameraState | None:
        return self.source.status.state if self.source else None

    @property
    def is_recording(self) -> bool:
        return self.source is not None and self.source.is_recording

    def step(self, wait: float) -> list[events.Event]:
        """Handles one frame, or waits for one, and returns what the watcher made of it."""
        if self.source is None:
            return []
        if frame := self.source.read(wait):
            return self.see(frame)
        if self.state is CameraState.LIVE:
            return []
        if self.state is CameraState.ENDED:
            return self.finish()
        self.frame = None
        if not self._is_blind:
            self._is_blind = True
            self._table.observe(Referee.taken)
        # A frozen stream's frames may only be late.
        return [] if self.state is CameraState.FROZEN else self._watch(self.watcher.interrupt)

    def see(self, frame: Frame) -> list[events.Event]:
        self.frame, self._is_blind = frame, False
        if not self.is_recording:
            self._clock.note(frame.time, self._table.clock())
        elif frame.time < self._start:
            return []
        if frame.gap:
            self._returned = frame.time
        return self._watch(lambda: self.watcher.see(frame))

    def finish(self) -> list[events.Event]:
        """Closes the open throw. The next frame's pigs are merely lying there."""
        return self._watch(self.watcher.finish)

    def close(self) -> None:
        if self.source:
            self.source.close()

    def tell(self, event: events.Event) -> None:
        """Passes it on to the referee, unless the table is halted."""
        table = self._table
        with table.lock:
            game, when = table.game, self._clock.when(event.time, table.clock())
            if game is None or table.halt or (self.is_recording and game is not self._game):
                _log.debug("%s goes into no game (%s)", type(event).__name__, table.halt)
                return
            observation = self._observation(event, when, game.state.over)
            counts = isinstance(event, events.Shown | events.Unread | events.Penned)

            def observe(referee: Referee) -> None:
                observation(referee)
                if counts and self.is_recording:
                    files.mark_played(game, self._content, event.time)

            table.observe(observe)

    def _observation(self, event: events.Event, when: float, is_over: bool) -> Observation:
        table = self._table
        match event:
            case events.Began():
                began = self._began = when - self.noticing_time
                self._follows_break = event.time - self._returned <= AFTER_A_BREAK
                return lambda referee: referee.began(began)
            case events.Shown() | events.Unread() if not is_over:
                return self._landing(event, when)
            case events.Amended():
                sighting = filmed(table, event)
                return lambda referee: referee.amended(sighting)
            case events.Final():
                return Referee.taken
            case events.Penned():
                return lambda referee: referee.penned(when)
            case events.Uncounted() if not is_over:
                sighting = filmed(table, event)
                return lambda referee: referee.offer(sighting, when)
        return Referee.look_away

    def _landing(self, event: events.Shown | events.Unread, when: float) -> Observation:
        sighting = filmed(self._table, event)
        was_unseen = self._follows_break or Doubt.UNSEEN in sighting.doubts
        since, again = (self._landed, self._cut_off) if was_unseen else (self._began, None)
        now = self.frame.time if self.frame else self._returned
        is_cut_off = self._is_blind or (
            sighting.throw is None and now - self._returned <= AFTER_A_BREAK
        )
        self._cut_off = (again or sighting.id) if is_cut_off else None
        if sighting.throw and not is_cut_off:
            self._landed = when
        return lambda referee: referee.landed(sighting, since, again)

    def _watch(self, watch: Callable[[], Iterable[events.Event]]) -> list[events.Event]:
        """The game must outlive a fault in the vision code, to be finished by hand."""
        try:
            seen = list(watch())
        except Exception:
            if self.fault is None:
                _log.exception("The watcher failed on a frame")
            self.fault = "The picture could not be read; the terminal says why"
            return []
        self.fault = None
        for event in seen:
            self.tell(event)
        return seen
