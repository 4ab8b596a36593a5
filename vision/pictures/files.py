"""Finds the pictures in a folder, among whatever else systems leave there."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from vision.pictures.formats import RAW_SUFFIXES, SIGNATURE_LENGTH, SUFFIXES, identify

_SYSTEM_FOLDERS = frozenset({"__MACOSX", "@eaDir", "$RECYCLE.BIN", "System Volume Information"})
# Raw files and videos' thumbnails start like TIFF and JPEG, but are not photos to score.
_LOOKALIKES = RAW_SUFFIXES | {".thm"}


def natural_key(name: str) -> tuple[list[str | int], str]:
    """Sorts IMG_2 before IMG_10, in any letter case."""
    stem, dot, suffix = name.casefold().rpartition(".")
    parts = re.split("([0-9]+)", stem if dot else suffix)
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], name


def is_clutter(name: str) -> bool:
    """Hidden files and what operating systems keep for themselves."""
    return name.startswith(".") or name in _SYSTEM_FOLDERS


def is_picture(file: Path) -> bool:
    """Named like a picture, even if broken, or a picture under another name."""
    suffix = file.suffix.lower()
    if suffix in SUFFIXES:
        return True
    try:
        if suffix in _LOOKALIKES or not file.is_file():
            return False
        with file.open("rb") as stream:
            return identify(stream.read(SIGNATURE_LENGTH)) is not None
    except OSError:
        return False


def find_pictures(folder: Path) -> Iterator[Path]:
    """Every picture below `folder`, in natural order.

    A folder that cannot be listed is yielded itself, so that opening it reports the cause.
    """
    return (file for file in find_files(folder) if is_picture(file) or os.path.isdir(file))  # noqa: PTH112


def find_files(folder: Path) -> Iterator[Path]:
    """Every file below `folder` but clutter, in natural order, and any folder that is locked."""
    return _walk(folder, set())


def _walk(folder: Path, seen: set[Path]) -> Iterator[Path]:
    if folder.resolve() in seen:  # Links may form a loop.
        return
    seen.add(folder.resolve())
    try:
        with os.scandir(folder) as listing:
            entries = [(entry.name, os.path.isdir(entry)) for entry in listing]  # noqa: PTH112
    except OSError:
        yield folder
        return
    for name, is_folder in sorted(entries, key=lambda entry: natural_key(entry[0])):
        if is_clutter(name):
            continue
        if is_folder:
            yield from _walk(folder / name, seen)
        else:
            yield folder / name
