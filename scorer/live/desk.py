"""Takes the devices' commands to the table: each once, and only if its target still stands."""

import hashlib
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from scorer.live import commands, moves, records
from scorer.live.announcer import Announcer
from scorer.live.preferences import PreferenceStore
from scorer.live.targets import require_target
from scorer.referee import Halt, Level, Placeholder, Referee, Sighting, Table
from scorer.referee.sources.photos import RepeatedPhotoError, play_photo
from scorer.rules import Computer, InvalidMoveError, Setup
from scorer.rules.names import clean_name
from scorer.storage import NoSuchGameError, SavedGame
from scorer.storage.roster import Roster

SAME_SITTING = timedelta(hours=12)
"""A restarted server goes back to a game that was played this recently."""
_PHOTO_DIGEST = "photo"


@dataclass(frozen=True)
class ExpectedPhoto:
    """A photo that is on its way, and what it must still find if it loses its place."""

    holder: Placeholder
    aim: commands.Aimed


class Desk:
    """Thread-safe. A method that raises `SwineherdError` has changed nothing."""

    def __init__(self, table: Table, preferences: PreferenceStore, announcer: Announcer) -> None:
        self._announcer = announcer
        self._table, self._store, self._preferences = table, table.store, preferences
        game = None
        with suppress(NoSuchGameError):
            game = self._store.load(preferences.current.game or 0)
        table.seat(game if game and datetime.now(UTC) - game.updated < SAME_SITTING else None)
        table.observe(Referee.look_away)

    def do(self, command: commands.AtTable) -> None:
        digest = hashlib.sha256(repr(command).encode(errors="replace")).hexdigest()[:16]
        with self._table.lock:
            if not self._was_done(command.id, digest):
                with self._acting(command.id, digest):
                    if isinstance(command, commands.Aimed):
                        require_target(command, self._table.referee)
                    self._carry_out(command)

    def expect_photo(
        self, aim: commands.Aimed, question: str | None = None
    ) -> ExpectedPhoto | None:
        """Holds the next throw's place, until `forget_photo`. None if it was played already."""
        table = self._table
        with table.lock:
            if self._was_done(aim.id, _PHOTO_DIGEST):
                return None
            with table.acting():
                # A throw that has come since it was picked may be the photo's own.
                require_target(commands.Aimed(game=aim.game, turn=aim.turn), table.referee)
                game, name = table.playing.game, aim.id or secrets.token_hex(6)
                holder = table.playing.expect_photo(name, aim.latest_throw, question)
            later = commands.Aimed(id=aim.id, game=game.id, turn=game.state.turn.number)
            return ExpectedPhoto(holder, later)

    def photographed(self, photo: ExpectedPhoto, sighting: Sighting) -> None:
        """Plays it in its place."""
        with self._table.lock:
            if not self._was_done(photo.aim.id, _PHOTO_DIGEST):
                with self._acting(photo.aim.id, _PHOTO_DIGEST):
                    self._play_photo(self._table.playing, photo, sighting)

    def forget_photo(self, photo: ExpectedPhoto, why: str) -> None:
        """Gives up its place, if it still holds one."""
        with self._table.lock:
            if (referee := self._table.referee) and photo.holder in referee.queue.placeholders:
                self._table.observe(lambda referee: referee.photo_failed(photo.holder, why))

    def _play_photo(self, referee: Referee, photo: ExpectedPhoto, sighting: Sighting) -> None:
        if photo.holder.is_undone:
            return
        if photo.holder not in referee.queue.placeholders:
            require_target(photo.aim, referee)
        try:
            play_photo(referee, sighting, photo.holder)
        except RepeatedPhotoError as repeat:
            referee.photo_failed(photo.holder, None)
            referee.say(str(repeat), Level.WARNING)

    def _carry_out(self, command: commands.AtTable) -> None:
        table, preferences = self._table, self._preferences
        match command:
            case commands.NewGame():
                setup = Setup(command.players, command.rules)
                if command.computer:
                    setup = setup.against(command.computer, secrets.randbits(32))
                self._open(self._store.create(replace(setup, first=command.first)))
            case commands.Rematch():
                self._rematch(command.same_first)
            case commands.Resume():
                if table.game is None or table.game.id != command.game:
                    self._open(self._store.load(command.game))
            case commands.DeleteGame():
                self._store.delete(command.game)
                if table.game and table.game.id == command.game:
                    table.seat(None)
                    preferences.update(game=None)
                games = self._store.games(problems=[])
                names = (player.name for game in games for player in game.state.players)
                Roster.of(self._store).keeping(names).save(self._store)
            case commands.AddUp():
                self._announcer.answer_sum(command.move, command.total)
            case commands.SetProfile():
                changes = command.model_dump(exclude={"type", "id", "name"}, exclude_none=True)
                Roster.of(self._store).changed(clean_name(command.name), **changes).save(
                    self._store
                )
            case commands.Merge(into=None):
                Roster.of(self._store).parted(command.name).save(self._store)
            case commands.Merge():
                records.merge(self._store, command.name, command.into or "")
            case commands.SetOptions():
                changes = command.model_dump(exclude={"type", "id"}, exclude_none=True)
                preferences.update(options=preferences.current.options.model_copy(update=changes))
            case commands.Pause():
                table.pause(command.paused)
                if not command.paused:
                    table.release(Halt.SETTING_UP)
            case _:
                moves.play(table.playing, command)
        if table.game and isinstance(command, commands.Opening | commands.Join | commands.Rename):
            Roster.of(self._store).welcoming(table.game.state.players).save(self._store)

    def _open(self, game: SavedGame) -> None:
        self._preferences.update(game=game.id)
        self._table.seat(None)
        self._table.pause(False)
        self._table.seat(game)
        self._table.release(Halt.SETTING_UP)

    def _rematch(self, same_first: bool) -> None:
        game = self._table.playing.game
        if not game.version:
            return  # Two people tapped at once.
        state, first = game.state, game.setup.first
        seated = [player for player in state.seating if not state.players[player].left]
        order = (first, *state.following(first)) if same_first else state.following(first)
        starter = next(player for player in order if player in seated)
        setup = Setup(tuple(map(state.name, seated)), state.rules, seated.index(starter))
        if (computer := game.setup.computer) and computer.player in seated:
            anew = Computer(seated.index(computer.player), computer.style, secrets.randbits(32))
            setup = replace(setup, computer=anew)
        self._open(self._store.create(setup))

    def _was_done(self, action: str | None, digest: str) -> bool:
        known = self._store.receipt(action) if action else None
        if known not in (None, digest):
            raise InvalidMoveError("that id has been used for another command")
        return known is not None

    @contextmanager
    def _acting(self, action: str | None, digest: str) -> Iterator[None]:
        with self._table.acting():
            yield
            if action:
                self._store.add_receipt(action, digest)
