"""A folder of photos as a recorded game: which photos, in what order, in which turns."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple, Self

from scorer.photos.listing import list_photos
from scorer.referee.sources.files import KnownFile
from vision.common.errors import SwineherdError
from vision.pictures import Picture, PictureError


class Shot(NamedTuple):
    file: KnownFile
    turn: Path | None
    """Its subfolder; None in a flat folder."""
    taken: float | None
    """By the camera's clock."""


@dataclass(frozen=True)
class Album:
    folder: Path
    shots: tuple[Shot, ...]
    notes: tuple[str, ...]
    """What was passed over or put in another order."""

    @classmethod
    def open(cls, folder: Path) -> Self:
        """Raises `SwineherdError` unless it holds either photos or subfolders of photos."""
        if not folder.is_dir():
            raise SwineherdError(f"{folder} is not a folder")
        listing = list_photos([folder])
        times = _capture_times([Path(photo.file) for photo in listing.photos])
        if not times:
            raise SwineherdError(f"there are no pictures in {folder}")
        turns: dict[Path | None, list[Shot]] = {}
        for path, taken in times.items():
            turn = None if path.parent == folder else path.parent
            turns.setdefault(turn, []).append(Shot(KnownFile.of(path), turn, taken))
        if None in turns and len(turns) > 1:
            raise SwineherdError(
                f"{turns[None][0].file.name} is in no turn's subfolder; "
                "put every photo in a subfolder, or none"
            )
        order, notes = _in_order_of_play(turns), listing.notes
        if order != list(turns):
            notes.append("the turns are played in the order in which they were photographed")
        shots = (shot for turn in order for shot in _in_capture_order(turns[turn]))
        return cls(folder, tuple(shots), tuple(notes))


def _in_order_of_play(turns: Mapping[Path | None, list[Shot]]) -> list[Path | None]:
    """By the camera's clock if every turn has a time, and otherwise by name."""
    times = {turn: [s.taken for s in shots if s.taken is not None] for turn, shots in turns.items()}
    if not all(times.values()):
        return list(turns)
    order = sorted(turns, key=lambda turn: min(times[turn]))
    overlap = any(max(times[one]) > min(times[other]) for one, other in pairwise(order))
    if overlap and order != list(turns):
        raise SwineherdError(
            "the subfolders' names and their photos' times give different orders, and some turns "
            "overlap in time; number the subfolders in the order of play, one to a turn"
        )
    return order


def _in_capture_order(shots: list[Shot]) -> list[Shot]:
    """A photo with no time stays after the one before it."""
    times, latest = {}, -math.inf
    for shot in shots:
        times[shot] = latest = latest if shot.taken is None else shot.taken
    return sorted(shots, key=times.__getitem__)


def _capture_times(paths: list[Path]) -> dict[Path, float | None]:
    """IMG_1.HEIC and IMG_1.JPG, taken at the same time, are one photo."""
    photos: dict[tuple[Path, str], tuple[Path, datetime | None]] = {}
    for path in paths:
        time = _taken(path)
        key = path.parent / path.stem, f"{time:%c}" if time else path.suffix
        photos.setdefault(key, (path, time))
    zoned = all(time.tzinfo for _, time in photos.values() if time)
    return {
        path: (time if zoned else time.replace(tzinfo=UTC)).timestamp() if time else None
        for path, time in photos.values()
    }


def _taken(path: Path) -> datetime | None:
    try:
        return Picture.open(path).taken
    except PictureError:
        return None
