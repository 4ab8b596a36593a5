"""A folder of photos as a recorded game: which photos, in what order, in which turns."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import groupby
from pathlib import Path
from typing import NamedTuple, Self

from scorer.photos.listing import list_photos
from scorer.text.terminal import warn
from vision.common.errors import SwineherdError
from vision.pictures import Picture, PictureError


class AlbumPhoto(NamedTuple):
    file: Path
    turn: str | None
    """Its subfolder; None in a flat folder."""


@dataclass(frozen=True)
class Album:
    folder: Path
    shots: tuple[AlbumPhoto, ...]

    @property
    def flat(self) -> bool:
        return self.shots[0].turn is None

    @classmethod
    def open(cls, folder: Path) -> Self:
        """Raises `SwineherdError` unless it holds either photos or subfolders of photos."""
        if not folder.is_dir():
            raise SwineherdError(f"{folder} is not a folder")
        listing = list_photos([folder])
        for note in listing.notes:
            warn(note)
        files = [Path(photo.file) for photo in listing.photos]
        if not files:
            raise SwineherdError(f"there are no pictures in {folder}")

        def turn_of(file: Path) -> str | None:
            return None if file.parent == folder else str(file.parent)

        loose = [file for file in files if turn_of(file) is None]
        if 0 < len(loose) < len(files):
            raise SwineherdError(
                f"{loose[0]} is in no turn's subfolder; put every photo in a subfolder, or none"
            )
        shots = (
            AlbumPhoto(file, turn)
            for turn, group in groupby(files, turn_of)
            for file in in_capture_order(list(group))
        )
        return cls(folder, tuple(shots))


def in_capture_order(files: Sequence[Path]) -> list[Path]:
    """By the camera's clock. A photo with no time stays after the one before it in `files`.

    IMG_1.HEIC and IMG_1.JPG, taken at the same time, are one photo.
    """
    photos: dict[tuple[str, str], tuple[Path, datetime | None]] = {}
    for file in files:
        time = _taken(file)
        photos.setdefault((file.stem, f"{time:%c}" if time else file.suffix), (file, time))
    taken = dict(photos.values())
    zoned = all(time.tzinfo for time in taken.values() if time)
    times, latest = {}, -math.inf
    for file, time in taken.items():
        if time:
            latest = (time if zoned else time.replace(tzinfo=UTC)).timestamp()
        times[file] = latest
    return sorted(taken, key=times.__getitem__)


def _taken(file: Path) -> datetime | None:
    try:
        return Picture.open(file).taken
    except PictureError:
        return None
