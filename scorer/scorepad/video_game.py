"""Plays a recording into a game. How far it has got is read from the game, so it can resume."""

import math
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import chain, pairwise
from pathlib import Path
from typing import Self

from scorer.photos.progress import progress_bar
from scorer.photos.videos import SET_DOWN
from scorer.recordings.annotated import check_target, write_annotated
from scorer.recordings.filmed import FilmedThrow, filmed_throws, load_watcher
from scorer.recordings.overlay import Storyboard
from scorer.recordings.recording import Recording
from scorer.rules import Banked, Evidence, Origin, State, Thrown
from scorer.scorepad import display
from scorer.scorepad.pad import Scorepad
from scorer.scorepad.photos import KEPT_SIDE, place
from scorer.scorepad.settling import Doubts, StoppedError, UnsettledError, Unsure
from scorer.scorepad.words import squashed
from scorer.seats import SeatDoubt, Seats, Sequel, bank_ends_game, pass_pigs
from scorer.seats.explanations import doubt_text
from scorer.seats.passing import turn_was_passed
from scorer.text.terminal import warn
from vision.cameras.frame import Frame
from vision.pictures import Picture
from vision.pictures.annotate import annotate, to_jpeg
from vision.watching.events import Penned, Uncounted
from vision.watching.settings import Settings
from vision.watching.watcher import Watcher

_SAME_MOMENT = 0.3
"""Seconds by which another model or computer may differ over when a throw settled."""
_BANK_LEAD = 1.5
"""Seconds before the next throw at which the annotated video shows a bank that nobody saw."""


@dataclass(frozen=True)
class VideoJob:
    recording: Recording
    watcher: Watcher
    annotate: Path | None = None

    @classmethod
    def prepare(
        cls, files: Sequence[Path], model: str | None, settings: Settings, annotate: Path | None
    ) -> Self:
        """Raises `SwineherdError` for whatever can be seen to be wrong before a game is begun."""
        recording = Recording(files)
        if annotate:
            check_target(annotate, recording)
        return cls(recording, load_watcher(model, settings), annotate)


