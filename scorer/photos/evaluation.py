"""Judges throws by the rules, and lays reports out for a terminal."""

from collections.abc import Hashable, Mapping
from pathlib import Path
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Column, Table

from scorer.rules.throws import Throw, ThrowName
from scorer.text.terminal import printable
from vision.evaluation.report import LEANING, MEASURES, MISSED
from vision.reading import Contact, Pose

Figures = Mapping[str, Any]
"""A report's `as_dict`."""

_MOST_MISTAKES = 10
_NUMBERS = (
    ("map50", "mAP50", ".3f"),
    ("map50_95", "mAP50-95", ".3f"),
    ("false_pigs", "Pigs found where there are none", "g"),
    ("gap_error", "Median gap error, pig lengths", "g"),
    ("camera_angle_error", "Median angle error, degrees", "g"),
)
_SHORT = {
    "side_dot": "dot",
    "side_no_dot": "no dot",
    "razorback": "razor",
    "trotter": "trot",
    "snouter": "snout",
    "leaning_jowler": "jowl",
}


def worth(first: Pose | None, second: Pose | None, contact: Contact) -> Hashable:
    """A Trotter is a Trotter whichever side the other pig lies on."""
    throw = Throw(first, second, contact)
    return throw.name, frozenset(throw.poses if throw.name is ThrowName.MIXED_COMBO else ())


def plain_console() -> Console:
    return Console(markup=False, emoji=False, highlight=False)


def print_figures(console: Console, columns: Mapping[str, Figures]) -> None:
    """The measures of one or more reports side by side, then the last one's mistakes."""
    print_measures(console, columns)
    print_mistakes(console, list(columns.values())[-1])


def print_measures(console: Console, columns: Mapping[str, Figures]) -> None:
    table = _table("", *map(printable, columns))
    for key, title in MEASURES.items():
        if any(figures[key]["total"] for figures in columns.values()):
            table.add_row(title, *(_count(figures[key]) for figures in columns.values()))
    for key, title, form in _NUMBERS:
        numbers = [figures.get(key) for figures in columns.values()]
        if any(number is not None for number in numbers):
            table.add_row(title, *("-" if n is None else format(n, form) for n in numbers))
    # Wider than the terminal if need be: Rich would cut the figures short.
    table.width = console.measure(table, options=console.options.update_width(10_000)).maximum
    console.print(table, "", crop=False)


def print_mistakes(console: Console, figures: Figures) -> None:
    _print_confusion(console, "Pose, read as:", figures["confusion"])
    _print_confusion(console, "Contact, read as:", figures["contact_confusion"])
    for mistake in figures["mistakes"][:_MOST_MISTAKES]:
        asked = " (asked)" if mistake["doubts"] else ""
        line = f"{Path(mistake['file']).name}: {'; '.join(mistake['faults'])}{asked}"
        console.print(printable(line), soft_wrap=True)
    if (more := len(figures["mistakes"]) - _MOST_MISTAKES) > 0:
        console.print(f"and {more} more mistakes")


def _count(count: Figures) -> str:
    if not count["total"]:
        return "-"
    interval = f"{100 * count['low']:.0f}-{100 * count['high']:.0f}"
    return f"{count['right']}/{count['total']} {count['rate']:6.1%} {f'({interval})':>8}"


def _print_confusion(console: Console, title: str, matrix: Mapping[str, Mapping[str, int]]) -> None:
    rows = {true: counts for true, counts in matrix.items() if any(counts.values())}
    if not rows:
        return
    rare = [name for name in (LEANING, MISSED) if any(row.get(name) for row in rows.values())]
    columns = [*matrix, *rare]
    table = _table(title, *(_SHORT.get(name, name) for name in columns))
    for true, counts in rows.items():
        table.add_row(true, *(str(counts[name] or ".") for name in columns))
    console.print(table, "")


def _table(first: str, *others: str) -> Table:
    numbers = (Column(title, justify="right", no_wrap=True) for title in others)
    return Table(first, *numbers, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
