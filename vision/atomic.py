"""Writes that either happen whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def write_atomically(file: Path, content: bytes) -> None:
    """Makes the folder too, if need be."""
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = _hidden_beside(file)
    try:
        with draft.open("xb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def folder_in_progress(folder: Path) -> Iterator[Path]:
    """An empty folder to fill, which takes the place of `folder` if the block ends well."""
    folder = folder.resolve()
    draft, old = _hidden_beside(folder), _hidden_beside(folder)
    draft.mkdir(parents=True)
    try:
        yield draft
        for file in filter(Path.is_file, draft.rglob("*")):
            with file.open("r+b") as stream:
                os.fsync(stream.fileno())
        if folder.exists():
            folder.rename(old)
        try:
            draft.rename(folder)
        except OSError:
            if old.exists():
                old.rename(folder)
            raise
        shutil.rmtree(old, ignore_errors=True)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _hidden_beside(path: Path) -> Path:
    return path.with_name(f".{secrets.token_hex(6)}.part")
