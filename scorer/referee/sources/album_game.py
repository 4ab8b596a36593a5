"""Plays an album into a game, going on from the photos that the game has had."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from scorer.photos.listing import Photo
from scorer.photos.records import Record
from scorer.photos.scoring import PhotoScorer
from scorer.referee.news import Level
from scorer.referee.sources import files
from scorer.referee.sources.album import Album, Shot
from scorer.referee.sources.photos import of_file, play_photo
from scorer.referee.table import Table
from scorer.rules import Banked, Origin
from vision.common.errors import SwineherdError

BURST = 2.0
"""Look-alikes that were taken within so many seconds are one throw, without asking."""


class AlbumGame:
    """`settle` must answer the table's questions, or raise.

    `banked_after` says whether the thrower banked after a photo, which only a flat folder needs.
    """

    def __init__(
        self,
        table: Table,
        album: Album,
        settle: Callable[[], None],
        banked_after: Callable[[files.KnownFile], bool],
    ) -> None:
        self._table, self._game, self._album = table, table.playing.game, album
        self._settle, self._banked_after = settle, banked_after
        self._files = [shot.file for shot in album.shots]

    def play(self, scorer: PhotoScorer) -> None:
        """Raises `SwineherdError`."""
        table, game = self._table, self._game
        for note in self._album.notes:
            table.say(note)
        self._take_back_question()
        self._settle()
        for left, shot, record, original in self._unplayed(scorer):
            last = self._end_turn_before(shot)
            if game.state.over:
                ended = f"the game ended before {shot.file.name} ({left} not played)"
                return table.say(ended, Level.FAULT)
            if last and shot.turn and shot.turn == last.turn and not game.state.throws:
                table.say(f"{shot.file.name} is left out: its turn had already ended", Level.FAULT)
                continue
            self._require_players_turn(shot)
            sighting = replace(of_file(table, record, shot.file), may_repeat=original)
            with table.acting():
                play_photo(table.playing, sighting)
            self._settle()
        self._end_turn_before(None)
        return None

    def _take_back_question(self) -> None:
        """A file that stopped the game is read afresh, since it may be labelled or replaced now."""
        with self._table.acting():
            queue = self._table.playing.queue
            for asked in queue.new_throws[-1:]:
                evidence = asked.evidence
                if evidence.origin is Origin.PHOTO and evidence.file and evidence.content:
                    queue.remove(asked)
                    files.mark_played(self._game, evidence.content, None)
                    if all(file.content != evidence.content for file in self._files):
                        self._table.playing.say(f"{evidence.file} has gone, with its question")

    def _unplayed(self, scorer: PhotoScorer) -> Iterator[tuple[int, Shot, Record, str | None]]:
        """How many photos are left, the next, its record, and the one that it looks like."""
        say, played = self._table.say, files.progress(self._game, self._files)
        firsts: dict[str, Shot] = {}
        for shot in self._album.shots:
            if (first := firsts.setdefault(shot.file.content, shot)) is not shot:
                say(f"{shot.file.name} is a copy of {first.file.name}; counted once")
        shots = list(firsts.values())
        done = max((n for n, shot in enumerate(shots, 1) if shot.file.content in played), default=0)
        if all(shot.file.content in played for shot in shots):
            return
        # Those that were played are read as well, so that their copies are known.
        records = scorer.score_listed([Photo(str(shot.file.path)) for shot in shots])
        taken = {str(shot.file.path): shot.taken for shot in shots}
        for number, (shot, record) in enumerate(zip(shots, records, strict=True)):
            name, original = shot.file.name, record.duplicate_of
            then = taken.get(original or "")
            if shot.file.content in played:
                continue
            if then is not None and shot.taken is not None and abs(shot.taken - then) <= BURST:
                say(f"{name} is a copy of {original}, taken at the same time; counted once")
            elif number < done:
                cure = "`insert` adds its throw"
                say(f"{name} is left out: later photos have been played; {cure}", Level.FAULT)
            else:
                yield len(shots) - number, shot, record, original

    def _end_turn_before(self, following: Shot | None) -> Shot | None:
        """Returns the latest photo in the game, unless a turn has been begun by typing since."""
        state, throws = self._game.state, list(files.throws_from(self._game, self._files))
        if not throws or (state.throws and throws[-1][1].turn != state.turn):
            return None
        last = self._album.shots[self._files.index(throws[-1][0])]
        if last.turn is None:
            is_over = bool(state.throws) and self._banked_after(last.file)
        else:
            is_over = following is None or following.turn != last.turn
        if is_over and state.throws:
            with self._table.acting():
                self._table.playing.play(Banked())
        return last

    def _require_players_turn(self, shot: Shot) -> None:
        """A subfolder such as "Ann 2" is not played for anyone but Ann."""
        if shot.turn is None:
            return
        state = self._game.state
        named = state.find(re.sub(r"^[\d\W_]+|[\d\W_]+$", "", shot.turn.name))
        if named is not None and named != state.turn.player:
            raise SwineherdError(
                f"{shot.turn} is named after {state.name(named)}, but "
                f"{state.name(state.turn.player)} is up; begin the subfolders' names with numbers "
                "in the order of play, or check --first"
            )
