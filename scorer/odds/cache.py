"""Keeps solved tables, in memory and in the user's data folder."""

import hashlib
import io
import threading
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import numpy as np

from scorer.odds.dice import Dice, Table
from scorer.storage.home import home
from vision.common.atomic import write_atomically

VERSION = 1
"""Part of every file's name. Raise it when a solver's answers change."""

Solver = Callable[[Dice, int], Table]

_one_solve_at_a_time = threading.Lock()


@lru_cache(maxsize=8)
def solved(solver: Solver, dice: Dice, target: int) -> Table:
    """A table that is missing, damaged or cannot be saved is just solved again."""
    problem = solver.__module__, solver.__name__, dice, target
    key = hashlib.sha256(repr(problem).encode()).hexdigest()[:16]
    file = home() / "cache" / f"odds-{VERSION}-{key}.bin"
    with _one_solve_at_a_time:
        if (table := _read(file)) is None:
            table = solver(dice, target)
            _write(file, table)
    table.flags.writeable = False
    return table


def _checksum(content: bytes) -> bytes:
    return zlib.crc32(content).to_bytes(4)


def _read(file: Path) -> Table | None:
    with suppress(OSError, ValueError, EOFError):
        content = file.read_bytes()
        if content[:4] == _checksum(content[4:]):
            return np.asarray(np.load(io.BytesIO(content[4:]), allow_pickle=False), np.float64)
    return None


def _write(file: Path, table: Table) -> None:
    content = io.BytesIO()
    np.save(content, table)
    with suppress(OSError):
        write_atomically(file, _checksum(content.getvalue()) + content.getvalue())
