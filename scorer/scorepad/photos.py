"""Makes throws from photos, asking about those that are in doubt."""

import os
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from scorer.photos.records import Record, Status
from scorer.rules import Evidence, Origin, Throw, Thrown
from scorer.scorepad.console import Console
from scorer.scorepad.settling import Doubts, Unsure
from scorer.storage.pictures import PictureStore
from scorer.text.terminal import warn

if TYPE_CHECKING:
    from scorer.photos import PhotoScorer

KEPT_SIDE = 960
"""Pixels along the picture that is stored with a throw."""


def place(file: str | Path) -> str:
    """How a photo is named in a game's log: in full, and as text that can be stored."""
    path = Path(file)
    full = os.path.join(os.path.realpath(path.parent), path.name)  # noqa: PTH118
    return full.encode(errors="backslashreplace").decode()


class PhotoThrows:
    """The model loads with the first photo, so that a typed game needs none."""

    def __init__(
        self,
        console: Console,
        pictures: PictureStore,
        model: str | None = None,
        unsure: Unsure | None = None,
    ) -> None:
        self._doubts = Doubts(console, unsure)
        self._pictures = pictures
        self._model = model

    @cached_property
    def _scorer(self) -> "PhotoScorer":
        from scorer.photos import PhotoScorer

        return PhotoScorer(self._model)

    def read(self, file: Path) -> Record:
        return self._scorer.score(file)

    def read_all(self, files: Sequence[Path]) -> Iterator[Record]:
        from scorer.photos.listing import Photo

        return self._scorer.score_listed([Photo(str(file)) for file in files])

    def throw(self, record: Record, game: int) -> Thrown | None:
        """None if the players leave the photo out. Raises `UnsettledError`."""
        throw = record.throw if record.status is Status.SCORED else self._settle(record)
        if throw is None:
            return None
        assert record.file is not None
        file = place(record.file)
        if record.reading is None:
            return Thrown(throw, Evidence(Origin.PHOTO, file=file))
        picture = self._keep_photo(record.file, game)
        return Thrown(throw, Evidence.of(record.reading, Origin.PHOTO, picture, file))

    def _settle(self, record: Record) -> Throw | None:
        file = Path(record.file or "")
        exhibit = (lambda: file) if record.reading else None
        return self._doubts.throw(f"{record.file}: {record.reason}", record.throw, exhibit)

    def _keep_photo(self, file: str, game: int) -> str | None:
        from vision.pictures import Picture, PictureError
        from vision.pictures.annotate import to_jpeg

        try:
            jpeg = to_jpeg(Picture.open(file).fitted(KEPT_SIDE))
        except PictureError:
            return None
        return self.keep(jpeg, game)

    def keep(self, jpeg: bytes, game: int) -> str | None:
        """Stores a throw's picture, and gives its key."""
        key = self._pictures.add(game, jpeg)
        if self._pictures.trouble:
            warn(f"the picture of this throw was not kept: {self._pictures.trouble}")
        return key
