"""What the user has settled with `swineherd label`, found again by the photo's content.

So a correction follows a photo that is moved or renamed, and nothing is written beside it.
"""

import hashlib
import math
import os
from collections.abc import Sequence
from pathlib import Path

from scorer.photos.examples import (
    ExampleError,
    ExampleOrigin,
    ExampleStore,
    KeptExample,
    VideoFrame,
)
from vision.datasets.pairing import paired
from vision.pictures import PictureError
from vision.reading import Contact, Pig, Reading

SAME_THROW_S = 0.75
"""Another model may see one throw settle this much sooner or later."""


class Corrections:
    def __init__(self, store: ExampleStore | None = None) -> None:
        self.store = store or ExampleStore()
        reviewed = [kept for kept in self.store.all() if kept.origin is ExampleOrigin.REVIEW]
        self._photo_sizes = {kept.file_size for kept in reviewed if not kept.frame}
        self._from_videos = [kept for kept in reviewed if kept.frame]
        self._from_videos.sort(key=lambda kept: kept.frame.time_s if kept.frame else 0)

    def find(self, file: Path) -> KeptExample | None:
        """The user's labels for that photo, if they are complete. Raises PictureError."""
        # Most files are told apart by their size, which spares hashing them.
        if not os.path.isfile(file) or not self._photo_sizes & {file.stat().st_size, None}:  # noqa: PTH113
            return None
        kept = self.by_key(content_key(file))
        return None if kept is None or kept.unnamed else kept

    def by_key(self, key: str) -> KeptExample | None:
        """Drafts too."""
        try:
            return self.store.get(self.store.id_for(key))
        except ExampleError:
            return None

    def of_video(self, file: Path) -> list[KeptExample]:
        """The throws that the user has settled in that video, in order. Raises PictureError."""
        if not self._from_videos or not os.path.isfile(file):  # noqa: PTH113
            return []
        return self.of_content(content_key(file))

    def of_content(self, video: str, *, drafts: bool = False) -> list[KeptExample]:
        return [
            kept
            for kept in self._from_videos
            if kept.frame and kept.frame.video == video and (drafts or not kept.unnamed)
        ]


def settled_at(throws: Sequence[KeptExample], time_s: float) -> KeptExample | None:
    """Of one video's settled throws, the one at that time."""

    def seconds_off(kept: KeptExample) -> float:
        return abs(kept.frame.time_s - time_s) if kept.frame else math.inf

    nearest = min(throws, key=seconds_off, default=None)
    return nearest if nearest and seconds_off(nearest) <= SAME_THROW_S else None


def frame_key(frame: VideoFrame) -> str:
    return f"{frame.video} at {frame.time_s:.2f}"


def content_key(file: Path) -> str:
    """Raises PictureError."""
    try:
        with file.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError as error:
        raise PictureError(f"the file cannot be opened: {error.strerror}") from error


def as_reading(kept: KeptExample, seen: Reading | None = None) -> Reading:
    """The user's word, held to be certain.

    Labels give only a pair's contact, so which pigs of a crowd touch stays as the model has `seen`.
    """
    crowd = seen.pigs if seen and len(kept.pigs) > 2 else ()
    pigs = [
        Pig(pig.pose, 1.0, pig.box, touching=bool(twin and twin.touching))
        for pig, twin in paired(kept.pigs, crowd)
        if pig.box
    ]
    contact = (kept.contact or Contact.APART) if len(pigs) == 2 else None
    pigs.sort(key=lambda pig: pig.box.centre)
    return Reading(tuple(pigs), contact, mirrored=kept.mirrored)
