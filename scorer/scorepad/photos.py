"""Makes throws from photos, asking about those that are in doubt."""

import os
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from scorer.records import Record, Status
from scorer.rules import Evidence, InvalidMoveError, Origin, Throw, Thrown
from scorer.scorepad.commands import is_blank
from scorer.scorepad.console import Console
from scorer.scorepad.words import read_throw, squashed
from scorer.storage.pictures import PictureStore
from scorer.terminal import warn
from vision.errors import SwineherdError

if TYPE_CHECKING:
    from scorer.photos import PhotoScorer

_KEPT_SIDE = 960


class DoubtfulPhotoError(SwineherdError):
    """A photo that is unsure or unreadable, and nobody has said what it shows."""


def place(file: str | Path) -> str:
    """How a photo is named in a game's log: in full, and as text that can be stored."""
    path = Path(file)
    full = os.path.join(os.path.realpath(path.parent), path.name)  # noqa: PTH118
    return full.encode(errors="backslashreplace").decode()


class PhotoThrows:
    """The model loads with the first photo, so that a typed game needs none."""

    def __init__(self, console: Console, pictures: PictureStore, model: str | None = None) -> None:
        self._console = console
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
        """None if the players leave the photo out. Raises `DoubtfulPhotoError`."""
        throw = record.throw if record.status is Status.SCORED else self._ask(record)
        if throw is None:
            return None
        assert record.file is not None
        file = place(record.file)
        if record.reading is None:
            return Thrown(throw, Evidence(Origin.PHOTO, file=file))
        picture = self._keep(record.file, game)
        return Thrown(throw, Evidence.of(record.reading, Origin.PHOTO, picture, file))

    def _ask(self, record: Record) -> Throw | None:
        guess = record.throw
        doubt = f"{record.file}: {record.reason}"
        if guess:
            doubt += f" (the best guess is {guess.label})"
        if not self._console.interactive:
            raise DoubtfulPhotoError(doubt)
        self._console.say(doubt, colour="yellow")
        choices = f"{'yes, ' if guess else ''}two poses, oinker, skip or quit"
        while (line := self._console.read(f"What was it ({choices})? ")) is not None:
            answer = squashed(line)
            if answer in ("q", "quit"):
                break
            if answer in ("skip", "void"):
                return None
            if guess and answer in ("", "y", "yes"):
                return guess
            if not is_blank(line):
                try:
                    return read_throw(line.lower().strip().removeprefix("throw"))
                except InvalidMoveError as error:
                    self._console.refuse(error)
        raise DoubtfulPhotoError(f"{record.file} was not settled")

    def _keep(self, file: str, game: int) -> str | None:
        from vision.annotate import to_jpeg
        from vision.pictures import Picture, PictureError

        try:
            jpeg = to_jpeg(Picture.open(file).fitted(_KEPT_SIDE))
        except PictureError:
            return None
        key = self._pictures.add(game, jpeg)
        if self._pictures.trouble:
            warn(f"the picture of this throw was not kept: {self._pictures.trouble}")
        return key
