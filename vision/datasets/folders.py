"""A dataset sorted into one folder for each pose."""

from pathlib import Path

from vision.common.invocation import PROGRAM
from vision.datasets.class_names import (
    ClassNames,
    Meaning,
    Other,
    split_named,
    split_of,
    unknown_class,
)
from vision.datasets.example import Dataset, DatasetError, Example, LabelledPig
from vision.datasets.problems import refuse, some
from vision.pictures import Picture, PictureError, find_pictures
from vision.reading import Contact, Pose


class NoLabelsError(DatasetError):
    """A folder that holds no labelled picture."""


def read_folders(root: Path, names: ClassNames) -> Dataset:
    """The innermost folder with a known name decides, `root` included. Raises DatasetError."""
    examples, strays, problems = [], [], []
    for file in find_pictures(root):
        inside = file.relative_to(root)
        folders = [*reversed(inside.parent.parts), root.resolve().name]
        meaning = next(filter(None, map(names.meaning, folders)), None)
        if meaning is None:
            strays.append(file)
        elif meaning is not Other.IGNORE:
            try:
                Picture.open(file)
            except PictureError as error:
                problems.append(f"{file}: {error}")
            examples.append(_example(file, meaning, split_of(inside)))
    if not examples and not strays:
        raise NoLabelsError(f"{root}: there are no pictures in it")
    classes = [f.parent for f in strays if f.parent != root and not split_named(f.parent.name)]
    problems += [f"{folder}: {unknown_class(folder.name)}" for folder in classes]
    if not examples:
        advice = (
            f"{root}: found pictures but no labels; sort them into one folder for each pose, "
            f"give a YOLO export, or label them with `{PROGRAM} label`"
        )
        raise NoLabelsError("\n  ".join([advice, *list(dict.fromkeys(problems))[:8]]))
    refuse(problems)
    warnings = (f"left out, being in no pose's folder: {some(strays)}",) if strays else ()
    return Dataset(tuple(examples), warnings)


def _example(file: Path, meaning: Meaning, split: str) -> Example:
    if isinstance(meaning, Contact):
        return Example(file, (LabelledPig(None),) * 2, meaning, split=split)
    if meaning is Other.EMPTY:
        return Example(file, (), split=split)
    pose = meaning if isinstance(meaning, Pose) else None
    return Example(file, (LabelledPig(pose),), counted=False, split=split)
