"""Pairs the pictures of a YOLO export with their labels."""

import os
import unicodedata
from collections.abc import Iterator
from functools import cache
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import NamedTuple
from urllib.parse import unquote

from vision.datasets.class_names import ClassNames, split_named, split_of
from vision.datasets.distortions import distortion_warnings
from vision.datasets.example import Dataset, DatasetError, Example
from vision.datasets.problems import read_text, refuse, some
from vision.datasets.yolo_config import YoloConfig
from vision.datasets.yolo_labels import LabelReader
from vision.pictures import Picture, PictureError, find_pictures
from vision.pictures.files import is_clutter


class _Place(NamedTuple):
    split: str
    listed: bool = False
    """By name, in a list such as train.txt."""


def read_yolo(
    root: Path, config: YoloConfig, names: ClassNames, fence: Path | None = None
) -> Dataset:
    """No path in the config may lead out of `fence`. Raises DatasetError."""
    warnings: list[str] = []
    problems: list[str] = []
    pictures = _pictures(_Paths(root, config.base, fence), config, warnings)
    if not pictures:
        raise DatasetError(f"{root}: has labels but no pictures; export it again with the images")
    labels, finder = LabelReader(config, names, problems), _LabelFinder()
    files = {picture: finder.label_of(picture) for picture in pictures}
    labelled_splits = {pictures[picture].split for picture, file in files.items() if file}
    examples, unlabelled, bare = [], [], []
    for picture, (split, listed) in pictures.items():
        # CVAT lists every frame, but writes no label file for one with nothing in it.
        if (file := files[picture]) is None and not (listed and split in labelled_splits):
            unlabelled.append(picture)
            continue
        if file is None:
            bare.append(picture)
        try:
            size = Picture.open(picture).size
            pigs, contact = labels.read(file, size) if file else ((), None)
        except PictureError as error:
            problems.append(f"{picture}: {error}")
        else:
            examples.append(Example(picture, pigs, contact, split=split))
    refuse(problems)
    if not examples:
        raise DatasetError(f"{root}: no picture has a label file of the same name")
    if bare:
        warnings.append(f"taken as bare tables, being listed but without labels: {some(bare)}")
    if unlabelled:
        warnings.append(f"left out, having no label file: {some(unlabelled)}")
    if orphans := finder.unused():
        warnings.append(f"left out, having no picture: {some(orphans)}")
    if unused := [name for name in config.names.values() if not names.meaning(name)]:
        warnings.append(f"{config.file}: unknown classes that no label uses: {unused}")
    return Dataset(tuple(examples), (*warnings, *distortion_warnings(root, examples)))


class _Paths:
    """Finds what a config means, though it was written on another machine or folder."""

    def __init__(self, root: Path, base: str, fence: Path | None) -> None:
        self.root, self._base, self._fence = root, base.replace("\\", "/"), fence

    def find(self, written: str) -> Path | None:
        written = written.strip().replace("\\", "/")
        path = PurePosixPath(written)
        parts = [part for part in path.parts if part not in ("..", "/") and part[1:] != ":"]
        # The export's own folder comes first: Roboflow's "../train" does not mean a neighbour.
        tails = [parts[start:] for start in range(max(1, len(parts) - (not path.suffix)))]
        if path.is_absolute() or PureWindowsPath(written).drive:
            tails.append(parts[-1:])
        options = [self.root.joinpath(*tail) for tail in tails]
        options += [self.root.joinpath(*map(_other_val, tail)) for tail in tails]
        if self._base or not self._has_splits():
            options.append(Path(os.path.normpath(self.root / self._base / written)))
        return next(filter(self._usable, options), None)

    def _has_splits(self) -> bool:
        return any(split_named(child.name) for child in self.root.iterdir())

    def _usable(self, path: Path) -> bool:
        if self._fence and not Path(os.path.abspath(path)).is_relative_to(self._fence):  # noqa: PTH100
            return False
        return os.path.exists(path)  # noqa: PTH110 - this one never raises.


def _other_val(name: str) -> str:
    return {"val": "valid", "valid": "val"}.get(name, name)


def _pictures(paths: _Paths, config: YoloConfig, warnings: list[str]) -> dict[Path, _Place]:
    pictures: dict[Path, _Place] = {}
    for split, entries in sorted(config.splits.items(), key=lambda item: item[0] != "train"):
        for entry in entries:
            place = paths.find(entry)
            listed = place is not None and not place.is_dir()
            found = list(_split_pictures(paths, place, warnings)) if place else []
            if not found:
                warnings.append(f"{paths.root}: the {split} split is named ({entry}) but missing")
            for picture in found:
                pictures.setdefault(picture, _Place(split, listed))
    if pictures:
        return pictures
    root = paths.root
    return {
        file: _Place(split_of(root.name / file.relative_to(root))) for file in find_pictures(root)
    }


def _split_pictures(paths: _Paths, place: Path, warnings: list[str]) -> Iterator[Path]:
    if place.is_dir():
        yield from find_pictures(place)
        return
    listed = {line: paths.find(line) for line in read_text(place).splitlines() if line.strip()}
    yield from filter(None, listed.values())
    if missing := [Path(line) for line, file in listed.items() if file is None]:
        warnings.append(f"{place} lists pictures that are missing: {some(missing)}")


class _LabelFinder:
    def __init__(self) -> None:
        self._listing = cache(_label_files)
        self._folders: set[Path] = set()
        self._used: set[Path] = set()

    def label_of(self, picture: Path) -> Path | None:
        """In the `labels` folder that matches its `images` folder, or beside it."""
        parts = picture.parent.parts
        folders = [
            Path(*parts[:at], labels, *parts[at + 1 :])
            for at in reversed(range(len(parts)))
            if parts[at].casefold() == "images"
            for labels in ("labels", "Labels")
        ]
        for folder in (*folders[:2], picture.parent, picture.parent / "labels"):
            listing = self._listing(folder)
            if file := listing.get(_plain(picture.stem)) or listing.get(_plain(picture.name)):
                self._folders.add(folder)
                self._used.add(file)
                return file
        return None

    def unused(self) -> list[Path]:
        files = {file for folder in self._folders for file in self._listing(folder).values()}
        lists = ("classes", "readme", "train", "val", "test")
        return sorted(f for f in files - self._used if not f.name.casefold().startswith(lists))


def _label_files(folder: Path) -> dict[str, Path]:
    files = folder.glob("*.[tT][xX][tT]")
    return {_plain(file.stem): file for file in files if not is_clutter(file.name)}


def _plain(name: str) -> str:
    """Label Studio leaves names URL-encoded, and macOS takes accents apart."""
    return unicodedata.normalize("NFC", unquote(name))
