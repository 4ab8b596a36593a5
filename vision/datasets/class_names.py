"""What a dataset's names for its classes and splits mean."""

import re
from collections.abc import Mapping
from enum import StrEnum
from pathlib import PurePath

from vision.datasets.example import DatasetError
from vision.reading import Contact, Pose
from vision.reading.vocabulary import pose_spelt, squeezed, usual


class Other(StrEnum):
    """What else a class can stand for."""

    UNKNOWN = "unknown"
    """A pig in a pose that nobody has named."""
    EMPTY = "empty"
    """Not a pig."""
    IGNORE = "ignore"


Meaning = Pose | Contact | Other

_BESIDE_POSES: dict[Meaning, str] = {
    Contact.TOUCHING: "oinker",
    Contact.STACKED: "piggyback",
    Contact.APART: "apart",
    Other.UNKNOWN: "unknown(pose)?|leaning",
    Other.EMPTY: "empty(table)?|background|negative|nopig|none",
    Other.IGNORE: "ignore",
}
_SPLITS = {"train": "train(ing)?", "val": "val(id(ation)?)?", "test": "test(ing)?"}


class ClassNames:
    """Ordinary spellings in any case, and the user's own `aliases`. Raises DatasetError."""

    def __init__(self, aliases: Mapping[str, str] | None = None) -> None:
        self._aliases: dict[str, Meaning] = {}
        for name, target in (aliases or {}).items():
            if (meaning := _spelt(target)) is None:
                choices = ", ".join([*Pose, "oinker", "piggyback", *Other])
                raise DatasetError(f"cannot map {name!r} to {target!r}; choose from {choices}")
            self._aliases[_key(name)] = meaning

    def meaning(self, name: str) -> Meaning | None:
        return self._aliases.get(_key(name)) or _spelt(name)


def unknown_class(name: str) -> str:
    plain = name if name.isprintable() and name else "NAME"
    option = f'"{plain}=POSE"' if " " in plain else f"{plain}=POSE"
    return f"unknown class {name!r}; say which pose it is with --map {option}, or map it to ignore"


def split_named(name: str) -> str:
    """ "train", "val", "test" or nothing, for a key or a folder such as obj_Validation_data."""
    name = name.casefold().removeprefix("obj_").removesuffix("_data")
    return next((split for split, form in _SPLITS.items() if re.fullmatch(form, name)), "")


def split_of(path: PurePath) -> str:
    """By the innermost folder that is named like a split."""
    return next(filter(None, map(split_named, reversed(path.parent.parts))), "")


def _spelt(name: str) -> Meaning | None:
    # As in "3 - Pig trotter (5 points)".
    bare = re.sub(r"^\d*(pig(?!gy))?|pig$|\d+(points?|pts?)$", "", squeezed(name))
    for candidate in squeezed(name), bare:
        # A class of pigs is the same class if it is plural, double or misspelt.
        word = re.sub("^double|s$", "", candidate).replace("troter", "trotter")
        word = re.sub("ra[zs][oe]r", "razor", word)
        if pose := pose_spelt(word, nicknames=True):
            return pose
        for meaning, form in _BESIDE_POSES.items():
            if re.fullmatch(form, usual(word, nicknames=True)):
                return meaning
    return None


def _key(name: str) -> str:
    """A name may be all punctuation."""
    return squeezed(name) or name
