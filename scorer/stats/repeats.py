"""Knows a photo or a move that has been counted already, in this file or another."""

import os
import sqlite3
from functools import lru_cache
from pathlib import PurePath, PureWindowsPath
from typing import NamedTuple

from scorer.stats.meaning import Fields


class Earlier(NamedTuple):
    file: str
    agrees: bool
    """Whether it had the same reading."""


class Seen:
    """In a temporary database, so that memory stays flat however long the files are."""

    def __init__(self) -> None:
        self._files: dict[int, str] = {}
        self._database = sqlite3.connect("")
        self._cursor = self._database.execute(
            "CREATE TABLE seen (identity BLOB PRIMARY KEY, reading, file) WITHOUT ROWID"
        )

    def earlier(self, identity: str, reading: object, file: str) -> Earlier | None:
        """None the first time that it is asked about `identity`."""
        key = identity.encode(errors="surrogatepass")
        self._files[hash(file)] = file
        row = key, hash(reading), hash(file)
        if self._cursor.execute("INSERT OR IGNORE INTO seen VALUES (?, ?, ?)", row).rowcount:
            return None
        query = "SELECT reading, file FROM seen WHERE identity = ?"
        its_reading, its_file = self._cursor.execute(query, (key,)).fetchone()
        return Earlier(self._files[its_file], its_reading == hash(reading))

    def close(self) -> None:
        self._database.close()


def identified(fields: Fields, beside: PurePath) -> tuple[str, str]:
    """Which photo or move a row is about, if it says; and the photo's folder as it is written.

    `beside` is the folder that holds the results.
    """
    if "action" in fields and fields.get("move"):
        return f"{fields.get('game')} {fields['move']} {fields.get('time')}", ""
    if not fields.get("file"):
        return "", ""
    # A leading apostrophe is what keeps a spreadsheet from taking a name for a formula.
    folder, _, name = str(fields["file"]).removeprefix("'").replace("\\", "/").rpartition("/")
    if "status" not in fields:
        return "", folder
    moment = str(fields.get("time_s") or "").replace(",", ".").removesuffix(".0")
    return f"{_place(folder, beside)} {name} {moment}", folder


@lru_cache(maxsize=1024)
def _place(folder: str, beside: PurePath) -> int:
    """The same for a folder however it is written, and wherever it was when it was scored."""
    written = PureWindowsPath(folder)
    if beside.name in written.parts:
        last = len(written.parts) - written.parts[::-1].index(beside.name)
        return hash(beside.joinpath(*written.parts[last:]))
    for start in beside, PurePath():
        if os.path.isdir(start / folder):  # noqa: PTH112 - this one never raises.
            return hash(PurePath(os.path.abspath(start / folder)))  # noqa: PTH100
    return hash(beside / folder)
