"""CSV that opens well in a spreadsheet, and whose text never runs as a formula."""

import csv
import io
from collections.abc import Iterable, Sequence
from typing import TextIO

Cell = str | int | float | None

_BYTE_ORDER_MARK = "\ufeff"
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def safe_cell(value: Cell) -> Cell:
    """Text that a spreadsheet would evaluate gets a leading apostrophe; numbers stay numbers."""
    if isinstance(value, str) and (
        value.startswith(("\t", "\r", "\n")) or value.lstrip().startswith(_FORMULA_STARTS)
    ):
        return f"'{value}"
    return value


class CsvWriter:
    """Writes the header at once and flushes each row, so that results can be streamed.

    Excel needs the byte order mark (`bom`) to read a file as UTF-8.
    """

    def __init__(self, stream: TextIO, columns: Sequence[str], *, bom: bool = False) -> None:
        self._stream = stream
        if bom:
            stream.write(_BYTE_ORDER_MARK)
        self.write(columns)

    def write(self, row: Iterable[Cell]) -> None:
        # With its own line ending, the writer quotes cells that hold either half of it.
        line = io.StringIO()
        csv.writer(line).writerow(map(safe_cell, row))
        # A text stream turns "\n" into the system's line ending by itself.
        self._stream.write(line.getvalue().removesuffix("\r\n") + "\n")
        self._stream.flush()


def write_csv(
    stream: TextIO, columns: Sequence[str], rows: Iterable[Iterable[Cell]], *, bom: bool = False
) -> None:
    """A whole table at once."""
    writer = CsvWriter(stream, columns, bom=bom)
    for row in rows:
        writer.write(row)
