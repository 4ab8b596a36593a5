"""What the user has settled with `swineherd label`, found again by the photo's content.

So a correction follows a photo that is moved or renamed, and nothing is written beside it.
"""

import hashlib
import math
from collections.abc import Sequence
from pathlib import Path

from scorer.teaching.examples.store import (
    ExampleError,
    ExampleOrigin,
    ExampleStore,
    KeptExample,
    Labels,
    VideoFrame,
)
from vision.datasets import LabelledPig
from vision.datasets.pairing import paired
from vision.pictures import Picture, PictureError
from vision.reading import Contact, Pig, Reading

_SAME_THROW_S = 0.75
"""Another model may see one throw settle this much sooner or later."""


class Corrections:
    def __init__(self, store: ExampleStore | None = None) -> None:
        self.store = store or ExampleStore()
        reviewed = [kept for kept in self.store.all() if kept.origin is ExampleOrigin.REVIEW]
        self._sizes = {kept.size for kept in reviewed}
        self._from_videos = [kept for kept in reviewed if kept.frame]

    def find(self, file: Path, picture: Picture) -> KeptExample | None:
        """The user's labels for that photo, if they are complete. Raises PictureError."""
        return self.find_sized(file, picture.size)

    def find_sized(self, file: Path, size: tuple[int, int]) -> KeptExample | None:
        if size not in self._sizes:  # Spares most batches from hashing every file.
            return None
        kept = self.by_key(content_key(file))
        return None if kept is None or kept.unnamed else kept

    def by_key(self, key: str) -> KeptExample | None:
        """Drafts too."""
        try:
            return self.store.get(self.store.id_for(key))
        except ExampleError:
            return None

    def of_video(self, file: Path, *, drafts: bool = False) -> list[KeptExample]:
        """The throws that the user has settled in that video. Raises PictureError."""
        if not self._from_videos:
            return []
        video = content_key(file)
        return [
            kept
            for kept in self._from_videos
            if kept.frame and kept.frame.video == video and (drafts or not kept.unnamed)
        ]

    def save(self, file: Path, pigs: Sequence[LabelledPig], contact: Contact | None) -> KeptExample:
        """Raises ExampleError and PictureError."""
        labels = Labels(pigs=tuple(pigs), contact=contact)
        return self.keep(content_key(file), Picture.open(file), labels, file.name)

    def keep(
        self,
        key: str,
        picture: Picture,
        labels: Labels,
        note: str,
        frame: VideoFrame | None = None,
        mirrored: bool = False,
    ) -> KeptExample:
        """`key` is a photo's content key, or the `frame_key`. Raises ExampleError, PictureError."""
        if (earlier := self.by_key(key)) and earlier.mirrored == mirrored:
            return self.store.relabel(earlier, labels)
        kept = self.store.save(
            picture,
            labels,
            ExampleOrigin.REVIEW,
            key=key,
            note=note,
            frame=frame,
            mirrored=mirrored,
        )
        self._sizes.add(kept.size)
        return kept


def settled_at(throws: Sequence[KeptExample], time_s: float) -> KeptExample | None:
    """Of one video's settled throws, the one at that time."""

    def seconds_off(kept: KeptExample) -> float:
        return abs(kept.frame.time_s - time_s) if kept.frame else math.inf

    nearest = min(throws, key=seconds_off, default=None)
    return nearest if nearest and seconds_off(nearest) <= _SAME_THROW_S else None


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
