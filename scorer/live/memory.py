"""What the page remembers from run to run: settings, its game, and the throws still waiting."""

import json
import threading
from pathlib import Path

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, ValidationError

from scorer.live.referee import Held
from vision.atomic import write_atomically
from vision.errors import SwineherdError
from vision.watching.settings import Settings

VERSION = 1


class MemoryFileError(SwineherdError):
    """The page's settings cannot be read or written."""


class Options(BaseModel):
    """The switches that hold for every device at the table."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    confirm_contact: bool = True
    coach: bool = False
    keep_examples: bool = True


class Memory(BaseModel):
    model_config = ConfigDict(frozen=True)

    version: int = VERSION
    options: Options = Options()
    camera: str = "0"
    marks: dict[str, Settings] = Field(default_factory=dict)
    """The throwing area, pen and mirroring of each camera."""
    game: int | None = None
    game_started: AwareDatetime | None = None
    """Tells that game from a later one with the same number."""
    held_at: int = 0
    """The version of the game that `held` follows."""
    held: tuple[Held, ...] = ()

    @classmethod
    def load(cls, file: Path) -> "Memory":
        """Raises `MemoryFileError`, leaving the file as it is."""
        try:
            content = file.read_text("utf-8-sig")
            if json.loads(content)["version"] > VERSION:
                raise MemoryFileError(f"{file} was written by a newer Swineherd; upgrade to use it")
            return cls.model_validate_json(content)
        except FileNotFoundError:
            return cls()
        except OSError as error:
            raise MemoryFileError(f"cannot read {file}: {error.strerror}") from error
        except (ValidationError, ValueError, LookupError, TypeError) as error:
            raise MemoryFileError(
                f"{file} is damaged; delete it to reset the page's settings (no game is lost)"
            ) from error

    def save(self, file: Path) -> None:
        """Raises `MemoryFileError`."""
        try:
            write_atomically(file, self.model_dump_json().encode())
        except OSError as error:
            raise MemoryFileError(f"cannot write {file}: {error.strerror}") from error


class Notebook:
    """A `Memory` that is saved whenever it changes. Without a file it leaves no trace."""

    def __init__(self, file: Path | None = None) -> None:
        self.memory = Memory.load(file) if file else Memory()
        self._file = file
        self._lock = threading.Lock()

    def note(self, **changes: object) -> None:
        """Raises `MemoryFileError` if it cannot be saved; the change then holds until exit."""
        with self._lock:
            changed = self.memory.model_copy(update=changes)
            if changed != self.memory:
                self.memory = changed
                if self._file:
                    changed.save(self._file)
