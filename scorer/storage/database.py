"""One SQLite file: checked before use, written in whole transactions, shared between threads."""

import os
import sqlite3
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from urllib.parse import quote

from vision.common.errors import SwineherdError

_PATIENCE_S = 20.0
# Without `fullfsync`, a flush on macOS stops at the drive's cache.
_SETTINGS = ("synchronous=FULL", "fullfsync=ON", "checkpoint_fullfsync=ON", "foreign_keys=ON")


class StorageError(SwineherdError):
    """The games cannot be read or saved. Whatever was being saved has not happened."""


class DamagedError(StorageError):
    """What is stored is not what was written. It has been left as it is."""


@dataclass(frozen=True)
class Schema:
    application_id: int
    migrations: Sequence[Sequence[str]]
    """The statements that make version 1 from nothing, version 2 from version 1, and so on."""

    @property
    def version(self) -> int:
        return len(self.migrations)


def stored_version(sql: sqlite3.Connection) -> int:
    """A file keeps an older schema until it is first written to."""
    return int(sql.execute("PRAGMA user_version").fetchone()[0])


def _connect(where: str | Path) -> sqlite3.Connection:
    return sqlite3.connect(
        where, timeout=_PATIENCE_S, isolation_level=None, check_same_thread=False, uri=True
    )


class Database:
    """Raises `StorageError` for a file that is damaged, foreign or newer, without writing to it.

    While it is being written it has a write-ahead log, which costs one flush a commit where a
    journal costs four. The last to close it folds the log back, leaving a single file that can
    be copied, and read on a full disk.
    """

    def __init__(self, path: Path | None, schema: Schema) -> None:
        self.name = str(path or "the temporary store")
        self._lock = threading.RLock()
        self._schema = schema
        self._sound = self._logging = False
        self._reverts: list[Callable[[], None]] | None = None
        self._sequels: list[Callable[[], None]] = []
        with self._explained():
            if path:
                path.parent.mkdir(parents=True, exist_ok=True)
                if Path(f"{path}-wal").exists():
                    # Any other connection would, on closing, fold the log into a damaged file.
                    self._connection = _connect(
                        f"file:{quote(os.fsencode(path.resolve()))}?mode=ro"
                    )
                    with closing(self._connection):
                        self._check()
            self._connection = _connect(path.absolute() if path else ":memory:")
        try:
            self._prepare()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        with self._lock:
            if self._sound:
                with suppress(sqlite3.Error):  # Refused while anyone else has it open.
                    self._connection.execute("PRAGMA busy_timeout=0")
                    self._connection.execute("PRAGMA journal_mode=DELETE")
            self._connection.close()

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[sqlite3.Connection]:
        """With `write`, other processes wait, and everything is on disk when the block ends.

        A transaction inside another is a part of it, and is stored or lost with it.
        """
        with self._lock, self._explained():
            if self._reverts is not None:
                yield self._connection
                return
            if write and self._sound and not self._logging:
                with suppress(sqlite3.OperationalError):  # The journal is as safe, only slower.
                    self._connection.execute("PRAGMA journal_mode=WAL").fetchall()
                    self._logging = True
            reverts: list[Callable[[], None]] = []
            sequels: list[Callable[[], None]] = []
            self._reverts, self._sequels = reverts, sequels
            try:
                self._connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                if write:
                    self._migrate(self._connection)
                yield self._connection
                self._connection.commit()
            except BaseException:
                with suppress(sqlite3.Error):
                    self._connection.rollback()
                for revert in reversed(reverts):
                    revert()
                raise
            finally:
                self._reverts = None
            for sequel in sequels:
                sequel()

    def on_commit(self, sequel: Callable[[], None]) -> None:
        """Inside a transaction: what to do once it is stored."""
        self._sequels.append(sequel)

    def on_rollback(self, revert: Callable[[], None]) -> None:
        """Inside a transaction: how to take back a change in memory, if it is not stored."""
        assert self._reverts is not None
        self._reverts.append(revert)

    def damaged(self, detail: object) -> DamagedError:
        self._sound = False
        return DamagedError(
            f"{self.name} is damaged ({detail}) and was left untouched; "
            "restore it from a backup, or move it away to start afresh"
        )

    def _check(self) -> bool:
        """Whether it is still blank."""
        with self.transaction() as sql:
            blank = self._is_blank(sql)
            (finding,) = sql.execute("PRAGMA quick_check(1)").fetchone()
            if finding != "ok":
                raise self.damaged(finding.splitlines()[-1])
            return blank

    def _prepare(self) -> None:
        blank = self._check()
        with self._explained():
            for setting in _SETTINGS:
                self._connection.execute(f"PRAGMA {setting}")
        if blank:
            with self.transaction(write=True):
                pass  # Every write begins by bringing the schema up to date.
        self._sound = True

    def _migrate(self, sql: sqlite3.Connection) -> None:
        self._is_blank(sql)  # A newer program may have migrated it since it was opened.
        if due := self._schema.migrations[stored_version(sql) :]:
            for statement in chain.from_iterable(due):
                sql.execute(statement)
            sql.execute(f"PRAGMA application_id={self._schema.application_id}")
            sql.execute(f"PRAGMA user_version={self._schema.version}")

    def _is_blank(self, sql: sqlite3.Connection) -> bool:
        (owner,) = sql.execute("PRAGMA application_id").fetchone()
        schema, version = self._schema, stored_version(sql)
        if not (owner or version or sql.execute("SELECT 1 FROM sqlite_master").fetchone()):
            return True
        if version > schema.version:
            raise StorageError(
                f"{self.name} is from a newer Swineherd (schema {version}; this one reads "
                f"{schema.version}) and was left untouched; upgrade Swineherd to open it"
            )
        if owner != schema.application_id or version < 1:
            raise self.damaged("it is not one of Swineherd's databases")
        return False

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise StorageError(f"cannot use {self.name}: {error.strerror}") from error
        except UnicodeDecodeError as error:
            raise self.damaged("it holds garbled text") from error
        except sqlite3.Error as error:
            match getattr(error, "sqlite_errorcode", 0) & 0xFF:
                case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB | sqlite3.SQLITE_ERROR:
                    raise self.damaged(error) from error
                case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
                    cause = "the disk is full or failing"
                case sqlite3.SQLITE_BUSY:
                    cause = "another program is keeping it locked"
                case _:
                    cause = str(error)
            raise StorageError(f"cannot use {self.name}: {cause}") from error
