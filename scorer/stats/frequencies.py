"""How often one thing came up, and how such figures are written in text and in the report."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TypeVar

from vision.common.intervals import wilson

_Key = TypeVar("_Key")


@dataclass(frozen=True)
class Frequency:
    """`low` to `high` is the 95% interval of `share`, which is None if nothing was counted."""

    name: str
    label: str
    count: int
    share: float | None
    low: float
    high: float
    published: float
    expected: float = 0.0
    """The count that the published share would give."""


def frequencies(
    counts: Counter[_Key], reference: Mapping[_Key, int], label: Callable[[_Key], str]
) -> tuple[Frequency, ...]:
    total, rows = counts.total(), []
    for key, known in reference.items():
        share = round(counts[key] / total, 6) if total else None
        low, high = (round(edge, 6) for edge in wilson(counts[key], total))
        theirs = known / sum(reference.values())
        figures = share, low, high, round(theirs, 6), round(theirs * total, 2)
        rows.append(Frequency(str(key), label(key), counts[key], *figures))
    return tuple(rows)


def percent(share: float | None) -> str:
    if share is None:
        return "-"
    return f"{share:.2%}" if 0 < share < 0.001 else f"{share:.1%}"


def interval(row: Frequency) -> str:
    digits = 2 if row.high < 0.005 else 1
    return f"{row.low * 100:.{digits}f}-{row.high:.{digits}%}"


def p_value_text(value: float) -> str:
    return "p < 0.001" if value < 0.001 else f"p = {value:.{3 if value < 0.1 else 2}f}"
