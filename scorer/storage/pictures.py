"""The pictures of throws, in a file of their own so that they can never cost a game."""

import hashlib
import os
import threading
from contextlib import suppress
from pathlib import Path

from scorer.storage.database import Database, Schema, StorageError

LARGEST_PICTURE = 2_000_000
DEFAULT_CAP_MB = 200

_SCHEMA = Schema(
    application_id=int.from_bytes(b"SwPi"),
    migrations=[
        (
            """CREATE TABLE pictures (
                id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, game INTEGER NOT NULL,
                size INTEGER NOT NULL, jpeg BLOB NOT NULL)""",
            "CREATE INDEX sizes ON pictures (id, size)",
        )
    ],
)


def configured_cap() -> int:
    """In bytes, from `SWINEHERD_PICTURES_MB`."""
    setting = os.environ.get("SWINEHERD_PICTURES_MB") or str(DEFAULT_CAP_MB)
    if not setting.strip().isdecimal() or len(setting) > 9:
        raise StorageError(f"SWINEHERD_PICTURES_MB must be a whole number, not {setting!r}")
    return int(setting) * 1_000_000


class PictureStore:
    """Keeps at most `cap` bytes of pictures, dropping the oldest. Opened on first use."""

    def __init__(self, path: Path | None, cap: int) -> None:
        self.cap = cap
        self.trouble: str | None = None
        """Why the last picture could not be kept or deleted."""
        self._path = path
        self._opened: Database | None = None
        self._opening = threading.Lock()

    def add(self, game: int, jpeg: bytes) -> str | None:
        """The picture's key, or None if it could not be kept: play goes on without it."""
        self.trouble = None
        if len(jpeg) > min(self.cap, LARGEST_PICTURE):
            return None
        key = f"{game}-{hashlib.sha256(jpeg).hexdigest()[:16]}"
        try:
            with self._database().transaction(write=True) as sql:
                sql.execute(
                    """DELETE FROM pictures WHERE id IN (SELECT id FROM (
                        SELECT id, sum(size) OVER (ORDER BY id DESC) AS kept FROM pictures)
                        WHERE kept > ?)""",
                    (self.cap - len(jpeg),),
                )
                sql.execute(
                    "INSERT OR REPLACE INTO pictures (key, game, size, jpeg) VALUES (?, ?, ?, ?)",
                    (key, game, len(jpeg), jpeg),
                )
        except StorageError as error:
            self.trouble = str(error)
            return None
        return key

    def get(self, key: str) -> bytes | None:
        """None if it has been dropped or cannot be read."""
        with suppress(StorageError), self._database().transaction() as sql:
            for (jpeg,) in sql.execute(
                "SELECT jpeg FROM pictures WHERE key = ?", (key,)
            ).fetchall():
                return bytes(jpeg)
        return None

    def delete(self, game: int) -> None:
        """Forgets one game's pictures, or says in `trouble` why it could not."""
        self.trouble = None
        if self._path is None or self._path.exists():
            try:
                with self._database().transaction(write=True) as sql:
                    sql.execute("DELETE FROM pictures WHERE game = ?", (game,))
            except StorageError as error:
                self.trouble = str(error)

    def close(self) -> None:
        if self._opened:
            self._opened.close()

    def _database(self) -> Database:
        with self._opening:
            self._opened = self._opened or Database(self._path, _SCHEMA)
            return self._opened