class VideoGame:
    """Banks are those of the pen, if the watcher has one, and otherwise those that seats reveal."""

    def __init__(self, job: VideoJob, pad: Scorepad, unsure: Unsure | None) -> None:
        self._job, self._pad, self._doubts = job, pad, Doubts(pad.console, unsure)
        self._recording, self._game, self._console = job.recording, pad.game, pad.console
        self._by_seat = job.watcher.settings.pen is None
        self._places = [place(file) for file in job.recording.files]
        self._done, self._typed = self._progress()
        self._storyboard = Storyboard(State.opening(self._game.setup))
        self._pen_times: dict[int, float] = {}
        self._now = 0.0
        self._said_alike = False
        self._bar = progress_bar()

    def play(self) -> None:
        """Raises `StoppedError` at a question that nobody answers."""
        try:
            with tempfile.TemporaryDirectory(prefix="swineherd-") as folder:
                self._watch(Path(folder))
            self._close_last_turn()
        except UnsettledError as error:
            raise StoppedError(
                f"{error}. To go on, run this again with --resume {self._game.id}: in a terminal "
                "to be asked, or with --unsure guess."
            ) from None
        finally:
            self._warn()
        self._console.narrate("", *display.scorepad(self._game), display.standing(self._game.state))
        if self._job.annotate:
            self._date_the_moves()
            with self._showing_progress(f"Writing {self._job.annotate.name}") as on_frame:
                write_annotated(self._job.annotate, self._recording, self._storyboard, on_frame)

    def _watch(self, scratch: Path) -> None:
        watcher, too_late = self._job.watcher, []
        with self._showing_progress("Watching") as advance:

            def on_frame(frame: Frame) -> None:
                self._now = frame.time
                advance(frame)
                if self._job.annotate:
                    self._storyboard.see(frame.time, watcher.view)

            # Each waits for the next, which may settle whose throw it was.
            filmed = chain(filmed_throws(self._recording, watcher, on_frame), [None])
            for seen, following in pairwise(filmed):
                assert seen is not None
                if self._recording.locate(seen.time) <= self._done:
                    continue
                if isinstance(seen, Penned):
                    self._bank_in_pen(seen.time)
                elif isinstance(seen, Uncounted):
                    warn(f"{self._recording.name(seen.time)}: {SET_DOWN}")
                elif not self._game.state.over and self._typed and seen.doubt:
                    warn(
                        f"the throw that was typed in stands for {self._recording.name(seen.time)}"
                    )
                    self._typed -= 1
                elif self._game.state.over or not self._throw(seen, following, scratch):
                    too_late.append(seen.time)
        if too_late:
            first = self._recording.name(too_late[0])
            warn(f"the game ended before the throw in {first} ({len(too_late)} not played)")

    def _throw(self, seen: FilmedThrow, following: object, scratch: Path) -> bool:
        """False if the bank that it reveals ends the game."""
        where, throw, evidence = self._recording.name(seen.time), seen.throw, self._evidence(seen)
        if seen.doubt:
            with self._asking():
                exhibit = _replay if seen.trouble else _still
                throw = self._doubts.throw(
                    f"{where}: {seen.doubt}", throw, lambda: exhibit(seen, scratch)
                )
        if throw is None:
            return True
        sequel = None
        if isinstance(following, FilmedThrow) and not following.doubt:
            sequel = Sequel(throw, self._evidence(following))
        if (player := self._thrower(seen, evidence, sequel, scratch)) is None:
            return True
        self._typed = 0
        for move in pass_pigs(self._game.state, player):
            self._pad.play_recorded(move)
        if self._game.state.over:
            return False
        jpeg = to_jpeg(Picture.from_pixels(seen.pixels).fitted(KEPT_SIDE))
        picture = self._pad.photos.keep(jpeg, self._game.id)
        self._console.narrate(where)
        self._pad.play_recorded(Thrown(throw, replace(evidence, picture=picture)))
        return True

    def _thrower(
        self, seen: FilmedThrow, evidence: Evidence, sequel: Sequel | None, scratch: Path
    ) -> int | None:
        state = self._game.state
        if not self._by_seat:
            return state.turn.player
        attribution = Seats.of(self._game).attribute(evidence, sequel)
        if attribution.doubt is None:
            return attribution.player
        where, doubt = self._recording.name(seen.time), doubt_text(attribution, state)
        if attribution.doubt is SeatDoubt.ALIKE and self._doubts.policy is Unsure.GUESS:
            if not self._said_alike:
                warn(f"{where}: {doubt}, so banks between them are missed; --pen would see them")
            self._said_alike = True
            return attribution.player
        with self._asking():
            return self._doubts.thrower(
                f"{where}: {doubt}", attribution.player, state, lambda: _replay(seen, scratch)
            )

    def _evidence(self, seen: FilmedThrow) -> Evidence:
        number, seconds = self._recording.locate(seen.time)
        side = seen.direction
        return replace(
            Evidence.of(seen.reading, Origin.CAMERA, file=self._places[number]),
            time_s=round(seconds, 3),
            direction=round(side.angle, 1) if side else None,
            direction_confidence=round(side.confidence, 3) if side else None,
        )

    def _bank_in_pen(self, time: float) -> None:
        # Pigs are also put in the pen after a Pig Out, with nothing to bank.
        if self._game.state.throws:
            self._pad.play_recorded(Banked())
            self._pen_times[self._game.version] = time

    def _close_last_turn(self) -> None:
        """No later throw can reveal a bank that ends the game."""
        state = self._game.state
        if self._recording.damage or not bank_ends_game(state):
            return
        thrower = state.name(state.turn.player)
        if self._doubts.policy is Unsure.ASK and self._console.interactive:
            line = self._console.read(f"Did {thrower} bank {state.turn_points} to finish? [Y/n] ")
            if line is None or squashed(line) not in ("", "y", "yes"):
                return
        else:
            warn(f"the video ends with {thrower} able to finish the game, so that is banked")
        self._pad.play_recorded(Banked(by_seat=True))

    def _warn(self) -> None:
        for warning in self._recording.warnings:
            warn(warning)
        for damage in self._recording.damage:
            self._console.complain(damage)
        if self._game.last_throw is None:
            warn("no throw was scored")
        elif not turn_was_passed(self._game):
            advice = "check --pen"
            if self._by_seat:
                advice = "players must throw from their own sides, or bank in a --pen"
            warn(
                "never saw a turn pass by a bank, so throws may have gone to the wrong player: "
                + advice
            )

    def _filmed_at(self, evidence: Evidence) -> tuple[int, float] | None:
        """The file, and the time in it, of a stored throw that is from this recording."""
        if evidence.file is None or evidence.time_s is None:
            return None
        if evidence.file in self._places:
            return self._places.index(evidence.file), evidence.time_s
        # The file may have been moved since: then it is known by its name.
        stored, names = Path(evidence.file), [Path(file).name for file in self._places]
        if stored.name in names and not stored.exists():
            return names.index(stored.name), evidence.time_s
        return None

    def _progress(self) -> tuple[tuple[int, float], int]:
        """The place up to which the recording is in the game, and the throws typed since."""
        done, typed = (0, -math.inf), 0
        for step in self._game.steps:
            if not isinstance(step.move, Thrown):
                continue
            if filmed := self._filmed_at(step.move.evidence):
                done, typed = max(done, (filmed[0], filmed[1] + _SAME_MOMENT)), 0
            elif step.move.evidence.origin is Origin.TYPED:
                typed += step.counts
        return done, typed

    def _date_the_moves(self) -> None:
        """A move with no time of its own is shown shortly before the next one that has."""
        dated, later, earliest = [], self._now, 0.0
        for step in reversed([step for step in self._game.steps if step.counts]):
            time = self._pen_times.get(step.id or 0)
            if isinstance(step.move, Thrown) and (filmed := self._filmed_at(step.move.evidence)):
                time = self._recording.starts[filmed[0]] + filmed[1]
            elif isinstance(step.move, Thrown) and step.move.evidence.origin is not Origin.TYPED:
                self._storyboard.opening = step.after  # Played before this recording began.
                break
            later = later if time is None else time
            dated.append((time, later, step))
        for time, later, step in reversed(dated):
            if time is None:
                time = max(later - _BANK_LEAD, (earliest + later) / 2)
            earliest = max(earliest, time)
            caption = step.text
            if step.after.over or not isinstance(step.move, Thrown):
                caption += f". {display.outcome(step.after)}"
            self._storyboard.scores.append((earliest, step.after, caption))

    @contextmanager
    def _showing_progress(self, what: str) -> Iterator[Callable[[Frame], None]]:
        with self._bar:
            task = self._bar.add_task(what, total=self._recording.duration or None)
            yield lambda frame: self._bar.update(task, completed=frame.time)
            self._bar.remove_task(task)

    @contextmanager
    def _asking(self) -> Iterator[None]:
        """The progress bar would write over the prompt."""
        self._bar.stop()
        yield
        self._bar.start()


def _still(seen: FilmedThrow, folder: Path) -> Path:
    file = folder / f"throw-{seen.time:.0f}s.jpg"
    file.write_bytes(to_jpeg(annotate(seen.pixels, seen.reading)))
    return file


def _replay(seen: FilmedThrow, folder: Path) -> Path:
    file = folder / f"throw-{seen.time:.0f}s.webp"
    file.write_bytes(seen.replay().animation())
    return file
