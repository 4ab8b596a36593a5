"""Shows users' text in a terminal without letting it act as a command."""

import re
import sys
from collections.abc import Iterable, Sequence

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: object) -> str:
    """On one line, with control characters and undecodable bytes spelt out."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], str(text))


def warn(message: object) -> None:
    print(f"swineherd: {printable(message)}", file=sys.stderr, flush=True)


def table(heading: Sequence[str], rows: Iterable[Sequence[object]], align: str = "") -> list[str]:
    """Lines of padded columns. `align` has an "r" in the place of each right-aligned one."""
    from rich.cells import cell_len  # Slow to import, and most commands print no table.

    lines = [[printable(cell) for cell in row] for row in (heading, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]

    def padded(column: int, cell: str) -> str:
        gap = " " * (widths[column] - cell_len(cell))
        return gap + cell if align[column : column + 1] == "r" else cell + gap

    return ["  ".join(padded(*cell) for cell in enumerate(line)).rstrip() for line in lines]
