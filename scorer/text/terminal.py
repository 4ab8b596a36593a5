"""Shows users' text in a terminal without letting it act as a command."""

import logging
import re
import sys
from collections.abc import Iterable, Sequence

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: object) -> str:
    """On one line, with control characters and undecodable bytes spelt out."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], str(text))


def warn(message: object) -> None:
    print(f"swineherd: {printable(message)}", file=sys.stderr, flush=True)


class WarningHandler(logging.Handler):
    """Shows logged warnings as `warn` does, and anything lesser under its module's name."""

    def emit(self, record: logging.LogRecord) -> None:
        source = "" if record.levelno >= logging.WARNING else f"{record.name}: "
        for line in self.format(record).splitlines() if record.exc_info else [record.getMessage()]:
            warn(source + line)


def clock(seconds: float) -> str:
    """A moment of a video, as in "1:05.3"."""
    minutes, tenths = divmod(round(seconds * 10), 600)
    return f"{minutes}:{tenths / 10:04.1f}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def some(names: Sequence[object]) -> str:
    """The first few of a list that may be long."""
    shown = ", ".join(map(str, names[:3]))
    return f"{shown} and {len(names) - 3:,} more" if len(names) > 3 else shown


def table(heading: Sequence[str], rows: Iterable[Sequence[object]], align: str = "") -> list[str]:
    """Lines of padded columns. `align` has an "r" in the place of each right-aligned one."""
    from rich.cells import cell_len  # Slow to import, and most commands print no table.

    lines = [[printable(cell) for cell in row] for row in (heading, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]

    def padded(column: int, cell: str) -> str:
        gap = " " * (widths[column] - cell_len(cell))
        return gap + cell if align[column : column + 1] == "r" else cell + gap

    return ["  ".join(padded(*cell) for cell in enumerate(line)).rstrip() for line in lines]
