"""Reads a workbook or a text file as rows of cells."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import BinaryIO, NamedTuple

from scorer.stats.sources import Source
from scorer.stats.spelling import is_heading, is_number, outcome_named
from scorer.text.lines import read_lines
from vision.common.errors import SwineherdError

LONGEST_LINE = 100_000
LARGEST_WORKBOOK_MB, MOST_CELLS = 20, 20_000_000
WORKBOOK_STARTS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_MOST_PACKING = 20
"""How much larger than the largest workbook one may be when it is unzipped."""

Row = tuple[int, list[str]]
"""A line's number, and its cells."""


class Sheet(NamedTuple):
    name: str
    rows: Iterator[Row]


def workbook_sheets(stream: BinaryIO, source: Source) -> Iterator[Sheet]:
    """Of an Excel or OpenDocument file. Raises `SwineherdError`."""
    from python_calamine import CalamineError, PasswordError, SheetVisibleEnum, load_workbook

    most = LARGEST_WORKBOOK_MB * 2**20
    content = stream.read(most + 1)
    if len(content) > most or _unzipped_size(content) > most * _MOST_PACKING:
        raise SwineherdError(f"a workbook may be {LARGEST_WORKBOOK_MB} MB at most; save it as CSV")
    try:
        book = load_workbook(io.BytesIO(content))
        for about in book.sheets_metadata:
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
            last_row, last_column = sheet.end or (0, 0)
            if (last_row + 1) * (last_column + 1) > MOST_CELLS:
                raise SwineherdError(f"the sheet {about.name} spreads over {MOST_CELLS:,} cells")
            if about.visible != SheetVisibleEnum.Visible:
                source.notes.add(f"the sheet {about.name} is hidden, so it was left out")
                continue
            rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
            yield Sheet(about.name, enumerate(([*map(_text, row)] for row in rows), 1))
    except PasswordError:
        raise SwineherdError("it is locked with a password; save a copy without one") from None
    except CalamineError as error:
        raise SwineherdError(
            f"it is damaged, or no Excel or OpenDocument sheet ({error})"
        ) from None


def _unzipped_size(content: bytes) -> int:
    with suppress(zipfile.BadZipFile, ValueError), zipfile.ZipFile(io.BytesIO(content)) as archive:
        return sum(member.file_size for member in archive.infolist())
    return 0


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.12g}"
    return str(getattr(cell, "value", cell))  # An error, such as #REF!, has a value.


def text_lines(stream: BinaryIO) -> Iterator[str]:
    """Raises `SwineherdError`."""
    for number, line in enumerate(read_lines(stream, LONGEST_LINE), 1):
        if line is None:
            raise SwineherdError(f"line {number} is over {LONGEST_LINE:,} characters long")
        if "\0" in (line := line.rstrip("\0")):
            raise SwineherdError("it is neither text, nor an Excel or OpenDocument sheet")
        yield line


def text_rows(lines: Iterable[str], head: Sequence[str], source: Source) -> Iterator[Row]:
    """The cells are parted by whatever lays bare the most poses, headings and numbers in `head`."""

    def known(delimiter: str) -> int:
        cells = (cell.strip('" ') for line in head for cell in line.split(delimiter))
        return sum(bool(is_number(c) or outcome_named(c) or is_heading(c)) for c in cells)

    is_kerns = any(re.search(r"black\"? +\"?pink", line, re.IGNORECASE) for line in head)
    reader = csv.reader(
        (f"{line.strip(' ')}\n" for line in lines),
        delimiter=" " if is_kerns else max("\t;,|", key=known),
        skipinitialspace=True,
        strict=True,
    )
    while True:
        first = reader.line_num + 1
        try:
            yield first, next(reader)
        except StopIteration:
            return
        except csv.Error:
            lost = (
                f"line {first}"
                if first == reader.line_num
                else f"lines {first} to {reader.line_num}"
            )
            source.refuse(lost, "a quotation mark is out of place")
