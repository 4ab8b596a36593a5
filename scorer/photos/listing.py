"""Turns the paths that a user gives into a list of photos."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from vision.pictures import find_pictures

ANNOTATED = ".scored.jpg"

AnyPath = str | os.PathLike[str]


@dataclass(frozen=True, slots=True)
class Photo:
    file: str
    annotated: str | None = None
    """Where its annotated copy goes."""


@dataclass(slots=True)
class Listing:
    photos: list[Photo] = field(default_factory=list)
    bare_folders: list[str] = field(default_factory=list)
    """Those that hold no pictures."""


def list_photos(paths: Iterable[AnyPath], annotate: Path | None = None) -> Listing:
    """Files as given, and folders in natural order, without the copies of an earlier run."""
    listing = Listing()
    found: list[tuple[str, Path]] = []
    for given in (os.fspath(path) for path in paths):
        path = Path(given)
        if not given or not os.path.isdir(path):  # noqa: PTH112 - this one never raises.
            found.append((given, Path(path.name)))
            continue
        inside = [f for f in find_pictures(path) if not f.name.endswith(ANNOTATED)]
        found += [(str(file), file.relative_to(path)) for file in inside]
        if not inside:
            listing.bare_folders.append(given)
    if annotate is None:
        listing.photos = [Photo(file) for file, _ in found]
    else:
        taken = {_place(file) for file, _ in found if file.casefold().endswith(ANNOTATED)}
        listing.photos = [Photo(file, _free_name(annotate, name, taken)) for file, name in found]
    return listing


def _free_name(folder: Path, name: Path, taken: set[str]) -> str:
    """IMG_1.HEIC and IMG_1.JPG each get a copy, and no copy lands on a picture being scored."""
    stem, number = name.stem.encode(errors="replace")[:200].decode(errors="ignore"), 1
    target = folder / name.parent / f"{stem}{ANNOTATED}"
    while _place(target) in taken:
        number += 1
        target = target.with_name(f"{stem}-{number}{ANNOTATED}")
    taken.add(_place(target))
    return str(target)


def _place(path: AnyPath) -> str:
    return os.path.realpath(path).casefold()
