"""Works out what kind of dataset a path holds, and reads it."""

import tempfile
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from vision.datasets.archive import unpack
from vision.datasets.class_names import ClassNames, split_named
from vision.datasets.example import Dataset, DatasetError
from vision.datasets.folders import read_folders
from vision.datasets.labels_csv import read_labels_csv
from vision.datasets.yolo_config import YoloConfig, find_config, read_yaml
from vision.datasets.yolo_layout import read_yolo
from vision.pictures.files import is_clutter

_DEEPEST = 3


@contextmanager
def open_dataset(path: Path, aliases: Mapping[str, str] | None = None) -> Iterator[Dataset]:
    """A folder, a zip file, a data.yaml or a labels.csv. Raises DatasetError.

    A zip file's pictures last as long as the block. `aliases` gives the poses of other names.
    """
    names = ClassNames(aliases)
    if not path.is_file() or not (path.suffix.lower() == ".zip" or zipfile.is_zipfile(path)):
        yield _read(path, names, None)
        return
    with tempfile.TemporaryDirectory(prefix="swineherd-") as temporary:
        folder = Path(temporary).resolve() / path.stem.strip(". ")
        unpack(path, folder)
        folder.mkdir(exist_ok=True)
        try:
            dataset = _read(folder, names, folder)
        except DatasetError as error:
            raise DatasetError(str(error).replace(str(folder), str(path))) from None
        warnings = (warning.replace(str(folder), str(path)) for warning in dataset.warnings)
        yield Dataset(dataset.examples, tuple(warnings))


def _read(path: Path, names: ClassNames, fence: Path | None) -> Dataset:
    try:
        if path.is_dir():
            return (
                _labelled(path, names, fence, _DEEPEST)
                or (None if fence else _part_of_export(path, names))
                or _nameless_export(path, names)
                or read_folders(path, names)
            )
        if path.suffix.lower() in (".csv", ".tsv"):
            return read_labels_csv(path, names)
        if path.suffix.lower() in (".yaml", ".yml") and (config := read_yaml(path)):
            return read_yolo(path.parent, config, names)
        path.stat()
    except OSError as error:
        raise DatasetError(f"{error.filename or path}: {error.strerror}") from error
    raise DatasetError(f"{path}: a dataset is a folder, a zip file, a data.yaml or a labels.csv")


def _labelled(folder: Path, names: ClassNames, fence: Path | None, depth: int) -> Dataset | None:
    """Looks into subfolders too: unzipping adds one, and some tools describe each split apart."""
    if config := find_config(folder):
        return read_yolo(folder, config, names, fence)
    if (folder / "labels.csv").is_file():
        return read_labels_csv(folder / "labels.csv", names, fence)
    children = [
        c for c in sorted(folder.iterdir()) if depth and c.is_dir() and not is_clutter(c.name)
    ]
    parts = [part for child in children if (part := _labelled(child, names, fence, depth - 1))]
    if not parts:
        return None
    return Dataset(
        tuple(example for part in parts for example in part.examples),
        tuple(warning for part in parts for warning in part.warnings),
    )


def _part_of_export(folder: Path, names: ClassNames) -> Dataset | None:
    """Such as export/images/val or export/valid."""
    inner = part = folder.resolve()
    while part.name == "images" or split_named(part.name):
        part = part.parent
        if config := find_config(part):
            config.splits = {}
            return read_yolo(inner, config, names)
    return None


def _nameless_export(folder: Path, names: ClassNames) -> Dataset | None:
    """Its classes can only be named with aliases, and the reader says so."""
    if any(folder.glob("labels")) or any(folder.glob("*/labels")):
        return read_yolo(folder, YoloConfig(folder, {}), names)
    return None
