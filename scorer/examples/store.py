"""Keeps each example as a JPEG and a small JSON file, in the home folder."""

import hashlib
import json
import re
import secrets
from collections.abc import Sequence
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path

from pydantic import AwareDatetime, BaseModel, ConfigDict, PositiveInt, ValidationError

from scorer.home import home
from vision.annotate import to_jpeg
from vision.arrays import Pixels
from vision.atomic import write_atomically
from vision.datasets import Example, LabelledPig
from vision.errors import SwineherdError
from vision.pictures import Picture
from vision.reading import Box, Contact

VERSION = 1
LONGEST_SIDE = 2560
_ID = re.compile("[0-9a-f]{12}")


class ExampleError(SwineherdError):
    """An example that is missing, damaged or cannot be saved."""


class ExampleOrigin(StrEnum):
    CORRECTION = "correction"
    CONFIRMATION = "confirmation"
    CAPTURE = "capture"
    REVIEW = "review"
    IMPORT = "import"


class KeptExample(BaseModel):
    """The labels of one kept picture. Boxes are in pixels of the original, of size `size`."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    version: int = VERSION
    id: str
    origin: ExampleOrigin
    saved: AwareDatetime
    size: tuple[PositiveInt, PositiveInt]
    pigs: tuple[LabelledPig, ...]
    contact: Contact | None = None
    group: str = ""
    note: str = ""


class ExampleStore:
    """Safe to share between threads and processes, as every write is one atomic rename."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or home() / "examples"

    def save(
        self,
        picture: Picture | Pixels,
        pigs: Sequence[LabelledPig],
        contact: Contact | None,
        origin: ExampleOrigin,
        *,
        key: str | None = None,
        group: str = "",
        note: str = "",
    ) -> KeptExample:
        """Saving again under the same `key` replaces the example. Raises ExampleError."""
        if not isinstance(picture, Picture):
            picture = Picture.from_pixels(picture)
        kept = KeptExample(
            id=self.id_for(key) if key else secrets.token_hex(6),
            origin=origin,
            saved=datetime.now(UTC),
            size=picture.size,
            pigs=(),
            group=_storable(group),
            note=_storable(note),
        )
        return self._write(kept, pigs, contact, to_jpeg(picture.fitted(LONGEST_SIDE), 94))

    def relabel(
        self, kept: KeptExample, pigs: Sequence[LabelledPig], contact: Contact | None
    ) -> KeptExample:
        """Keeps its picture. Raises ExampleError."""
        return self._write(kept, pigs, contact, None)

    def _write(
        self,
        kept: KeptExample,
        pigs: Sequence[LabelledPig],
        contact: Contact | None,
        jpeg: bytes | None,
    ) -> KeptExample:
        frame = Box(0, 0, *kept.size)
        labels = {
            "pigs": [LabelledPig(pig.pose, pig.box and _within(pig.box, frame)) for pig in pigs],
            "contact": contact if len(pigs) == 2 else None,
        }
        kept = KeptExample.model_validate(dict(kept) | labels)
        try:
            if jpeg:
                write_atomically(self.picture(kept.id), jpeg)
            # The labels go last: an example exists once they do.
            write_atomically(self._labels(kept.id), kept.model_dump_json().encode())
        except OSError as error:
            raise ExampleError(f"cannot save to {self.folder}: {error.strerror}") from error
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
            raise ExampleError(_damaged(example_id)) from error
        if kept.id != example_id or not self.picture(example_id).is_file():
            raise ExampleError(_damaged(example_id))
        return kept

    def all(self, problems: list[str] | None = None) -> list[KeptExample]:
        """Oldest first. Those that cannot be read are left out, and named in `problems`."""
        found = []
        for example_id in self.ids():
            try:
                found.append(self.get(example_id))
            except ExampleError as error:
                if problems is not None:
                    problems.append(str(error))
        return sorted(found, key=lambda kept: kept.saved)

    def delete(self, example_id: str) -> bool:
        """Whether there was such an example."""
        existed = self._labels(example_id).exists()
        self._labels(example_id).unlink(missing_ok=True)
        self.picture(example_id).unlink(missing_ok=True)
        return existed

    def picture(self, example_id: str) -> Path:
        """The JPEG, at most LONGEST_SIDE long. Raises ExampleError for what is not an id."""
        if not _ID.fullmatch(example_id):
            raise ExampleError(f"there is no example {example_id!r}")
        return self.folder / f"{example_id}.jpg"

    def example(self, kept: KeptExample) -> Example:
        """For training, with boxes in pixels of the kept JPEG."""
        scale = min(1.0, LONGEST_SIDE / max(kept.size))
        pigs = tuple(LabelledPig(pig.pose, pig.box and pig.box.scaled(scale)) for pig in kept.pigs)
        return Example(self.picture(kept.id), pigs, kept.contact, kept.group)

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


def _damaged(example_id: str) -> str:
    return f"example {example_id} is damaged; `swineherd examples delete {example_id}` removes it"
