"""Splits a file into rows of named fields: JSON Lines, tables with a heading, or typed lines."""

import csv
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, BinaryIO, NamedTuple

from scorer.stats.spelling import column, is_name, is_number, pair_named
from scorer.text.lines import read_lines
from vision.common.errors import SwineherdError
from vision.common.invocation import PROGRAM
from vision.common.text import delimiter_of

LONGEST_LINE, MOST_LINES = 1_000_000, 1_000_000
_MOST_TITLE_LINES = 20
_MOST_LINES_IN_A_ROW = 20
_LAYOUTS = {"pose_1", "pose_2"}, {"pose"}, {"throw"}, {"outcome"}, {"black", "pink"}
_TYPED = re.compile(
    r"\W*(?:\d+\W+)?(?P<name>\D*?[^\W\d]\)?)\W*?(?:x ?)?(?P<count>-?\d[\d ,.'’]*)?\W*"
)
_JSON_DOCUMENT = re.compile(r'\s*(\[\s*\{\s*)?"(file|status|version)"\s*:')
"""An array of records on one line, or the first line with a word of an indented document."""
_EXPECTED = (
    f"neither the output of `{PROGRAM} score` with --format jsonl or --format csv, nor a tally "
    "with a heading such as pose,count or pose_1,pose_2"
)


class Line(NamedTuple):
    number: int
    text: str


class Row(NamedTuple):
    line: int
    fields: dict[str, Any]
    fault: str | None = None
    """Why it cannot be read."""


@dataclass
class Section:
    """The rows under one heading. Files that are joined end to end have several."""

    labels: dict[str, str] = field(default_factory=dict)
    """Each column's name here, and as it was written. Empty for JSON."""
    rows: list[Row] = field(default_factory=list)
    delimiter: str | None = None

    @property
    def is_json(self) -> bool:
        return not self.labels


def read_sections(stream: BinaryIO, name: str) -> tuple[list[Line], list[Section]]:
    """Its title's lines, and its sections. Raises `SwineherdError` for another kind of file."""
    lines = list(_lines(stream, name))
    head = lines[:_MOST_TITLE_LINES]
    if head and _JSON_DOCUMENT.match(head[0].text):
        raise SwineherdError(
            f"{name} is one JSON document; write a record on each line, as --format jsonl does, "
            "or use CSV"
        )
    starts = [place for place in range(len(head)) if _opened_at(lines, place)]
    starts = starts or [place for place, line in enumerate(head) if _is_tallied(line)]
    if lines and not starts:
        raise SwineherdError(f"{name} is {_EXPECTED}")
    place = start = min(starts, default=0)
    sections = [Section({"outcome": ""})]
    while place < len(lines):
        line, section = lines[place], sections[-1]
        if not (section.is_json and _is_json(line.text)) and (new := _opened_at(lines, place)):
            sections.append(section := new)
            if not new.is_json:
                place += 1
                continue
        if section.delimiter:
            row, used = _table_row(lines[place : place + _MOST_LINES_IN_A_ROW], section)
        else:
            row, used = _json_row(line) if section.is_json else _typed_row(line, section), 1
        section.rows.append(row)
        place += used
    return lines[:start], [section for section in sections if section.rows]


def _lines(stream: BinaryIO, name: str) -> Iterator[Line]:
    for number, text in enumerate(read_lines(stream, LONGEST_LINE), 1):
        if text is None:
            raise SwineherdError(f"{name}, line {number}: over {LONGEST_LINE:,} characters long")
        if number > MOST_LINES:
            raise SwineherdError(f"{name} has over {MOST_LINES:,} lines")
        if "\0" in (text := text.rstrip("\0")):
            raise SwineherdError(f"{name} is not text; save a spreadsheet as CSV first")
        if re.search(r"\w", text):
            yield Line(number, text)


def _is_json(text: str) -> bool:
    return bool(re.match(r'\s*\{\s*"', text))


def _opened_at(lines: Sequence[Line], place: int) -> Section | None:
    """The section that starts here, if this is a heading or JSON."""
    text, below = lines[place].text, "".join(line.text for line in lines[place + 1 : place + 2])
    if _is_json(text):
        return Section()
    delimiter = delimiter_of(text, below) or " "
    cells = _cells(text.strip(" "), delimiter)
    names = [column(cell) for cell in cells]
    if delimiter == " " and len(cells) > 3 and "black" not in names:
        return None  # A title in words.
    if named := set(filter(is_name, names)) - {"touching"}:
        # Poses across the top, unless it is a row that happens to hold many names.
        counts = _cells(below, delimiter)[1:]
        is_heading = len(named) > 3 and _are_counts(counts) and not any(map(is_number, cells))
    else:
        is_heading = any(layout <= set(names) for layout in _LAYOUTS)
    if not is_heading:
        return None
    labels: dict[str, str] = {}
    for place, (name, cell) in enumerate(zip(names, cells, strict=True)):
        labels[name if name and name not in labels else f"#{place}"] = cell.strip()
    return Section(labels, delimiter=delimiter if len(cells) > 1 else None)


def _are_counts(cells: Sequence[str]) -> bool:
    return bool(cells) and not any(map(is_name, cells)) and any(map(is_number, cells))


def _cells(text: str, delimiter: str) -> list[str]:
    try:
        return next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        return []


def _json_row(line: Line) -> Row:
    try:
        fields = json.loads(line.text)
        return Row(line.number, {column(key): value for key, value in fields.items()})
    except (ValueError, RecursionError, AttributeError):
        return Row(line.number, {}, "it is cut short or garbled")


def _table_row(lines: Sequence[Line], section: Section) -> tuple[Row, int]:
    """The row that starts at the first of `lines`, and how many its quoted cells run over."""
    delimiter, (number, text) = section.delimiter or ",", lines[0]
    texts = (f"{line.text.strip(' ')}\n" for line in lines)
    reader = csv.reader(texts, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        cells, used = next(reader), reader.line_num
    except csv.Error:
        cells, used = _cells(text, delimiter), 1
    fields = dict(zip(section.labels, (cell.strip() for cell in cells), strict=False))
    row = Row(number, dict.fromkeys(section.labels, "") | fields)
    if "".join(cells[len(section.labels) :]).strip():
        return row._replace(fault="it has more cells than the heading"), used
    return row, used


def _typed_row(line: Line, section: Section) -> Row:
    """From "Razorback: 12", "3. trotter snouter" and the like."""
    kind = next(iter(section.labels))
    if (typed := _TYPED.fullmatch(line.text[:200])) is None:
        return Row(line.number, {kind: line.text})
    if typed["count"] is None:
        return Row(line.number, {kind: typed["name"]})
    if pair_named(typed["name"]):
        advice = "add the heading pose_1,pose_2,count or pose_1,pose_2,points"
        return Row(line.number, {}, f"its number may be a count or a score; {advice}")
    return Row(line.number, {kind: typed["name"], "count": typed["count"].rstrip(" ,.")})


def _is_tallied(line: Line) -> bool:
    typed = _TYPED.fullmatch(line.text[:200])
    return bool(typed and (is_name(typed["name"]) or pair_named(typed["name"])))
