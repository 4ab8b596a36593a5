"""What the user has settled with `swineherd label`, found again by the photo's content.

So a correction follows a photo that is moved or renamed, and nothing is written beside it.
"""

import hashlib
from collections.abc import Sequence
from pathlib import Path

from scorer.examples.store import ExampleError, ExampleOrigin, ExampleStore, KeptExample
from vision.datasets import LabelledPig
from vision.pictures import Picture, PictureError
from vision.reading import Contact, Pig, Reading


class Corrections:
    def __init__(self, store: ExampleStore | None = None) -> None:
        self.store = store or ExampleStore()
        self._sizes = {
            kept.size for kept in self.store.all() if kept.origin is ExampleOrigin.REVIEW
        }

    def find(self, file: Path, picture: Picture) -> KeptExample | None:
        if picture.size not in self._sizes:  # Spares most batches from hashing every file.
            return None
        try:
            return self.store.get(self.store.id_for(content_key(file)))
        except ExampleError:
            return None

    def save(self, file: Path, pigs: Sequence[LabelledPig], contact: Contact | None) -> KeptExample:
        """Raises ExampleError and PictureError."""
        picture = Picture.open(file)
        if earlier := self.find(file, picture):
            return self.store.relabel(earlier, pigs, contact)
        kept = self.store.save(
            picture, pigs, contact, ExampleOrigin.REVIEW, key=content_key(file), note=file.name
        )
        self._sizes.add(kept.size)
        return kept

    def forget(self, file: Path) -> None:
        self.store.delete(self.store.id_for(content_key(file)))


def content_key(file: Path) -> str:
    """Raises PictureError."""
    try:
        with file.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError as error:
        raise PictureError(f"the file cannot be opened: {error.strerror}") from error


def as_reading(kept: KeptExample) -> Reading:
    """The user's word, held to be certain."""
    pigs = [Pig(pig.pose, 1.0, pig.box) for pig in kept.pigs if pig.box]
    contact = (kept.contact or Contact.APART) if len(pigs) == 2 else None
    return Reading(tuple(sorted(pigs, key=lambda pig: pig.box.centre)), contact)
