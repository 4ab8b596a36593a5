"""Games whose every event is on disk before anyone sees it."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Self, TypeVar

from scorer.rules import Change, Event, Game, InvalidMoveError, Setup
from scorer.storage.codec import EVENT, SETUP, decode, encode
from scorer.storage.database import DamagedError, Database, StorageError, stored_version
from scorer.storage.home import home
from scorer.storage.notes import Note
from scorer.storage.pictures import PictureStore, configured_cap
from scorer.storage.schema import GAMES, NOTES_SINCE
from vision.common.invocation import PROGRAM

_NEXT_PLAYED = "(SELECT coalesce(max(played), 0) + 1 FROM games)"
_MEMORY_PICTURE_CAP = 20_000_000
_RECEIPTS_KEPT = 2000

_T = TypeVar("_T")


class NoSuchGameError(StorageError):
    def __init__(self, game: int) -> None:
        super().__init__(f"there is no game {game}")
        self.add_note(f"`{PROGRAM} history` lists them")


def _now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


def _require(sql: sqlite3.Connection, game: int) -> None:
    possible = 0 < game < 2**63
    if not (possible and sql.execute("SELECT 1 FROM games WHERE id = ?", (game,)).fetchone()):
        raise NoSuchGameError(game)


class SavedGame(Game):
    """A game that other processes may be playing too. Get one from a `GameStore`."""

    def __init__(self, database: Database, number: int, setup: Setup, started: datetime) -> None:
        super().__init__(setup)
        self.id = number
        self.started = started
        self._times: list[datetime] = []
        self._database = database

    @property
    def times(self) -> Sequence[datetime]:
        """When each event of the log was recorded."""
        return self._times

    @property
    def updated(self) -> datetime:
        return self._times[-1] if self._times else self.started

    def apply(self, event: Event, expect: int | None = None) -> Change:
        """Returns once the event is on disk. Raises `StorageError` too, and then nothing changed.

        The event is judged against the stored game, with whatever other processes have added.
        """
        try:
            text, checksum = encode(EVENT, event)
        except ValueError:
            raise InvalidMoveError("that holds text or numbers that cannot be stored") from None
        with self._database.transaction(write=True) as sql:
            self._catch_up(sql)
            change, now = self.preview(event, expect), _now()
            sql.execute(
                "INSERT INTO events VALUES (?, ?, ?, ?, ?)",
                (self.id, change.id, now.isoformat(), text, checksum),
            )
            sql.execute(
                f"UPDATE games SET events = ?, finished = ?, played = {_NEXT_PLAYED} WHERE id = ?",
                (change.id, change.after.over, self.id),
            )
            self._database.on_rollback(partial(self._forget_after, self.version))
            self._accept(change)
            self._times.append(now)
        return change

    def read(self, note: Note[_T]) -> _T:
        """What is kept with this game under that note's name."""
        return note.read(self._database, self.id)

    def write(self, note: Note[_T], value: _T) -> None:
        """Keeps a value with this game, until the game is deleted."""
        with self._database.transaction(write=True) as sql:
            _require(sql, self.id)
            note.write(self._database, self.id, value)

    def refresh(self) -> bool:
        """Takes in what other processes have added, and says whether there was anything."""
        with self._database.transaction() as sql:
            known = self.version
            self._catch_up(sql)
            return self.version > known

    def _forget_after(self, version: int) -> None:
        super().__init__(self.setup, self.log[:version])
        del self._times[version:]

    def _catch_up(self, sql: sqlite3.Connection) -> None:
        stored = sql.execute("SELECT events FROM games WHERE id = ?", (self.id,)).fetchone()
        if stored is None:
            raise NoSuchGameError(self.id)
        rows = sql.execute(
            "SELECT at, CAST(event AS BLOB), checksum FROM events "
            "WHERE game = ? AND number > ? ORDER BY number",
            (self.id, self.version),
        ).fetchall()
        if self.version + len(rows) != stored[0]:
            raise self._database.damaged(f"game {self.id} is missing events")
        for at, data, checksum in rows:
            try:
                time = datetime.fromisoformat(at)
                self._accept(self.preview(decode(EVENT, data, checksum)))
            except (TypeError, ValueError) as error:
                where = f"event {self.version + 1} of game {self.id} cannot be read"
                raise self._database.damaged(where) from error
            self._times.append(time)


