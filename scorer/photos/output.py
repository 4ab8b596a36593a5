"""Prints records as they come: a table, JSON Lines or CSV."""

import math
import os
import sys
from collections.abc import Callable, Sequence
from enum import StrEnum

import typer
from rich.cells import cell_len

from scorer.csvsafe import CsvWriter
from scorer.records import CSV_COLUMNS, Record, Status
from scorer.terminal import printable

_WIDEST_NAME = 40
_COLOURS = {Status.SCORED: "green", Status.UNSURE: "yellow", Status.ERROR: "red"}


class Format(StrEnum):
    TABLE = "table"
    JSONL = "jsonl"
    CSV = "csv"


def printer(form: Format, files: Sequence[str]) -> Callable[[Record], None]:
    """Prints the heading, if there is one. `files` are the names that will follow."""
    if form is Format.JSONL:
        return lambda record: print(record.as_json(), flush=True)
    if form is Format.CSV:
        # Excel needs the mark for any name beyond ASCII, but it trips up simple readers.
        writer = CsvWriter(sys.stdout, CSV_COLUMNS, bom=not all(map(str.isascii, files)))
        return lambda record: writer.write(record.as_row())
    return _Table(files).add


class _Table:
    """Its widths are fixed beforehand, so that no row waits for the last."""

    def __init__(self, files: Sequence[str]) -> None:
        start = os.path.commonprefix(list(files))  # noqa: RUF071 - cut back to a folder below.
        self._shared = start[: start.rfind(os.sep) + 1]
        self._width = min(_WIDEST_NAME, max(4, *(cell_len(self._name(file)) for file in files)))
        self._coloured = (
            sys.stderr.isatty() and sys.stdout.isatty() and "NO_COLOR" not in os.environ
        )
        self._row("File", f"{'Status':8}", "Throw", "Points", "Sure", "Pigs")

    def add(self, record: Record) -> None:
        throw, reading = record.throw, record.reading
        notes = [" + ".join(pig.pose or "leaning" for pig in record.pigs), record.reason]
        if record.corrected:
            notes.append("as you labelled it")
        if record.duplicate_of is not None:
            notes.append(f"likely duplicate of {self._name(record.duplicate_of)}")
        status = f"{record.status:8}"
        self._row(
            self._name(record.file or ""),
            typer.style(status, _COLOURS.get(record.status)) if self._coloured else status,
            throw.name.label if throw else "-",
            str(throw.points) if throw else "-",
            f"{math.floor(reading.confidence * 100)}%" if throw and reading else "-",
            printable("; ".join(filter(None, notes))),
        )

    def _name(self, file: str) -> str:
        return printable(file.removeprefix(self._shared) or file)

    def _row(self, name: str, status: str, throw: str, points: str, sure: str, pigs: str) -> None:
        padding = " " * (self._width - cell_len(name))
        print(f"{name}{padding}  {status}  {throw:21} {points:>6}  {sure:>4}  {pigs}", flush=True)
