"""The batches that were dropped on the page: copies of their files, in the data folder."""

import filecmp
import re
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from pydantic import AwareDatetime, BaseModel, ValidationError

from scorer.batches.reading import SHEETS
from scorer.stats.overlaps import Choice
from vision.common.atomic import remove, when_free, write_atomically
from vision.common.errors import SwineherdError

MOST_FILES, MOST_GB = 5000, 20
_DEEPEST, _LONGEST_NAME = 8, 100
_ID = re.compile("[0-9a-f]{16}")
_UNFIT = re.compile(
    r'(?i)[<>:"|?*\\\x00-\x1f\ud800-\udfff]|[. ]$|^(?=(con|prn|aux|nul|com\d|lpt\d) *(\.|$))'
)
"""In a file's name, on any system."""


class NoSuchBatchError(SwineherdError):
    def __init__(self) -> None:
        super().__init__("those files are no longer here")


class About(BaseModel):
    version: Literal[1] = 1
    name: str
    made: AwareDatetime
    choices: dict[str, Choice] = {}


class Upload:
    """One batch. Every method may raise `SwineherdError`."""

    def __init__(self, shelf: Path, batch_id: str) -> None:
        self.id, self._folder = batch_id, shelf / batch_id
        self.files = self._folder / "files"
        if not (_ID.fullmatch(batch_id) and self._folder.is_dir()):
            raise NoSuchBatchError

    @classmethod
    def create(cls, shelf: Path, name: str) -> "Upload":
        batch_id = secrets.token_hex(8)
        with _writing():
            (shelf / batch_id / "files").mkdir(parents=True)
        (upload := cls(shelf, batch_id)).save(About(name=name, made=datetime.now(UTC)))
        return upload

    @classmethod
    def all(cls, shelf: Path) -> list["Upload"]:
        return [cls(shelf, one.name) for one in shelf.glob("*/") if _ID.fullmatch(one.name)]

    @property
    def about(self) -> About:
        """One that cannot be read starts afresh: it holds only a name and some choices."""
        with suppress(OSError, ValidationError):
            return About.model_validate_json((self._folder / "batch.json").read_bytes())
        return About(name="Photos", made=datetime.fromtimestamp(self._folder.stat().st_mtime, UTC))

    def save(self, about: About) -> None:
        with _writing():
            write_atomically(self._folder / "batch.json", about.model_dump_json().encode())

    def sizes(self) -> list[int]:
        return [file.stat().st_size for file in self.files.rglob("*") if file.is_file()]

    @contextmanager
    def receiving(self, path: str) -> Iterator[Path]:
        """Yields the file to upload to, which takes its place if the block ends well.

        A sheet replaces one of its name. A photo does not, as cameras use their names again.
        """
        target, draft = self._place(path), self._folder / f".{secrets.token_hex(8)}"
        try:
            yield draft
            with _writing():
                target.parent.mkdir(parents=True, exist_ok=True)
                stem, number = target.stem, 1
                while target.suffix.lower() not in SHEETS and _differs(target, draft):
                    number += 1
                    target = target.with_stem(f"{stem} ({number})")
                when_free(lambda: draft.replace(target))
        finally:
            draft.unlink(missing_ok=True)

    def remove(self, path: str) -> None:
        with _writing():
            remove(self._place(path))

    def delete(self) -> None:
        with _writing():
            when_free(lambda: shutil.rmtree(self._folder))

    def _place(self, path: str) -> Path:
        parts = [_UNFIT.sub("_", part) for part in path.split("/") if part not in ("", ".")]
        if not 0 < len(parts) <= _DEEPEST or max(map(len, parts)) > _LONGEST_NAME:
            limits = f"{_DEEPEST - 1} folders deep, with names of {_LONGEST_NAME} letters"
            raise SwineherdError(f"{path[:200]} is too long: a file may lie {limits}")
        return self.files.joinpath(*parts)


def _differs(target: Path, draft: Path) -> bool:
    return target.exists() and not filecmp.cmp(target, draft, shallow=False)


@contextmanager
def _writing() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SwineherdError(f"the files cannot be saved: {error.strerror}") from error
