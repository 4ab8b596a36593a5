"""What people call the poses and the splits."""

import re
import unicodedata
from collections.abc import Mapping
from enum import StrEnum
from pathlib import PurePath

from vision.datasets.example import DatasetError
from vision.reading import Contact, Pose


class Other(StrEnum):
    """What else a class can stand for."""

    UNKNOWN = "unknown"
    """A pig in a pose that nobody has named."""
    EMPTY = "empty"
    """Not a pig."""
    IGNORE = "ignore"


Meaning = Pose | Contact | Other

_SIDE = "(on)?(siders?|side)?"
_DOT = "(dot|spot)"
_SPELLINGS: dict[Meaning, str] = {
    Pose.SIDE_DOT: f"{_SIDE}(with)?{_DOT}(ted)?{_SIDE}(up)?",
    Pose.SIDE_NO_DOT: f"{_SIDE}((no|non|without|wo){_DOT}|{_DOT}{_SIDE}down|plain|blank){_SIDE}",
    Pose.RAZORBACK: "(double)?(ra[zs][oe]rback|onback)s?",
    Pose.TROTTER: "(double)?(trott?er|standing)s?",
    Pose.SNOUTER: "(double)?snouters?",
    Pose.LEANING_JOWLER: "(double)?(leaning?)?jowlers?",
    Contact.TOUCHING: "oinkers?|making?bacon|touch(ing)?",
    Contact.STACKED: "piggybacks?|stacked",
    Contact.APART: "apart",
    Other.UNKNOWN: "unknown(pose)?|leaning",
    Other.EMPTY: "empty(table)?|background|negatives?|nopigs?|none",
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
            self._aliases[_squeezed(name)] = meaning

    def meaning(self, name: str) -> Meaning | None:
        return self._aliases.get(_squeezed(name)) or _spelt(name)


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
    word = re.sub(r"^\d*(pig(?!gy))?|pig$|\d+(points?|pts?)$", "", _squeezed(name))
    for candidate in (_squeezed(name), word):
        for meaning, form in _SPELLINGS.items():
            if re.fullmatch(form, candidate):
                return meaning
    return None


def _squeezed(name: str) -> str:
    name = unicodedata.normalize("NFKC", name).casefold()
    return "".join(filter(str.isalnum, name)) or name
