"""Writes that either happen whole or not at all."""

import os
import re
import secrets
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path

_DRAFT = re.compile(r"\.[0-9a-f]{12}\.part")
_ABANDONED_AFTER = 3600
"""Seconds without a change, after which a draft's writer is taken to be dead."""
_TRIES, _TRY_EVERY_S = (40 if os.name == "nt" else 1), 0.05


def when_free(change: Callable[[], object]) -> None:
    """Windows refuses to move or delete a file while anyone, a virus scanner too, has it open."""
    for _ in range(_TRIES - 1):
        with suppress(PermissionError):
            change()
            return
        time.sleep(_TRY_EVERY_S)
    change()


def remove(file: Path) -> None:
    """If it is there."""
    when_free(lambda: file.unlink(missing_ok=True))


def write_atomically(file: Path, content: bytes) -> None:
    """Makes the folder too, if need be."""
    with file_in_progress(file) as draft, draft.open("xb") as stream:
        stream.write(content)


@contextmanager
def file_in_progress(file: Path) -> Iterator[Path]:
    """A path to write to, which takes the place of `file` if the block ends well."""
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = _hidden_beside(file)
    try:
        yield draft
        _sync(draft)
        when_free(lambda: draft.replace(file))
    finally:
        remove(draft)


@contextmanager
def folder_in_progress(folder: Path) -> Iterator[Path]:
    """An empty folder to fill, which takes the place of `folder` if the block ends well."""
    folder = folder.resolve()
    draft = _hidden_beside(folder)
    old = draft.with_suffix(".old")  # Never cleared: after a kill it may be the only copy.
    draft.mkdir(parents=True)
    try:
        yield draft
        for file in filter(Path.is_file, draft.rglob("*")):
            _sync(file)
        if folder.exists():
            when_free(lambda: folder.rename(old))
        try:
            when_free(lambda: draft.rename(folder))
        except OSError:
            if old.exists():
                when_free(lambda: old.rename(folder))
            raise
        shutil.rmtree(old, ignore_errors=True)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def clear_abandoned(folder: Path) -> None:
    """Removes the drafts that killed writers left in a folder. It never raises."""
    with suppress(OSError):
        for draft in [folder / name for name in os.listdir(folder) if _DRAFT.fullmatch(name)]:  # noqa: PTH208 - far quicker in a large folder.
            with suppress(OSError):
                if time.time() - _last_change(draft) < _ABANDONED_AFTER:
                    continue
                if draft.is_dir():
                    shutil.rmtree(draft)
                else:
                    draft.unlink()


def _sync(file: Path) -> None:
    with file.open("r+b") as stream:
        os.fsync(stream.fileno())


def _last_change(draft: Path) -> float:
    return max(part.lstat().st_mtime for part in (draft, *draft.rglob("*")))


@lru_cache(maxsize=64)
def _clear_once(folder: Path, hour: int) -> None:
    """Listing a folder for each of the thousands of files written to it would be slow."""
    clear_abandoned(folder)


def _hidden_beside(path: Path) -> Path:
    _clear_once(path.parent, int(time.time() // _ABANDONED_AFTER))
    return path.with_name(f".{secrets.token_hex(6)}.part")
