"""The classes and splits of a YOLO export, from whichever files its tool wrote.

Only names and paths are taken from them. A `download:` script is never looked at.
"""

import json
from dataclasses import dataclass, field
from pathlib import Path

import yaml

from vision.datasets.class_names import split_named
from vision.datasets.example import DatasetError
from vision.datasets.problems import read_text
from vision.pictures.files import is_clutter
from vision.reading import Contact

_MAX_BYTES = 2**20
_NAME_LISTS = ("classes.txt", "*.names", "*.labels", "labels/classes.txt", "images/classes.txt")


@dataclass
class YoloConfig:
    file: Path
    """Where the names come from."""
    names: dict[int, str]
    splits: dict[str, list[str]] = field(default_factory=dict)
    base: str = ""
    keypoints: bool = False
    contacts: dict[str, Contact] = field(default_factory=dict)
    """By a label file's name without its suffix. Only Swineherd's own exports have them."""


def find_config(folder: Path) -> YoloConfig | None:
    """Raises DatasetError."""
    for file in _files(folder, "data.yaml", "dataset.yaml", "*.yaml", "*.yml"):
        if config := read_yaml(file):
            return config
    return _from_lists(folder)


def read_yaml(file: Path) -> YoloConfig | None:
    """None if it describes no dataset. Raises DatasetError."""
    try:
        # This loader builds nothing but strings, lists and maps, so that a class "no" stays one.
        content = yaml.load(read_text(file, _MAX_BYTES), yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        raise DatasetError(f"{file}: not valid YAML ({' '.join(str(error).split())})") from error
    if not isinstance(content, dict) or not {"names", "train", "val"} & content.keys():
        return None
    if isinstance(content.get("names"), list | dict):
        config = YoloConfig(file, _numbered(file, content["names"]))
    else:
        config = _from_lists(file.parent) or YoloConfig(file, {})
    config.splits = _splits(content)
    config.base = base if isinstance(base := content.get("path"), str) else ""
    config.keypoints = "kpt_shape" in content
    try:
        config.contacts = {stem: Contact(c) for stem, c in content.get("contacts", {}).items()}
    except (AttributeError, ValueError):
        choices = ", ".join(Contact)
        raise DatasetError(f"{file}: `contacts` must give each picture one of: {choices}") from None
    return config


def _from_lists(folder: Path) -> YoloConfig | None:
    """Darknet's and CVAT's obj.names, or Label Studio's classes.txt and notes.json."""
    if lists := _files(folder, *_NAME_LISTS):
        lines = filter(str.strip, read_text(lists[0], _MAX_BYTES).splitlines())
        config = YoloConfig(lists[0], _numbered(lists[0], list(lines)))
    elif names := _categories(folder / "notes.json"):
        config = YoloConfig(folder / "notes.json", names)
    else:
        return None
    for file in _files(folder, "*.data")[:1]:
        pairs = (line.partition("=") for line in read_text(file, _MAX_BYTES).splitlines())
        config.splits = _splits({key.strip(): value.strip() for key, _, value in pairs})
    return config


def _categories(file: Path) -> dict[int, str]:
    try:
        categories = json.loads(read_text(file, _MAX_BYTES))["categories"]
        return {int(category["id"]): str(category["name"]) for category in categories}
    except (DatasetError, ValueError, LookupError, TypeError, RecursionError):
        return {}


def _numbered(file: Path, names: list[object] | dict[object, object]) -> dict[int, str]:
    numbered = {}
    for number, name in names.items() if isinstance(names, dict) else enumerate(names):
        if not isinstance(name, str) or not str(number).isdecimal() or len(str(number)) > 9:
            raise DatasetError(f"{file}: `names` must be a list, or a map from numbers to names")
        numbered[int(str(number))] = name.strip()
    return numbered


def _splits(content: dict[str, object]) -> dict[str, list[str]]:
    splits: dict[str, list[str]] = {}
    for key, value in content.items():
        for path in value if isinstance(value, list) else [value]:
            if (
                (split := split_named(key))
                and isinstance(path, str)
                and path not in ("", "~", "null")
            ):
                splits.setdefault(split, []).append(path)
    return splits


def _files(folder: Path, *patterns: str) -> list[Path]:
    found = (file for pattern in patterns for file in sorted(folder.glob(pattern)))
    return [file for file in dict.fromkeys(found) if file.is_file() and not is_clutter(file.name)]
