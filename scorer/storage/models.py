"""The user's own models: one name for each set of pigs, and which one is active.

Each training adds a numbered revision, `models/NAME/N/`, so that the one before is still there.
"""

import json
import re
import shutil
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from scorer.storage.home import home
from vision.common.atomic import folder_in_progress, write_atomically
from vision.common.errors import SwineherdError
from vision.common.invocation import PROGRAM
from vision.yolo.files import StockFile, is_stock

VERSION = 1
BUNDLED = "bundled"
DEFAULT_NAME = "my-pigs"
_HISTORY_LENGTH = 100
_NAME = re.compile(r"\w([\w '-]{0,38}[\w'])?")
_WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d")


class ModelStoreError(SwineherdError):
    """A model that is not in the store, or a store that cannot be read."""


@dataclass(frozen=True, slots=True)
class KeptModel:
    name: str
    revision: int
    folder: Path

    def __str__(self) -> str:
        return f"{self.name}@{self.revision}"


class ModelStore:
    """Wherever a KeptModel may be None, None is the bundled model."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or home() / "models"
        self._choices = self.folder / "active.json"

    def all(self) -> list[KeptModel]:
        """By name, and then oldest first."""
        found = [
            KeptModel(unicodedata.normalize("NFC", path.parent.name), int(path.name), path)
            for path in self.folder.glob("*/*")
            if re.fullmatch("[0-9]+", path.name) and path.is_dir()
        ]
        return sorted(found, key=lambda model: (model.name, model.revision))

    def find(self, label: str) -> KeptModel | None:
        """By NAME (its newest revision), NAME@N or "bundled". Raises ModelStoreError."""
        label = _folded(label)
        if label == BUNDLED:
            return None
        models = self.all()
        if matches := [model for model in models if label in (model.name, str(model))]:
            return matches[-1]
        names = ", ".join([BUNDLED, *dict.fromkeys(model.name for model in models)])
        raise ModelStoreError(f"there is no model named {label!r}; the models are: {names}")

    def active(self) -> KeptModel | None:
        """Raises ModelStoreError."""
        label = self._history()[-1]
        try:
            return self.find(label)
        except ModelStoreError:
            missing = ModelStoreError(f"the active model {label} is missing from {self.folder}")
            cure = f"`{PROGRAM} models use {BUNDLED}` goes back to the bundled one"
            raise missing.advising(cure) from None

    def add(self, source: Path, name: str) -> KeptModel:
        """Copies a model folder or a stock detector in, as the newest revision of `name`."""
        name = checked_name(name)
        check_model(source)
        if is_stock(source):
            from vision.yolo.network import StockNetwork

            StockNetwork(source)  # Only running it shows that it knows the poses.
        revision = 1 + max((m.revision for m in self.all() if m.name == name), default=0)
        model = KeptModel(name, revision, self.folder / name / str(revision))
        with self._writing(), folder_in_progress(model.folder) as draft:
            if source.is_file():
                StockFile.load(source).write(draft)
            else:
                copy_model(source, draft)
        return model

    def use(self, model: KeptModel | None) -> None:
        """Makes it the active one, unless it is damaged."""
        if model:
            check_model(model.folder)
        label = str(model or BUNDLED)
        history = self._history(forgiving=True)
        self._write(history if history[-1] == label else [*history, label])

    def roll_back(self) -> KeptModel | None:
        """Goes back to the model that was active before this one, and returns it."""
        *history, current = self._history()
        present = {BUNDLED, *map(str, self.all())} - {current}
        while history and history[-1] not in present:
            history.pop()
        if not history:
            raise ModelStoreError("no other model was active before this one")
        model = self.find(history[-1])
        if model:
            check_model(model.folder)
        self._write(history)
        return model

    def delete(self, label: str) -> list[KeptModel]:
        """NAME deletes all its revisions. If one was active, the model before it takes over."""
        if self.find(label) is None:
            raise ModelStoreError("the bundled model cannot be deleted")
        doomed = [model for model in self.all() if _folded(label) in (model.name, str(model))]
        gone = set(map(str, doomed))
        self._write([entry for entry in self._history(forgiving=True) if entry not in gone])
        for model in doomed:
            with self._writing():
                shutil.rmtree(model.folder)
        return doomed

    def _history(self, *, forgiving: bool = False) -> list[str]:
        try:
            content = json.loads(self._choices.read_bytes())
            if content["version"] > VERSION:
                raise ModelStoreError(f"{self._choices} was written by a newer Swineherd")
            return [BUNDLED, *map(str, content["history"])]
        except (FileNotFoundError, NotADirectoryError):
            return [BUNDLED]
        except (OSError, ValueError, LookupError, TypeError) as error:
            if forgiving:
                return [BUNDLED]
            damaged = ModelStoreError(f"{self._choices} is damaged; choose a model again")
            raise damaged.advising(f"`{PROGRAM} models use` does that") from error

    def _write(self, history: list[str]) -> None:
        content = {"version": VERSION, "history": history[1:][-_HISTORY_LENGTH:]}
        with self._writing():
            write_atomically(self._choices, json.dumps(content).encode())

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise ModelStoreError(f"cannot write in {self.folder}: {error.strerror}") from error


def active_model() -> Path | None:
    """The folder of the model that the user has chosen; None for the bundled one."""
    return chosen_model(None)


def chosen_model(choice: str | Path | None) -> Path | None:
    """What `--model` means: a path, else a kept model's name; by default the active model."""
    store = ModelStore()
    if choice is None:
        model = store.active()
    elif Path(choice).exists():
        return Path(choice)
    else:
        try:
            model = store.find(str(choice))
        except ModelStoreError:
            raise ModelStoreError(
                f"{choice} is no file or folder, nor a name that `{PROGRAM} models` lists"
            ) from None
    return model.folder if model else None


def checked_name(name: str) -> str:
    """The name as it is kept, in lower case. Raises ModelStoreError."""
    name = _folded(name)
    if not _NAME.fullmatch(name):
        raise ModelStoreError(
            f"{name!r} cannot name a model: use up to 40 letters, digits, spaces, ', - and _"
        )
    if name == BUNDLED or _WINDOWS_DEVICES.fullmatch(name):
        raise ModelStoreError(f"the name {name!r} is reserved; choose another")
    return name


def check_model(model: Path) -> str:
    """What it says about itself, if its files are whole. Raises SwineherdError."""
    # Imported late: every command asks for the active model, and few need to check one.
    from vision.networks.manifest import Manifest

    return StockFile.load(model).about if is_stock(model) else Manifest.load(model).about


def copy_model(source: Path, target: Path) -> None:
    """Content only: a read-only source must not make a copy that cannot be deleted."""
    for file in filter(Path.is_file, source.iterdir()):
        shutil.copyfile(file, target / file.name)


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name.strip().lower().replace("’", "'"))
