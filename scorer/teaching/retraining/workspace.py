"""The folder in which one training lives until it is done, so that it can be resumed."""

import hashlib
import json
import math
import shutil
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from scorer.photos.corrections import content_key
from scorer.storage.home import home
from vision.common.atomic import write_atomically
from vision.common.errors import SwineherdError
from vision.datasets import Example
from vision.networks.manifest import Manifest

VERSION = 2
_KEPT_SECONDS = 14 * 24 * 3600


class TrainingError(SwineherdError):
    """A training that cannot start or be saved."""


class Workspace:
    """Its clock runs on from where an interrupted training left it."""

    def __init__(self, folder: Path, began: float) -> None:
        self.folder = folder
        self._clock_file = folder / "clock.json"
        self._began, self._saved = began, -math.inf
        self.earlier = 0.0
        """Seconds that were spent before the interruption."""
        with suppress(OSError, ValueError, LookupError, TypeError):
            self.earlier = float(json.loads(self._clock_file.read_bytes())["spent"])

    @property
    def spent(self) -> float:
        return self.earlier + time.monotonic() - self._began

    def save_clock(self) -> None:
        if self.spent < self._saved + 2:
            return
        self._saved = self.spent
        content = {"version": VERSION, "spent": self.spent}
        write_atomically(self._clock_file, json.dumps(content).encode())


@contextmanager
def workspace(examples: Sequence[Example], start: Manifest, began: float) -> Iterator[Workspace]:
    """The same pictures, labels and weights find the same one. Cleared if the block ends well.

    `began` is on the monotonic clock. Raises TrainingError if it is in use.
    """
    contents = [(content_key(example.path), example.pigs, example.contact) for example in examples]
    key = hashlib.sha256(repr((VERSION, contents, dict(start.checksums))).encode()).hexdigest()
    folder = home() / "training" / key[:16]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for other in folder.parent.iterdir():
            if other != folder and time.time() - other.stat().st_mtime > _KEPT_SECONDS:
                shutil.rmtree(other, ignore_errors=True)
        with FileLock(folder / "lock", timeout=0):
            yield Workspace(folder, began)
    except Timeout:
        raise TrainingError("these photos are already being trained on") from None
    except OSError as error:
        raise TrainingError(f"cannot write {error.filename or folder}: {error.strerror}") from error
    shutil.rmtree(folder, ignore_errors=True)