class GameStore:
    """All of a user's games. Every method may raise `StorageError`."""

    def __init__(self, database: Database, pictures: PictureStore) -> None:
        self._database = database
        self.pictures = pictures

    @classmethod
    def open(cls, folder: Path | None = None) -> Self:
        """The store in `folder`, by default the user's data folder."""
        folder = folder or home()
        pictures = PictureStore(folder / "pictures.sqlite", configured_cap())
        return cls(Database(folder / "games.sqlite", GAMES), pictures)

    @classmethod
    def in_memory(cls) -> Self:
        """A store that leaves no trace."""
        return cls(Database(None, GAMES), PictureStore(None, _MEMORY_PICTURE_CAP))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._database.close()
        self.pictures.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Stores all that is done inside, or nothing; games in memory then go back as well."""
        with self._database.transaction(write=True):
            yield

    def on_rollback(self, revert: Callable[[], None]) -> None:
        """Inside a transaction: how to take back a change in memory, if it is not stored."""
        self._database.on_rollback(revert)

    def read(self, note: Note[_T]) -> _T:
        """What is kept under that note's name for no game in particular."""
        return note.read(self._database, None)

    def write(self, note: Note[_T], value: _T) -> None:
        note.write(self._database, None, value)

    def receipt(self, action: str) -> str | None:
        """The digest of the action with that id, if it is among the last ones carried out."""
        with self._database.transaction() as sql:
            if stored_version(sql) < NOTES_SINCE:
                return None
            row = sql.execute("SELECT digest FROM receipts WHERE action = ?", (action,)).fetchone()
        return str(row[0]) if row else None

    def add_receipt(self, action: str, digest: str) -> None:
        with self._database.transaction(write=True) as sql:
            row = sql.execute("INSERT INTO receipts VALUES (?, ?)", (action, digest)).lastrowid
            sql.execute("DELETE FROM receipts WHERE rowid <= ? - ?", (row, _RECEIPTS_KEPT))

    def create(self, setup: Setup) -> SavedGame:
        started = _now()
        with self._database.transaction(write=True) as sql:
            sql.execute(
                f"INSERT INTO games VALUES (NULL, ?, ?, ?, 0, 0, {_NEXT_PLAYED})",
                (started.isoformat(), *encode(SETUP, setup)),
            )
            (number,) = sql.execute("SELECT last_insert_rowid()").fetchone()
        return SavedGame(self._database, number, setup, started)

    def load(self, game: int) -> SavedGame:
        with self._database.transaction() as sql:
            _require(sql, game)
            started, data, checksum = sql.execute(
                "SELECT started, CAST(setup AS BLOB), checksum FROM games WHERE id = ?", (game,)
            ).fetchone()
        try:
            setup, time = decode(SETUP, data, checksum), datetime.fromisoformat(started)
        except (TypeError, ValueError) as error:
            raise self._database.damaged(f"the set-up of game {game} cannot be read") from error
        saved = SavedGame(self._database, game, setup, time)
        saved.refresh()
        return saved

    def ids(self, *, unfinished: bool = False) -> list[int]:
        """The last played first."""
        with self._database.transaction() as sql:
            rows = sql.execute(
                "SELECT id FROM games WHERE NOT (finished AND ?) ORDER BY played DESC",
                (unfinished,),
            )
            return [game for (game,) in rows]

    def games(self, limit: int | None = None, problems: list[str] | None = None) -> list[SavedGame]:
        """The last played first. With `problems`, a damaged game is named there and left out."""
        games = []
        for game in self.ids()[:limit]:
            try:
                games.append(self.load(game))
            except NoSuchGameError:
                continue  # Deleted meanwhile.
            except DamagedError:
                if problems is None:
                    raise
                problems.append(f"game {game} is damaged, and the other games are not affected")
        return games

    def latest_unfinished(self) -> SavedGame | None:
        unfinished = self.ids(unfinished=True)
        return self.load(unfinished[0]) if unfinished else None

    def delete(self, game: int) -> None:
        """Erases a game, and its pictures unless `pictures.trouble` then says why not.

        Its id is never used again.
        """
        with self._database.transaction(write=True) as sql:
            _require(sql, game)
            sql.execute("DELETE FROM games WHERE id = ?", (game,))
            self._database.on_commit(partial(self.pictures.delete, game))
