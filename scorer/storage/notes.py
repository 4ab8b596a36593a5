"""Small typed values that are kept beside the games, such as the moves that are still waiting."""

from typing import Generic, TypeVar

from pydantic import TypeAdapter

from scorer.storage.codec import decode, encode
from scorer.storage.database import Database, stored_version
from scorer.storage.schema import NOTES_SINCE

_T = TypeVar("_T")


class Note(Generic[_T]):
    """The name, type and default of one value. Pass it to a game's or store's `read` and `write`.

    It is stored as JSON under the schema's version, so a type may only gain fields with defaults.
    """

    def __init__(self, name: str, kind: type[_T], default: _T) -> None:
        self.name = name
        self.default = default
        self._adapter = TypeAdapter(kind)

    def read(self, database: Database, game: int | None) -> _T:
        with database.transaction() as sql:
            if stored_version(sql) < NOTES_SINCE:
                return self.default
            row = sql.execute(
                "SELECT CAST(value AS BLOB), checksum FROM notes WHERE game IS ? AND name = ?",
                (game, self.name),
            ).fetchone()
        try:
            return self.default if row is None else decode(self._adapter, *row)
        except ValueError as error:
            owner = "" if game is None else f" of game {game}"
            raise database.damaged(f"the note '{self.name}'{owner} cannot be read") from error

    def write(self, database: Database, game: int | None, value: _T) -> None:
        row = game, self.name, *encode(self._adapter, value)
        with database.transaction(write=True) as sql:
            sql.execute("DELETE FROM notes WHERE game IS ? AND name = ?", row[:2])
            sql.execute("INSERT INTO notes VALUES (?, ?, ?, ?)", row)
