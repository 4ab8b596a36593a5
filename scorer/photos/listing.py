"""Turns the paths that a user gives into a list of photos and videos."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from scorer.text.terminal import counted, some
from vision.cameras.video_file import VIDEO_SUFFIXES
from vision.common.invocation import PROGRAM
from vision.pictures.files import find_files, is_picture
from vision.pictures.formats import SUFFIXES, UNREAD_SUFFIXES

ANNOTATED = ".scored.jpg"
_VIDEO_START = re.compile(rb"....(ftyp|moov|mdat)|\x1aE\xdf\xa3|RIFF....AVI ", re.DOTALL)
_PAPERWORK = frozenset({
    ".aae", ".csv", ".db", ".html", ".ini", ".json", ".jsonl", ".lrv", ".md", ".thm", ".txt",
    ".xml", ".xmp", ".yaml", ".yml",
})  # fmt: skip
"""Notes, results and cameras' side files, which nobody expects to be scored."""

AnyPath = str | os.PathLike[str]


@dataclass(frozen=True, slots=True)
class Photo:
    """A file to score: a photo, or a video."""

    file: str
    annotated: str | None = None
    """Where its annotated copy goes. Those of a video's throws get their time added."""

    @property
    def is_video(self) -> bool:
        return _is_video(Path(self.file))


@dataclass(slots=True)
class Listing:
    photos: list[Photo] = field(default_factory=list)
    """With those in formats that are not read, so that each is named in its place."""
    bare_folders: list[str] = field(default_factory=list)
    """Those that hold nothing to score."""
    videos: list[Path] = field(default_factory=list)
    """Those that were passed over."""
    twins: list[Path] = field(default_factory=list)
    """The raw file or the Live Photo clip of a photo that is listed."""
    others: list[Path] = field(default_factory=list)
    paperwork: list[Path] = field(default_factory=list)
    annotated: list[Path] = field(default_factory=list)
    """The copies that an earlier run made."""

    @property
    def notes(self) -> list[str]:
        """What was passed over, in words for the user."""
        kinds = (
            (self.videos, "video", f", which `{PROGRAM} score --videos` reads"),
            (self.twins, "file", " beside a photo of the same name"),
            (self.others, "file", " of another kind than photos and videos"),
        )
        return [
            f"passed over {counted(len(files), noun)}{why}: {some(files)}"
            for files, noun, why in kinds
            if files
        ]


def list_photos(
    paths: Iterable[AnyPath], annotate: Path | None = None, *, videos: bool = False
) -> Listing:
    """Files as given, and folders in natural order, without the copies of an earlier run.

    `videos` also lists those that are in folders.
    """
    listing = Listing()
    names: list[Path] = []
    for given in (os.fspath(path) for path in paths):
        path = Path(given)
        if not given or not os.path.isdir(path):  # noqa: PTH112 - this one never raises.
            listing.photos.append(Photo(given))
            names.append(Path(path.name))
        elif inside := list(_sift(path, listing, videos)):
            listing.photos += [Photo(str(file)) for file in inside]
            names += [file.relative_to(path) for file in inside] if annotate else []
        else:
            listing.bare_folders.append(given)
    if annotate is not None:
        taken = {_place(p.file) for p in listing.photos if p.file.casefold().endswith(ANNOTATED)}
        listing.photos = [
            replace(photo, annotated=_free_name(annotate, name, taken))
            for photo, name in zip(listing.photos, names, strict=True)
        ]
    return listing


def _sift(folder: Path, listing: Listing, videos: bool) -> Iterator[Path]:
    """Yields what is to be scored, and notes the rest in `listing`."""
    files = list(find_files(folder))
    stems = {_stem(file) for file in files if file.suffix.lower() in SUFFIXES}
    for file in files:
        suffix = file.suffix.lower()
        if file.name.endswith(ANNOTATED):
            listing.annotated.append(file)
        elif (suffix in UNREAD_SUFFIXES or suffix == ".mov") and _stem(file) in stems:
            listing.twins.append(file)
        elif suffix in UNREAD_SUFFIXES or is_picture(file):
            yield file
        elif suffix in _PAPERWORK:
            listing.paperwork.append(file)
        elif _is_video(file):
            if videos:
                yield file
            else:
                listing.videos.append(file)
        elif os.path.isdir(file):  # noqa: PTH112
            yield file  # It is locked, and opening it says so.
        else:
            listing.others.append(file)


def is_photo_or_video(file: Path) -> bool:
    """Even one that is broken, or of a kind that is not read."""
    return file.suffix.lower() in UNREAD_SUFFIXES or is_picture(file) or _is_video(file)


def _is_video(file: Path) -> bool:
    """Named like a video, even if broken, or a video under another name."""
    suffix = file.suffix.lower()
    try:
        if suffix in UNREAD_SUFFIXES or is_picture(file):
            return False
        if suffix in VIDEO_SUFFIXES or not file.is_file():
            return suffix in VIDEO_SUFFIXES
        with file.open("rb") as stream:
            return bool(_VIDEO_START.match(stream.read(12)))
    except (OSError, ValueError):
        return False


def _stem(file: Path) -> str:
    return str(file).removesuffix(file.suffix).casefold()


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
