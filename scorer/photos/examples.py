"""The user's labelled pictures, each kept as a JPEG and a small JSON file in the home folder."""

import hashlib
import json
import re
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path
from typing import TypedDict, Unpack

from pydantic import AwareDatetime, BaseModel, ConfigDict, PositiveInt, ValidationError

from scorer.storage.home import home
from vision.common.arrays import Pixels
from vision.common.atomic import remove, write_atomically
from vision.common.errors import SwineherdError
from vision.common.invocation import PROGRAM
from vision.datasets import Example, LabelledPig
from vision.pictures import Picture
from vision.pictures.annotate import to_jpeg
from vision.reading import Box, Contact, Pose

VERSION = 1
"""It may gain fields that have defaults."""
LONGEST_SIDE = 2560
BIN_DAYS = 7
_ID = re.compile("[0-9a-f]{12}")


class ExampleError(SwineherdError):
    """An example that is missing, damaged or cannot be saved."""


class ExampleOrigin(StrEnum):
    CORRECTION = "correction"
    CONFIRMATION = "confirmation"
    CAPTURE = "capture"
    REVIEW = "review"
    IMPORT = "import"


class Labels(BaseModel):
    """What a picture shows. Boxes are in pixels of the original."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    pigs: tuple[LabelledPig, ...]
    contact: Contact | None = None
    """None unless there are two pigs."""
    marked_contact: Contact | None = None
    """What the user last chose, which outlasts the redrawing of a box."""
    unnamed: tuple[int, ...] = ()
    """Pigs that have a box and still wait for their pose. Nothing uses such a draft."""
    pair: tuple[Pose, Pose] | None = None
    """The two poses of the throw, while it is not known which pig has which."""
    warning: str = ""
    """Why the labels may be wrong, until the user has looked."""
    checked: bool = False
    """Whether the user has looked again and stands by them, whatever the model says."""
    no_throw: bool = False
    """Of a video's frame that was taken for a throw. It says nothing of the pigs in it."""

    @property
    def doubt(self) -> str:
        """Why they wait for a person, if they do."""
        if self.unnamed:
            return "A pig still has no pose."
        return self.warning or ("It is not known which pig is which." if self.pair else "")

    @property
    def is_lesson(self) -> bool:
        """Whether they may be trained on, or exported."""
        return not (self.doubt or self.no_throw)


class VideoFrame(BaseModel, frozen=True):
    """Where in a video a picture was taken."""

    video: str
    """The hash of the file's content."""
    time_s: float


class Filing(TypedDict, total=False):
    """Where a picture came from. Saving again under the same `key` replaces the example."""

    key: str
    group: str
    note: str
    file_size: int | None
    frame: VideoFrame | None


class KeptExample(Labels):
    """One kept picture, whose original was of size `size`."""

    version: int = VERSION
    id: str
    origin: ExampleOrigin
    saved: AwareDatetime
    size: tuple[PositiveInt, PositiveInt]
    group: str = ""
    note: str = ""
    file_size: int | None = None
    """Of a photo from `swineherd label`, in bytes. Earlier releases did not keep it."""
    frame: VideoFrame | None = None
    mirrored: bool = False
    """Whether the original was. The kept JPEG never is, since the pig is not symmetric."""

    @property
    def kept_pigs(self) -> tuple[LabelledPig, ...]:
        """With boxes in pixels of the kept JPEG."""
        width, scale = self.size[0], min(1.0, LONGEST_SIDE / max(self.size))

        def placed(box: Box) -> Box:
            return (box.mirrored(width) if self.mirrored else box).scaled(scale)

        return tuple(LabelledPig(pig.pose, pig.box and placed(pig.box)) for pig in self.pigs)


