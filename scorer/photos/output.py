"""Prints records as they come: a table, JSON Lines or CSV."""

import math
import os
import sys
from collections import Counter
from collections.abc import Callable, Sequence

import typer
from rich.cells import cell_len

from scorer.photos.records import Record, Status, as_rows, cells, columns
from scorer.text.csvsafe import CsvWriter
from scorer.text.terminal import clock, counted, printable

_WIDEST_NAME = 40
_COLOURS = {Status.SCORED: "green", Status.UNSURE: "yellow", Status.ERROR: "red"}

Printer = Callable[[Record], None]


def printer(
    form: str, files: Sequence[str], *, any_number: bool = False, videos: bool = False
) -> Printer:
    """`files` are the names that will follow, and `videos` says whether any is a video."""
    if form == "jsonl":
        return lambda record: print(record.as_json(), flush=True)
    if form == "table":
        return _Table(files, videos).add
    names = columns(any_number, videos)
    # Excel needs the mark for any name beyond ASCII, but it trips up simple readers.
    writer = CsvWriter(sys.stdout, names, bom=not all(map(str.isascii, files)))

    def write(record: Record) -> None:
        for row in as_rows([record]):
            writer.write(cells(row, names))

    return write


def throw_printer(form: str, source_name: str) -> Printer:
    """For the throws of one camera or video, whose name a table need not repeat."""
    if form == "table":
        return _Table([], times=True).add
    return printer(form, [source_name], videos=True)


class _Table:
    """Its widths are fixed beforehand, so that no row waits for the last."""

    def __init__(self, files: Sequence[str], times: bool) -> None:
        start = os.path.commonprefix(list(files))  # noqa: RUF071 - cut back to a folder below.
        self._shared = start[: start.rfind(os.sep) + 1]
        widths = [max(len("File"), cell_len(self._name(file))) for file in files]
        self._width = min(_WIDEST_NAME, max(widths, default=0))
        self._times = times
        self._coloured = (
            sys.stderr.isatty() and sys.stdout.isatty() and "NO_COLOR" not in os.environ
        )
        self._begun = False

    def add(self, record: Record) -> None:
        if not self._begun:
            self._row("File", "Time", f"{'Status':8}", "Throw", "Points", "Sure", "Pigs")
            self._begun = True
        throw, confidence = record.throw, record.confidence
        notes = [_poses(record), record.reason]
        if record.corrected:
            notes.append("as you labelled it")
        if record.duplicate_of is not None:
            notes.append(f"likely duplicate of {self._name(record.duplicate_of)}")
        status = f"{record.status:8}"
        pigs = "-" if confidence is None else counted(len(record.pigs), "pig")
        self._row(
            self._name(record.file or ""),
            "" if record.time_s is None else clock(record.time_s),
            typer.style(status, _COLOURS.get(record.status)) if self._coloured else status,
            throw.name.label if throw else pigs,
            str(throw.points) if throw else "-",
            "-" if confidence is None else f"{math.floor(confidence * 100)}%",
            printable("; ".join(filter(None, notes))),
        )

    def _name(self, file: str) -> str:
        return printable(file.removeprefix(self._shared) or file)

    def _row(
        self, name: str, time: str, status: str, throw: str, points: str, sure: str, pigs: str
    ) -> None:
        place = f"{name}{' ' * (self._width - cell_len(name))}  " if self._width else ""
        place += f"{time:>7}  " if self._times else ""
        print(f"{place}{status}  {throw:21} {points:>6}  {sure:>4}  {pigs}", flush=True)


def _poses(record: Record) -> str:
    poses = [pig.pose or "leaning" for pig in record.pigs]
    if len(poses) <= 3:
        return " + ".join(poses)
    return ", ".join(f"{count} {pose}" for pose, count in Counter(poses).most_common())
