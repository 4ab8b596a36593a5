"""A file is known by its content, and each game keeps how far it has played each."""

import hashlib
import math
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from typing import Self

from scorer.rules import Step, Thrown
from scorer.storage import Note, SavedGame

PLAYED_TO: Note[dict[str, float]] = Note("played_to", dict[str, float], {})
"""By content: the time of the last thing that a game took from a video, or 0 for a photo."""
SAME_MOMENT = 0.3
"""Seconds by which another model or computer may differ over when a throw settled."""
_DIGITS = 24


def content_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:_DIGITS]


@dataclass(frozen=True)
class KnownFile:
    path: Path
    content: str
    name: str
    """For people."""
    logged: str
    """For the game's log."""

    @classmethod
    def of(cls, path: Path, name: str | None = None) -> Self:
        """One that cannot be read is known by its path, and reading it will say why."""
        full = os.path.join(os.path.realpath(path.parent), path.name)  # noqa: PTH118
        logged = (name or full).encode(errors="backslashreplace")
        content = content_of(logged)
        with suppress(OSError):
            if path.is_file():
                with path.open("rb") as stream:
                    content = hashlib.file_digest(stream, "sha256").hexdigest()[:_DIGITS]
        return cls(path, content, name or str(path), logged.decode())


def is_played(game: SavedGame, content: str, seconds: float = 0.0) -> bool:
    return seconds <= game.read(PLAYED_TO).get(content, -math.inf) + SAME_MOMENT


def mark_played(game: SavedGame, content: str, seconds: float | None = 0.0) -> None:
    """Call it in the transaction that plays it. None forgets the file."""
    others = {key: time for key, time in game.read(PLAYED_TO).items() if key != content}
    game.write(PLAYED_TO, others if seconds is None else others | {content: seconds})


def progress(game: SavedGame, files: Sequence[KnownFile]) -> dict[str, float]:
    """How far each of the files has been played, if at all. Raises `StorageError`."""
    stored, played = game.read(PLAYED_TO), {}
    for file, step in throws_from(game, files):
        if isinstance(step.move, Thrown):
            played[file.content] = step.move.evidence.time_s or 0.0
    for file in files:
        keys = [key for key in (file.content, _released_key(file.path)) if key in stored]
        if keys:
            played[file.content] = max(
                played.get(file.content, 0.0), *map(stored.__getitem__, keys)
            )
    return played


def throws_from(game: SavedGame, files: Sequence[KnownFile]) -> Iterator[tuple[KnownFile, Step]]:
    """The scorepad's throws that were read from one of the files."""
    by_content = {file.content: file for file in reversed(files)}
    for step in game.steps:
        if isinstance(step.move, Thrown) and (logged := step.move.evidence.file):
            content = step.move.evidence.content
            if file := by_content.get(content) if content else _released_file(logged, files):
                yield file, step


def _released_file(logged: str, files: Sequence[KnownFile]) -> KnownFile | None:
    """Earlier releases logged only a path. If it has gone, the file's is the one most like it."""

    def shared(file: KnownFile) -> int:
        pairs = zip(reversed(Path(logged).parts), reversed(Path(file.logged).parts), strict=False)
        return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))

    best = max(files, key=shared, default=None)
    is_moved = best and shared(best) and not os.path.exists(logged)  # noqa: PTH110
    return best if best and (best.logged == logged or is_moved) else None


def _released_key(path: Path) -> str:
    """Earlier releases knew the video of `play --source` by this."""
    with suppress(OSError):
        return f"{path.stat().st_size}-{path.stat().st_mtime_ns}"
    return ""