class ExampleStore:
    """Safe to share between threads and processes, as every write is one atomic rename."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or home() / "examples"

    @property
    def bin(self) -> "ExampleStore":
        """Holds discarded examples for at least BIN_DAYS."""
        return ExampleStore(self.folder.with_name(f"{self.folder.name}-bin"))

    def save(
        self,
        picture: Picture | Pixels,
        labels: Labels,
        origin: ExampleOrigin,
        *,
        mirrored: bool = False,
        **filing: Unpack[Filing],
    ) -> KeptExample:
        """As it is given; `Intake` checks it first. Raises ExampleError."""
        if not isinstance(picture, Picture):
            picture = Picture.from_pixels(picture)
        kept = KeptExample(
            id=self.id_for(filing["key"]) if "key" in filing else secrets.token_hex(6),
            origin=origin,
            saved=datetime.now(UTC),
            size=picture.size,
            pigs=(),
            group=_storable(filing.get("group", "")),
            note=_storable(filing.get("note", "")),
            file_size=filing.get("file_size"),
            frame=filing.get("frame"),
            mirrored=mirrored,
        )
        pixels = picture.fitted(LONGEST_SIDE)
        return self._write(kept, labels, to_jpeg(pixels[:, ::-1] if mirrored else pixels, 94))

    def relabel(self, kept: KeptExample, labels: Labels) -> KeptExample:
        """Keeps its picture. Raises ExampleError."""
        return self._write(kept, labels, None)

    def vouch(self, kept: KeptExample, pigs: tuple[LabelledPig, ...]) -> KeptExample:
        """The user has looked again, and these are its pigs. Raises ExampleError."""
        unnamed = tuple(number for number in kept.unnamed if not pigs[number].pose)
        settled = {"pigs": pigs, "unnamed": unnamed, "pair": None, "warning": "", "checked": True}
        return self._write(kept, kept.model_copy(update=settled), None)

    def _write(self, kept: KeptExample, labels: Labels, jpeg: bytes | None) -> KeptExample:
        frame = Box(0, 0, *kept.size)
        pigs = [LabelledPig(pig.pose, pig.box and _within(pig.box, frame)) for pig in labels.pigs]
        contact = labels.contact if len(pigs) == 2 else None
        fields = dict(kept) | dict(labels) | {"pigs": pigs, "contact": contact}
        kept = KeptExample.model_validate(fields)
        with self._writing():
            if jpeg:
                write_atomically(self.picture(kept.id), jpeg)
            # The labels go last: an example exists once they do.
            write_atomically(self._labels(kept.id), kept.model_dump_json().encode())
        return kept

    @staticmethod
    def id_for(key: str) -> str:
        return hashlib.sha256(key.encode(errors="replace")).hexdigest()[:12]

    def ids(self) -> list[str]:
        """Of all examples, damaged ones too."""
        return sorted(file.stem for file in self.folder.glob("*.json") if _ID.fullmatch(file.stem))

    def get(self, example_id: str) -> KeptExample:
        """Raises ExampleError."""
        try:
            content = self._labels(example_id).read_bytes()
            if json.loads(content)["version"] > VERSION:
                raise ExampleError(f"example {example_id} was saved by a newer Swineherd")
            kept = KeptExample.model_validate_json(content)
        except FileNotFoundError:
            raise ExampleError(f"there is no example {example_id}") from None
        except (OSError, ValidationError, ValueError, LookupError, TypeError) as error:
            raise _damaged(example_id) from error
        if kept.id != example_id or not self.picture(example_id).is_file():
            raise _damaged(example_id)
        return kept

    def all(self, problems: list[str] | None = None) -> list[KeptExample]:
        """Oldest first. Those that cannot be read are left out, and named in `problems`."""
        found, unreadable = self.read_all()
        if problems is not None:
            problems.extend(error.with_advice for error in unreadable.values())
        return found

    def read_all(self) -> tuple[list[KeptExample], dict[str, ExampleError]]:
        """The examples, oldest first, and by id why each of the others cannot be read."""
        found, unreadable = [], {}
        for example_id in self.ids():
            try:
                found.append(self.get(example_id))
            except ExampleError as error:
                unreadable[example_id] = error
        return sorted(found, key=lambda kept: kept.saved), unreadable

    def delete(self, example_id: str) -> None:
        """For good, and from the bin too. Raises ExampleError."""
        with self._writing():
            self._erase(example_id)
            self.bin._erase(example_id)

    def discard(self, example_id: str) -> None:
        """Moves it to the bin, which it rids of old examples. Raises ExampleError."""
        binned = self.bin
        with self._writing():
            for old in binned.ids():
                if time.time() - binned._labels(old).stat().st_mtime > BIN_DAYS * 24 * 3600:
                    binned._erase(old)
            self._move(example_id, binned)

    def restore(self, example_id: str) -> None:
        """Takes it out of the bin, unless it has been saved afresh since. Raises ExampleError."""
        if self._labels(example_id).exists():
            return
        if example_id not in self.bin.ids():
            raise ExampleError(f"example {example_id} is not in the bin")
        with self._writing():
            self.bin._move(example_id, self)

    def picture(self, example_id: str) -> Path:
        """The JPEG, at most LONGEST_SIDE long. Raises ExampleError for what is not an id."""
        if not _ID.fullmatch(example_id):
            raise ExampleError(f"there is no example {example_id!r}")
        return self.folder / f"{example_id}.jpg"

    def example(self, kept: KeptExample) -> Example:
        """For training, with boxes in pixels of the kept JPEG."""
        picture = self.picture(kept.id)
        return Example(
            picture, kept.kept_pigs, kept.contact, kept.group, true_boxes=False, mirrored=False
        )

    def _move(self, example_id: str, target: "ExampleStore") -> None:
        """Cut short at any point, it leaves the example whole in one of the two."""
        for file in (self.picture(example_id), self._labels(example_id)):
            with suppress(FileNotFoundError):  # It is damaged, or another device was quicker.
                write_atomically(target.folder / file.name, file.read_bytes())
        self._erase(example_id)

    def _erase(self, example_id: str) -> None:
        remove(self._labels(example_id))
        remove(self.picture(example_id))

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise ExampleError(f"cannot save to {self.folder}: {error.strerror}") from error

    def _labels(self, example_id: str) -> Path:
        return self.picture(example_id).with_suffix(".json")


def _within(box: Box, frame: Box) -> Box:
    inside = Box(*map(float, box.intersection(frame)))
    if not inside.area > 0:
        raise ExampleError("a pig's box is empty or lies outside the picture")
    return inside


def _storable(text: str) -> str:
    """A file's name may hold bytes that are not text."""
    return text.encode(errors="replace").decode()


def _damaged(example_id: str) -> ExampleError:
    damaged = ExampleError(f"example {example_id} is damaged")
    return damaged.advising(f"`{PROGRAM} examples delete {example_id}` removes it")
