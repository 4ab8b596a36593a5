"""A recording's throws, played into a game as fast as they can be read, and each only once."""

import math
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace

from scorer.referee.news import Level
from scorer.referee.referee import Referee
from scorer.referee.sources import files
from scorer.referee.sources.camera import AFTER_A_BREAK
from scorer.referee.sources.feed import Watching, filmed
from scorer.referee.sources.readings import with_evidence
from scorer.referee.sources.recording import Recording
from scorer.referee.table import Halt, Observation, Table
from scorer.rules import Banked, Thrown
from scorer.seats.passing import turn_was_passed
from vision.cameras.frame import Frame
from vision.watching import events

LEAD_IN = 10.0
"""Seconds that are watched again before the place to go on from, to learn how the pigs lay."""
_RUN_UP_STEP, _RUN_UP_FRAMES = 0.25, 10


class VideoFeed:
    """For the table's present game. Call `step` unless it `must_wait`; at the end, `conclude`.

    The pen banks if the watcher has one, and otherwise the seats do. A throw is reported only once
    it can change no more, and a sure one is never asked about.
    """

    def __init__(
        self, table: Table, watcher: Watching, recording: Recording, lead_in: float = LEAD_IN
    ) -> None:
        self.watcher, self.recording, self.game = watcher, recording, table.playing.game
        self.frame: Frame | None = None
        self._pen_times: dict[int, float] = {}
        self.is_mid_throw = False
        self.uncounted: list[float] = []
        """When pigs seemed to be set down, in seconds of their file."""
        self._table, self._lead_in = table, lead_in
        self._frames: Iterator[Frame] = iter(())
        self._played: dict[int, float] = {}
        """By its number, how far each file had been played before."""
        self._recent: deque[Frame] = deque(maxlen=_RUN_UP_FRAMES)
        self._run_up: tuple[Frame, ...] = ()
        """The last seconds before the pigs lay still, which show the thrower's arm."""
        self._cut_off: str | None = None
        self._ended = -math.inf
        self._reported: list[tuple[str, float]] = []
        self._too_late: list[float] = []
        self._skipped = 0

    @property
    def must_wait(self) -> bool:
        """For a pause, the disk or an answer. Whose throw it was may be settled by the next."""
        table = self._table
        with table.lock:
            if table.trouble or table.halt in (Halt.PAUSED, Halt.TEACHING):
                return True
            waiting = table.playing.queue.waiting
            return len(waiting) > 1 or bool(waiting and (q := table.question) and not q.throwers)

    def step(self) -> bool:
        """Handles one frame. False if there is none, unless another file is added."""
        frame = next(self._frames, None)
        if frame is None and not self.recording.is_read:
            self._frames = self.recording.frames(len(self.recording.starts) - 1)
            frame = next(self._frames, None)
        if frame is None:
            return False
        self.frame = frame
        number, seconds = self.recording.locate(frame.time)
        if seconds >= self._played_before(number) - self._lead_in:
            if not self._recent or frame.time - self._recent[-1].time >= _RUN_UP_STEP:
                self._recent.append(frame)
            self._tell(self.watcher.see(frame))
        return True

    def finish(self) -> None:
        """Closes the open throw. If it `is_mid_throw`, a file that is added may complete it."""
        is_mid_throw, known = self.is_mid_throw, len(self._reported)
        self._tell(self.watcher.interrupt())
        self.is_mid_throw, self._ended = is_mid_throw, self.recording.starts[-1]
        if is_mid_throw and self._reported[known:]:
            self._cut_off = self._reported[-1][0]

    def conclude(self) -> None:
        """Once nothing waits: makes a bank that no later throw can reveal, and sums up."""
        recording, say = self.recording, self._table.say
        if not (recording.damage or self._too_late):
            self._table.observe(_bank_to_finish)
        for warning in recording.warnings:
            say(warning, Level.WARNING)
        for damage in recording.damage:
            say(damage, Level.FAULT)
        if unplayed := self._unplayed():
            first = recording.name(unplayed[0])
            say(f"the game ended before the throw in {first} ({len(unplayed)} not played)")
        if self._skipped and not self._reported:
            say("this game has played that video already, so nothing is counted again")
        elif self.game.last_throw is None:
            say("no throw was scored", Level.WARNING)
        elif not turn_was_passed(self.game):
            cure = "check the pen"
            if self.watcher.settings.pen is None:
                cure = "players must throw from their own sides, or bank in a pen"
            doubt = "never saw a turn pass by a bank, so throws may have gone to the wrong player"
            say(f"{doubt}: {cure}", Level.WARNING)
        recording.damage, recording.warnings = [], []

    def times(self) -> dict[int, float]:
        """When in the recording each of its throws, and each bank in the pen, was made."""
        recording, times = self.recording, dict(self._pen_times)
        for file, step in files.throws_from(self.game, recording.files):
            if step.id and isinstance(step.move, Thrown):
                start = recording.starts[recording.files.index(file)]
                times[step.id] = start + (step.move.evidence.time_s or 0.0)
        return times

    def close(self) -> None:
        self._frames = iter(())

    def _played_before(self, number: int) -> float:
        if number not in self._played:
            file = self.recording.files[number]
            with self._table.lock:
                played = files.progress(self.game, [file])
            self._played[number] = played.get(file.content, -math.inf)
        return self._played[number]

    def _tell(self, seen: Iterable[events.Event]) -> None:
        for event in seen:
            self.is_mid_throw = isinstance(event, events.Began)
            if isinstance(event, events.Began) and event.time - self._ended > AFTER_A_BREAK:
                self._cut_off = None
            elif isinstance(event, events.Shown):
                self._run_up = tuple(self._recent)
            elif isinstance(event, events.Final | events.Unread | events.Penned | events.Uncounted):
                with self._table.lock:
                    self._play(event)

    def _play(self, event: events.Final | events.Unread | events.Penned | events.Uncounted) -> None:
        table, game = self._table, self.game
        number, seconds = self.recording.locate(event.time)
        content = self.recording.files[number].content
        if seconds <= self._played_before(number) + files.SAME_MOMENT:
            self._skipped += 1
        elif table.game is not game:
            return
        elif isinstance(event, events.Uncounted):
            self.uncounted.append(seconds)
            where = self.recording.name(event.time)
            table.say(f"{where}: not counted: the pigs seem to have been set down")
        elif game.state.over or self._too_late:
            self._too_late += [] if isinstance(event, events.Penned) else [event.time]
        else:
            observation = self._observation(event)

            def once(referee: Referee) -> None:
                if not files.is_played(game, content, seconds):  # As by another program.
                    observation(referee)
                    files.mark_played(game, content, seconds)

            version = game.version
            table.observe(once)
            if isinstance(event, events.Penned) and game.version > version:
                self._pen_times[game.version] = event.time

    def _observation(self, event: events.Final | events.Unread | events.Penned) -> Observation:
        if isinstance(event, events.Penned):
            return Referee.penned
        number, seconds = self.recording.locate(event.time)
        file, sighting = self.recording.files[number], filmed(self._table, event)
        sighting = with_evidence(
            replace(sighting, confirm=False, by_seat=self.watcher.settings.pen is None),
            file=file.logged,
            content=file.content,
            time_s=round(seconds, 3),
        )
        run_up = self._run_up if sighting.throw else tuple(self._recent)
        self._table.replays.setdefault(sighting.id, lambda: _animation(run_up))
        again, self._cut_off = self._cut_off, None
        self._reported.append((sighting.id, event.time))
        return lambda referee: referee.landed(sighting, again=again)

    def _unplayed(self) -> list[float]:
        """With the throws that were reported, but revealed the winning bank or waited behind it."""
        if not self.game.state.over:
            return self._too_late
        last = self.game.last_throw
        name = last.move.evidence.id if last and isinstance(last.move, Thrown) else None
        names = [each for each, _ in self._reported]
        after = names.index(name) + 1 if name in names else 0
        return [time for _, time in self._reported[after:]] + self._too_late


def _bank_to_finish(referee: Referee) -> None:
    state = referee.game.state
    if referee.seating.bank_would_win and not referee.queue.entries:
        name = state.name(state.turn.player)
        referee.say(f"the video ends with {name} able to finish the game, so that is banked")
        referee.queue.add(Banked(by_seat=True))


def _animation(frames: Iterable[Frame]) -> bytes:
    return events.Replay(tuple((frame.time, frame.jpeg(640)) for frame in frames)).animation()
