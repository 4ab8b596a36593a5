"""A model folder: two ONNX networks, the contact judge's weights, and their checksums."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from vision.common.atomic import write_atomically
from vision.common.errors import SwineherdError

FORMAT, _OLDEST = 4, 3
"""Format 3 has less calibration, and its classifier lacks `heads.MIRRORED`. Training keeps both as
they are, even in a folder of format 4, so what is in the files tells, and never the number."""
MANIFEST = "manifest.json"
FINDER, READER, JUDGE = "finder.onnx", "reader.onnx", "judge.json"
_NEEDED = FINDER, READER, JUDGE
POSE_DETECTOR = "poses.safetensors"
"""What `models export` makes a checkpoint of. Only the recipe trains it."""
MAX_FILE_BYTES = 200_000_000


class ModelError(SwineherdError):
    """A model folder that is missing, damaged, or of a format that this release cannot read."""


@dataclass(frozen=True)
class Manifest:
    folder: Path
    checksums: Mapping[str, str]
    about: str

    @classmethod
    def load(cls, folder: Path) -> "Manifest":
        """Checks the files that every model has. Raises ModelError."""
        if not folder.is_dir():
            raise ModelError(f"there is no model folder at {folder}")
        try:
            fields = json.loads(_read(folder, MANIFEST))
            if fields["format"] > FORMAT:
                raise ModelError(f"the model in {folder} needs a newer release of Swineherd")
            if fields["format"] < _OLDEST:
                raise ModelError(
                    f"the model in {folder} is older than any release of Swineherd: train it again"
                )
            names = (*_NEEDED, *fields["sha256"])
            checksums = {name: str(fields["sha256"][name]) for name in names}
        except (ValueError, KeyError, TypeError, RecursionError) as error:
            raise damaged(folder, f"{MANIFEST} is not a model's manifest") from error
        manifest = cls(folder, checksums, str(fields.get("about", "")))
        for name in _NEEDED:
            manifest.read(name)
        return manifest

    @classmethod
    def write(cls, folder: Path, files: Mapping[str, bytes], about: str) -> "Manifest":
        """The manifest goes last, so that a folder cut short is refused."""
        for name, content in files.items():
            write_atomically(folder / name, content)
        checksums = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
        fields = {"format": FORMAT, "about": about, "sha256": checksums}
        write_atomically(folder / MANIFEST, f"{json.dumps(fields, indent=2)}\n".encode())
        return cls(folder, checksums, about)

    def read(self, name: str) -> bytes:
        """Raises ModelError unless the file matches its checksum."""
        content = _read(self.folder, name)
        if hashlib.sha256(content).hexdigest() != self.checksums.get(name):
            raise damaged(self.folder, f"{name} does not match its checksum")
        return content


def damaged(folder: Path, cause: str) -> ModelError:
    return ModelError(f"the model in {folder} is damaged: {cause}")


def _read(folder: Path, name: str) -> bytes:
    file = folder / name
    try:
        if not file.is_file():
            raise ModelError(f"{folder} is not a whole model folder: {name} is missing")
        if file.stat().st_size > MAX_FILE_BYTES:
            raise damaged(folder, f"{name} is over {MAX_FILE_BYTES // 10**6} MB")
        return file.read_bytes()
    except OSError as error:
        raise ModelError(f"{file} cannot be read: {error.strerror}") from error
