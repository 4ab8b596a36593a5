"""Reads throws back from what `swineherd score` and `watch` print, or from Kern's own file."""

import csv
import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, BinaryIO

from scorer.rules import OINKER, PIGGYBACK, Throw
from scorer.rules.names import name_key
from scorer.textinput import read_lines
from vision.errors import SwineherdError
from vision.reading import Pose

LONGEST_LINE = 1_000_000
_MOST_TITLE_LINES = 20
_LEFT_OUT = {"unsure": "unsure", "no_throw": "not two pigs", "error": "unreadable"}
_KERN_COLUMNS = ["roll", "black", "pink", "score"]
_KERN_POSES = dict(
    zip(
        "123456",
        ("side_dot", "side_no_dot", "trotter", "razorback", "snouter", "leaning_jowler"),
        strict=True,
    )
)

_Row = tuple[int, Mapping[str, Any] | None]
"""A line's number and its fields; None if it has no fields that can be read."""


@dataclass
class RecordedThrows:
    include_unsure: bool = False
    throws: list[Throw] = field(default_factory=list)
    left_out: Counter[str] = field(default_factory=Counter)
    problems: list[str] = field(default_factory=list)
    """The lines that were not records."""

    def read(self, stream: BinaryIO, name: str) -> None:
        """Raises `SwineherdError` if it is no kind of file that holds records."""
        for number, row in _rows(_lines(stream, name), name):
            try:
                if row is None:
                    raise ValueError("it is cut short or garbled")
                self._add(row)
            except (ValueError, TypeError) as error:
                self.left_out["not a record"] += 1
                self.problems.append(f"{name}, line {number}: {str(error)[:200]}")

    def _add(self, row: Mapping[str, Any]) -> None:
        status = _word(row.get("status"))
        if status != "scored" and status not in _LEFT_OUT:
            raise ValueError(f"{row['status']!r} is not a status" if status else "it has no status")
        if status != "scored" and not (status == "unsure" and self.include_unsure):
            self.left_out[_LEFT_OUT[status]] += 1
        elif _word(row.get("duplicate_of")):
            self.left_out["duplicate"] += 1
        else:
            self.throws.append(_throw(row))


def _word(value: object) -> str:
    """Spreadsheets and databases have many ways to say nothing."""
    word = name_key(str(value)).replace(" ", "_")
    return "" if word in ("none", "null", "na", "n/a", "nan", "\\n") else word


def _throw(row: Mapping[str, Any]) -> Throw:
    kinds = {"touching": OINKER, "oinker": OINKER, "stacked": PIGGYBACK, "piggyback": PIGGYBACK}
    if contact := kinds.get(_word(row.get("contact")) or _word(row.get("throw"))):
        return contact
    poses = [row.get("pose_1"), row.get("pose_2")]
    if isinstance(pigs := row.get("pigs"), list):
        poses = [pig.get("pose") if isinstance(pig, dict) else None for pig in pigs]
    if len(poses) != 2 or not all(map(_word, poses)):
        raise ValueError("a throw needs two poses")
    return Throw(Pose(_word(poses[0])), Pose(_word(poses[1])))


def _lines(stream: BinaryIO, name: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(read_lines(stream, LONGEST_LINE), 1):
        if line is None:
            raise SwineherdError(f"{name}, line {number}: over {LONGEST_LINE:,} characters long")
        if line.strip(' \t,;|"'):
            yield number, line


def _rows(lines: Iterator[tuple[int, str]], name: str) -> Iterable[_Row]:
    """Whatever comes before the heading is taken for a title."""
    empty = True
    for _, (number, line) in zip(range(_MOST_TITLE_LINES), lines, strict=False):
        empty = False
        if line.lstrip().startswith("{") and '"status"' in line:
            return ((n, _json(text)) for n, text in chain([(number, line)], lines))
        if line.lower().split()[:4] == _KERN_COLUMNS:
            return ((n, _kern(text.split())) for n, text in lines)
        for delimiter in ",;\t|":
            heading = [_word(cell) for cell in _cells(line, delimiter)]
            if {"status", "pose_1", "pose_2"} <= set(heading):
                return _csv(lines, heading, delimiter)
    if empty:
        return ()
    raise SwineherdError(
        f"{name} is not the output of `swineherd score` with --format jsonl or --format csv"
    )


def _json(line: str) -> Mapping[str, Any] | None:
    try:
        row = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return row if isinstance(row, dict) else None


def _kern(cells: list[str]) -> Mapping[str, Any] | None:
    if len(cells) < 3:
        return None
    first, second = (_KERN_POSES.get(code, code) for code in cells[1:3])
    contact = "touching" if "7" in (first, second) else "apart"
    return {"status": "scored", "contact": contact, "pose_1": first, "pose_2": second}


def _cells(line: str, delimiter: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        return []


def _csv(lines: Iterator[tuple[int, str]], heading: list[str], delimiter: str) -> Iterator[_Row]:
    for number, line in lines:
        # A quoted cell may run over several lines.
        while line.count('"') % 2 and len(line) < LONGEST_LINE and (more := next(lines, None)):
            line += f"\n{more[1]}"
        cells = _cells(line, delimiter)
        if list(map(_word, cells)) != heading:  # Files joined end to end repeat it.
            yield number, dict(zip(heading, cells, strict=False)) or None
