"""Plays an album into a game. How far it has got is read from the game, so it can always resume."""

from collections.abc import Iterator
from pathlib import Path

from scorer.photos.records import Record, Status
from scorer.rules import Banked, Thrown
from scorer.scorepad.album import Album, AlbumPhoto
from scorer.scorepad.pad import Scorepad
from scorer.scorepad.photos import place
from scorer.scorepad.settling import StoppedError, UnsettledError
from scorer.scorepad.words import squashed
from scorer.text.terminal import warn
from vision.common.invocation import PROGRAM


class AlbumGame:
    def __init__(self, album: Album, pad: Scorepad) -> None:
        self._album = album
        self._pad = pad
        self._game = pad.game
        self._console = pad.console
        self._last: AlbumPhoto | None = None
        """The latest photo that is in the game."""

    def play(self) -> None:
        """Raises `StoppedError` at a question that nobody answers."""
        done, typed = self._progress()
        for number, shot, record in self._throws_after(done):
            if typed and record.status is not Status.SCORED:
                warn(f"the throw that was typed in stands for {shot.file}")
                typed, self._last = typed - 1, shot
                continue
            typed = 0
            self._end_turn_before(shot)
            if self._game.state.over:
                left = len(self._album.shots) - number
                self._console.complain(f"the game ended before {shot.file} ({left} not played)")
                return
            self._throw(shot, record)
        self._end_turn_before(None)

    def _throws_after(self, done: int) -> Iterator[tuple[int, AlbumPhoto, Record]]:
        """The photos still to play, without the edited copies that a phone keeps beside them."""
        if done == len(self._album.shots):
            return
        # The last one played is read again, so that its copy is known after a resume too.
        start = max(done - 1, 0)
        shots = self._album.shots[start:]
        records = self._pad.photos.read_all([shot.file for shot in shots])
        taken = {}
        for number, (shot, record) in enumerate(zip(shots, records, strict=True), start):
            taken[record.file] = record.taken
            original = record.duplicate_of
            if original and record.taken and record.taken == taken.get(original):
                warn(f"{shot.file} is a copy of {original}, taken at the same time; counted once")
            elif number >= done:
                yield number, shot, record

    def _progress(self) -> tuple[int, int]:
        """How many photos are behind us, and how many throws were typed since the last one."""
        throws = [(s, s.move) for s in self._game.steps if isinstance(s.move, Thrown)]
        numbers = self._numbers([move.evidence.file for _, move in throws if move.evidence.file])
        done, typed, turn = 0, 0, None
        for step, move in throws:
            if number := numbers.get(move.evidence.file or ""):
                done, typed, turn = max(done, number), 0, step.turn
            else:
                typed += step.counts
        state = self._game.state
        # A turn that was begun by typing is not the last photo's to bank.
        if done and (turn == state.turn or not state.throws):
            self._last = self._album.shots[done - 1]
        return done, typed

    def _numbers(self, played: list[str]) -> dict[str, int]:
        """Where in the album, from 1, is each photo that the game has seen."""
        shots, folder = self._album.shots, self._album.folder
        numbers = {place(shot.file): number for number, shot in enumerate(shots, 1)}
        # The folder may have been moved since: then a photo is known by its place inside it.
        inside = {shot.file.relative_to(folder).parts: n for n, shot in enumerate(shots, 1)}
        for file in (Path(name) for name in played if name not in numbers):
            tails = (file.parts[start:] for start in range(len(file.parts)))
            if not file.exists() and (tail := next((t for t in tails if t in inside), None)):
                numbers[str(file)] = inside[tail]
        return numbers

    def _end_turn_before(self, shot: AlbumPhoto | None) -> None:
        if self._last is None or not self._game.state.throws:
            return
        if self._album.flat:
            if self._banked_after(self._last):
                self._pad.play_recorded(Banked())
        elif shot is None or shot.turn != self._last.turn:
            self._pad.play_recorded(Banked())

    def _banked_after(self, shot: AlbumPhoto) -> bool:
        state = self._game.state
        question = f"Did {state.name(state.turn.player)} bank {state.turn_points}? [y/N/quit] "
        while (line := self._console.read(question)) is not None:
            answer = squashed(line.partition("#")[0])
            if answer in ("q", "quit"):
                break
            if line.lstrip().startswith("#"):
                continue
            if answer in ("y", "yes", "b", "bank", "", "n", "no"):
                return answer.startswith(("y", "b"))
            if not self._console.interactive:
                raise self._stopped(f"{line[:40]!r} is not y or n, for a bank after {shot.file}")
            self._console.refuse("answer y or n")
        raise self._stopped(
            f"nobody said whether there was a bank after {shot.file}",
            "Answer in a terminal, pipe in y or n for each scoring throw, or give each turn a "
            "subfolder.",
        )

    def _throw(self, shot: AlbumPhoto, record: Record) -> None:
        last = self._last
        if last and shot.turn and shot.turn == last.turn and not self._game.state.throws:
            self._console.complain(f"{shot.file} is left out: its turn had already ended")
            return
        try:
            thrown = self._pad.photos.throw(record, self._game.id)
        except UnsettledError as error:
            raise self._stopped(
                error,
                f"Settle it in a terminal or with `{PROGRAM} label`, take the file away, or type "
                f"the throw into `{PROGRAM} game --resume {self._game.id}`.",
            ) from None
        if thrown:
            if record.duplicate_of:
                warn(f"{shot.file} looks like {record.duplicate_of} again; both are counted")
            self._console.narrate(str(shot.file.relative_to(self._album.folder)))
            self._pad.play_recorded(thrown)
            self._last = shot

    def _stopped(self, why: object, remedy: str = "") -> StoppedError:
        resume = f'{PROGRAM} game --resume {self._game.id} --photos "{self._album.folder}"'
        return StoppedError(" ".join(filter(None, (f"{why}.", remedy, f"To go on: {resume}"))))
