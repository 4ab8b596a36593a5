"""Keeps what a model made of each file, by its content, so that no file is read twice.

The cache is only ever a saving: one that is damaged starts afresh, and one that cannot be written
is done without.
"""

import hashlib
import json
import logging
import os
import sqlite3
import threading
import time
from base64 import b64decode, b64encode
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from pydantic import TypeAdapter

import vision
from scorer.photos.records import Record
from scorer.storage.home import home
from vision.common.bundled import bundled
from vision.pictures import Picture
from vision.pictures.fingerprints import Fingerprint
from vision.reading import Reading

VERSION = 1
"""Part of the file's name. Raise it when the tables or an entry's fields change."""
MAX_BYTES = 256 * 2**20
_CLOCK_TICK_NS = 2 * 10**9
"""FAT's. A file changed this recently can change again without its time showing it."""
_SCHEMA = """
    PRAGMA auto_vacuum = FULL;
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;
    CREATE TABLE IF NOT EXISTS digests (path BLOB PRIMARY KEY, stamp TEXT, digest TEXT);
    CREATE TABLE IF NOT EXISTS results (
        method TEXT, digest TEXT, entries TEXT, PRIMARY KEY (method, digest));
"""
_DROP_OLDER_HALF = """
    DELETE FROM digests WHERE rowid < (SELECT avg(rowid) FROM digests);
    DELETE FROM results WHERE rowid <= (SELECT avg(rowid) FROM results);
"""
_DAMAGED = "SQLITE_NOTADB", "SQLITE_CORRUPT"

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Entry:
    """The model's own result for a photo, or for one throw of a video, before any correction."""

    reading: Reading | None
    error: str | None = None
    taken: datetime | None = None
    packed_fingerprint: str = ""
    time_s: float | None = None
    direction: float | None = None
    direction_confidence: float | None = None
    frame: str = ""
    """A throw's picture: a JPEG, in Base64."""

    @classmethod
    def of_photo(cls, reading: Reading, picture: Picture) -> Self:
        return cls(reading, None, picture.taken, _packed_fingerprint(picture, reading))

    @classmethod
    def of_throw(cls, record: Record) -> Self:
        jpeg = record.source if isinstance(record.source, bytes) else b""
        fingerprint = (
            _packed_fingerprint(record.picture(), record.reading) if jpeg and record.reading else ""
        )
        return cls(
            record.reading,
            record.error,
            packed_fingerprint=fingerprint,
            time_s=record.time_s,
            direction=record.direction,
            direction_confidence=record.direction_confidence,
            frame=b64encode(jpeg).decode(),
        )

    @property
    def fingerprint(self) -> Fingerprint | None:
        return (
            Fingerprint.from_bytes(b64decode(self.packed_fingerprint))
            if self.packed_fingerprint
            else None
        )

    def record(self, file: str) -> Record:
        is_photo = self.reading is not None and self.time_s is None
        return Record(
            file,
            self.reading,
            self.error,
            self.taken,
            time_s=self.time_s,
            direction=self.direction,
            direction_confidence=self.direction_confidence,
            source=Path(file).absolute() if is_photo else b64decode(self.frame) or None,
        )


class ResultCache:
    """The results of one method: a model, the code that runs it, and its options.

    Threads and processes may share it.
    """

    def __init__(self, method: str, file: Path | None) -> None:
        self._method, self._file = method, file
        self._lock = threading.Lock()
        self._database: sqlite3.Connection | None = None
        if file:
            self._open(file)

    @classmethod
    def of(cls, model: Path | None, *options: object) -> Self:
        """`model` is a model's folder or file. The bundled one counts too, as parts are shared."""
        code = sorted(Path(vision.__file__).parent.rglob("*.py"))
        files = [*code, *_model_files(bundled("models")), *(_model_files(model) if model else ())]
        return cls(
            f"{_fingerprint(files)} {options}", home() / "cache" / f"results-{VERSION}.sqlite"
        )

    @classmethod
    def off(cls) -> Self:
        """One that keeps nothing, and hashes nothing."""
        return cls("", None)

    @property
    def is_empty(self) -> bool:
        return not self._sql("SELECT 1 FROM results WHERE method = ? LIMIT 1", self._method)

    def digest(self, file: Path) -> str | None:
        """Of its content, which is hashed again only if the file has changed.

        None for what is no readable file.
        """
        try:
            if self._database is None or not file.is_file():
                return None
            path, status = os.fsencode(file.absolute()), file.stat()
            stamp = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"
            query = "SELECT digest FROM digests WHERE path = ? AND stamp = ?"
            if known := self._sql(query, path, stamp):
                return str(known[0])
            with file.open("rb") as stream:
                digest = hashlib.file_digest(stream, "sha256").hexdigest()
        except (OSError, ValueError):
            return None
        if abs(time.time_ns() - status.st_mtime_ns) > _CLOCK_TICK_NS:
            self._sql("REPLACE INTO digests VALUES (?, ?, ?)", path, stamp, digest)
        return digest

    def get(self, digest: str | None) -> list[Entry] | None:
        query = "SELECT entries FROM results WHERE method = ? AND digest = ?"
        with suppress(ValueError):
            if found := self._sql(query, self._method, digest):
                return self._entries.validate_json(found[0])
        return None

    def put(self, digest: str | None, entries: Sequence[Entry]) -> None:
        if digest:
            text = json.dumps(entries, default=_plain)
            self._sql("REPLACE INTO results VALUES (?, ?, ?)", self._method, digest, text)

    def close(self) -> None:
        with self._lock:
            if self._database:
                self._database.close()
            self._database = None

    @cached_property
    def _entries(self) -> TypeAdapter[list[Entry]]:
        return TypeAdapter(list[Entry])

    def _open(self, file: Path) -> None:
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
            self._database = sqlite3.connect(file, isolation_level=None, check_same_thread=False)
            self._database.executescript(_SCHEMA)
            if file.stat().st_size > MAX_BYTES:
                self._database.executescript(_DROP_OLDER_HALF)
        except (OSError, sqlite3.Error) as error:
            self._give_up(error)

    def _sql(self, statement: str, *values: object) -> Any:
        """The first row, if there is one."""
        with self._lock:
            try:
                return self._database and self._database.execute(statement, values).fetchone()
            except sqlite3.Error as error:
                self._give_up(error)
                return None

    def _give_up(self, error: Exception) -> None:
        log.info("going on without the cache, %s: %s", self._file, error)
        if self._database:
            self._database.close()
        self._database = None
        if self._file and getattr(error, "sqlite_errorname", "") in _DAMAGED:
            with suppress(OSError):
                self._file.unlink()


def _packed_fingerprint(picture: Picture, reading: Reading) -> str:
    return b64encode(Fingerprint.of(picture, [pig.box for pig in reading.pigs]).to_bytes()).decode()


def _model_files(model: Path) -> list[Path]:
    return sorted([*model.glob("*.onnx"), *model.glob("*.json")]) if model.is_dir() else [model]


def _fingerprint(files: Iterable[Path]) -> str:
    whole = hashlib.sha256()
    for file in filter(Path.is_file, files):
        # A model that cannot be read is for the reader to report.
        with suppress(OSError), file.open("rb") as stream:
            whole.update(hashlib.file_digest(stream, "sha256").digest())
    return whole.hexdigest()[:32]


def _plain(value: object) -> object:
    if isinstance(value, datetime):
        return value.isoformat()
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else vars(value)
