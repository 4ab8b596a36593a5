"""A labels.csv: a row for each picture, with its poses and perhaps contact, boxes and gap."""

import csv
import io
import math
import os
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from vision.common.text import delimiter_of
from vision.datasets.class_names import ClassNames, Other, split_named, unknown_class
from vision.datasets.example import Dataset, DatasetError, Example, LabelledPig
from vision.datasets.problems import read_text, refuse
from vision.datasets.yolo_labels import in_pixels
from vision.pictures import Picture, PictureError
from vision.reading import Box, Contact, Pose
from vision.reading.vocabulary import squeezed

_MOST_PIGS = 9
_BLANKS = ("", "-", "n/a", "na", "null")


def read_labels_csv(file: Path, names: ClassNames, fence: Path | None = None) -> Dataset:
    """No picture may lie outside `fence`. Raises DatasetError."""
    examples, problems = [], []
    for line, row in _rows(file):
        try:
            examples.append(_example(file.parent, row, names, fence))
        except (ValueError, PictureError) as error:
            problems.append(f"{file}, line {line} ({row['file'][:80]}): {error}")
    refuse(problems)
    if not examples:
        raise DatasetError(f"{file}: lists no pictures")
    return Dataset(tuple(examples))


def _rows(file: Path) -> Iterator[tuple[int, dict[str, str]]]:
    """Below the header, which a title may precede."""
    lines = io.StringIO(read_text(file), newline="").readlines()
    start = next((place for place, line in enumerate(lines) if _may_be_header(line)), 0)
    delimiter = delimiter_of(*lines[start : start + 2]) if lines else None
    reader = csv.reader(lines, delimiter=delimiter or ",", skipinitialspace=True)
    try:
        headers = (list(map(squeezed, row)) for row in reader)
        header = next((row for row in headers if {"file", "pose1"} <= set(row)), None)
        if header is None:
            raise DatasetError(f"{file}: needs a header with the columns file and pose_1")
        for cells in reader:
            row = dict.fromkeys(header, "") | dict(zip(header, map(_cell, cells), strict=False))
            if any(row.values()) and row["file"].lower() != "file" and row["file"][:1] != "#":
                yield reader.line_num, row
    except csv.Error as error:
        raise DatasetError(f"{file}, line {reader.line_num}: {error}") from error


def _may_be_header(line: str) -> bool:
    return "file" in squeezed(line) and "pose1" in squeezed(line)


def _cell(text: str) -> str:
    return "" if text.strip().lower() in _BLANKS else text.strip()


def _example(folder: Path, row: dict[str, str], names: ClassNames, fence: Path | None) -> Example:
    if not row["file"]:
        raise ValueError("the row names no file")
    name = row["file"].replace("\\", "/")
    # macOS takes accents apart, in a file's name or in the list of them.
    spellings = (folder / unicodedata.normalize(form, name) for form in ("NFC", "NFD"))
    path = next(filter(os.path.exists, (folder / name, *spellings)), folder / name)
    if fence and not path.resolve().is_relative_to(fence):
        raise ValueError("the picture is outside the archive")
    size = Picture.open(path).size
    cells = [(row.get(f"pose{n}", ""), row.get(f"box{n}", "")) for n in range(1, _MOST_PIGS + 1)]
    pigs = [LabelledPig(_pose(pose, names), _box(box, size)) for pose, box in cells if pose or box]
    contact = _contact(row.get("contact", ""), names)
    if contact in (Contact.TOUCHING, Contact.STACKED):
        pigs += [LabelledPig(None)] * (2 - len(pigs))
    if "contact" not in row:
        contact = Contact.APART
    return Example(
        path,
        tuple(pigs),
        contact if len(pigs) == 2 else None,
        group=row.get("group", ""),
        gap=_number(row["gap"]) if row.get("gap") else None,
        camera_angle=_number(row["cameraangle"]) if row.get("cameraangle") else None,
        split=split_named(row.get("split", "")),
    )


def _pose(text: str, names: ClassNames) -> Pose | None:
    meaning = names.meaning(text) if text else Other.UNKNOWN
    if meaning is None or isinstance(meaning, Contact):
        raise ValueError(unknown_class(text))
    return meaning if isinstance(meaning, Pose) else None


def _contact(text: str, names: ClassNames) -> Contact | None:
    meaning = names.meaning(text) if text else Other.UNKNOWN
    if not isinstance(meaning, Contact) and meaning is not Other.UNKNOWN:
        raise ValueError(f"contact must be apart, touching, stacked or unknown, not {text!r}")
    return meaning if isinstance(meaning, Contact) else None


def _box(text: str, size: tuple[int, int]) -> Box | None:
    if not text:
        return None
    edges = [_number(edge) for edge in text.split()]
    if len(edges) != 4 or min(edges) < -0.25 or max(edges) > 1.25 or not Box(*edges).area:
        raise ValueError(f"a box is left, top, right and bottom from 0 to 1, not {text!r}")
    return in_pixels(Box(*edges).intersection(Box(0, 0, 1, 1)), size)


def _number(text: str) -> float:
    try:
        number = float(text.strip(",").replace(",", "."))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise ValueError(f"{text!r} is not a number")
    return number
