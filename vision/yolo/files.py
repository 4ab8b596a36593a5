"""Where a stock model is: a bare ONNX file, or the folder in which `models add` keeps one."""

import hashlib
import json
import shlex
from dataclasses import dataclass
from pathlib import Path

from vision.common.atomic import write_atomically
from vision.common.errors import SwineherdError

FORMAT = 1
MAX_BYTES = 500_000_000
_NETWORK, _MANIFEST = "detector.onnx", "stock.json"
_CHECKPOINTS = (".pt", ".pth", ".ckpt")
_ZIP = b"PK\x03\x04"  # What torch.save writes, whatever the file is called.


class StockModelError(SwineherdError):
    """A file that is not an ultralytics model of the six poses."""


def is_stock(model: Path | None) -> bool:
    """Whether it is meant as a stock model, rather than as one of Swineherd's own folders."""
    return model is not None and (model.is_file() or (model / _MANIFEST).is_file())


@dataclass(frozen=True)
class StockFile:
    path: Path
    content: bytes
    about: str

    @classmethod
    def load(cls, model: Path) -> "StockFile":
        """Never unpickles. Raises StockModelError."""
        if model.is_dir():
            return cls._from_folder(model)
        if model.suffix.lower() in _CHECKPOINTS or (content := _read(model)).startswith(_ZIP):
            raise StockModelError(
                f"{model} looks like a PyTorch checkpoint, which Swineherd never opens, since that "
                "can run code. If you trust it, export it and use the .onnx file:\n"
                f"  yolo export model={shlex.quote(str(model))} format=onnx"
            )
        return cls(model, content, f"An ultralytics model, from {model.name}.")

    @classmethod
    def _from_folder(cls, folder: Path) -> "StockFile":
        damaged = f"the model in {folder} is damaged"
        try:
            fields = json.loads(_read(folder / _MANIFEST))
            if fields["format"] > FORMAT:
                raise StockModelError(f"the model in {folder} needs a newer release of Swineherd")
            checksum, about = fields["sha256"], str(fields["about"])
        except (ValueError, KeyError, TypeError, RecursionError) as error:
            raise StockModelError(f"{damaged}: {_MANIFEST} is not a model's manifest") from error
        content = _read(folder / _NETWORK)
        if hashlib.sha256(content).hexdigest() != checksum:
            raise StockModelError(f"{damaged}: {_NETWORK} does not match its checksum")
        return cls(folder / _NETWORK, content, about)

    def write(self, folder: Path) -> None:
        checksum = hashlib.sha256(self.content).hexdigest()
        fields = {"format": FORMAT, "about": self.about, "sha256": checksum}
        write_atomically(folder / _NETWORK, self.content)
        write_atomically(folder / _MANIFEST, f"{json.dumps(fields, indent=2)}\n".encode())


def _read(file: Path) -> bytes:
    try:
        if file.stat().st_size > MAX_BYTES:
            raise StockModelError(f"{file} is over the limit of {MAX_BYTES // 10**6} MB")
        return file.read_bytes()
    except OSError as error:
        raise StockModelError(f"{file} cannot be read: {error.strerror}") from error
