"""Finds the counts in a sheet, by one rule: a number counts the pose beside it, or above it.

So a tally is some series: columns of numbers beside poses, or rows of numbers under them.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby

from scorer.stats.series import Series, with_counts
from scorer.stats.sheets import Sheet
from scorer.stats.sources import Source, within
from scorer.stats.spelling import (
    Outcome,
    column,
    group_key,
    is_heading,
    is_marks,
    is_number,
    outcome_named,
    read_pose,
    says_no_counts,
    says_total,
    word,
)
from scorer.stats.study import By
from vision.common.errors import SwineherdError

MOST_SERIES = 10_000
_OWNERS = "group", "player", "game"
_TYPED = re.compile(
    r"\W*(?:\d+[.):]|(\d+) ?x?)?\W*(\D*?[^\W\d]\)?)[\s:=,;–-]*?(?:x ?)?(-?\d.*|\|.*)?\W*"
)
""""Razorback: 12", "3 trotters" or "1. trotter + dot"."""


class _Table:
    """The rows under one heading."""

    def __init__(self, sheet: str, title: list[str], heading: list[str], by: By | None) -> None:
        self.sheet, self.title, self.heading = sheet, title, heading
        self.names_seen: set[Outcome] = set()
        self.series: dict[tuple[int, str], Series] = {}
        self.lists: dict[tuple[int, str], Series] = {}
        """For each column of names, with every row counted once."""
        self._spellings: dict[str, str] = {}
        roles = [column(cell) for cell in heading]
        self._owner = next((roles.index(one) for one in (by, *_OWNERS) if one in roles), None)
        self._is_across = _is_across(heading)
        self._of_throws = "throw" in roles
        self._name_columns = {place for place, role in enumerate(roles) if role == "pose"}

    def add(self, line: int, cells: list[str]) -> None:
        cells = cells + [""] * (len(self.heading) - len(cells))
        owner = "" if self._owner is None else cells[self._owner]
        if owner.isdecimal():
            owner = f"{self._above(self._owner or 0)} {owner}"
        owner = self._spellings.setdefault(group_key(owner), owner)
        others = [place for place in range(len(cells)) if place != self._owner]
        (self._add_across if self._is_across else self._add_down)(line, cells, others, owner)
        if len(self.series) + len(self.lists) > MOST_SERIES:
            raise SwineherdError(f"a tally may have {MOST_SERIES:,} rows or columns of counts")

    def _add_down(self, line: int, cells: list[str], places: list[int], owner: str) -> None:
        self._name_columns.update(place for place in places if outcome_named(cells[place]))
        # A number goes with the names on its left, or failing that with the first on its right.
        runs = [(are, [*run]) for are, run in groupby(places, self._name_columns.__contains__)]
        names = next((run for are_names, run in runs if are_names), [0])
        for are_names, run in runs:
            names = run if are_names else names
            written = [cells[place] for place in names]
            outcome = (
                sum(map(outcome_named, written), ()) if all(map(outcome_named, written)) else ()
            )
            label = next((text for text in written if not outcome_named(text)), written[0])
            self.names_seen.add(outcome)
            for place in run[:1] if are_names else run:
                known = self.lists if are_names else self.series
                if (series := known.get((place, owner))) is None:
                    title = next(filter(None, reversed(self.title[: place + 1])), "")
                    series = known[place, owner] = Series(
                        self.sheet, f"column {_letters(place)}", self._above(place), title, owner,
                        beside=names[0], is_before=place < names[0], of_throws=self._of_throws,
                    )  # fmt: skip
                if not are_names:
                    series.add(line, outcome, label, cells[place])
                elif any(written):
                    series.add(line, outcome, label, "1")

    def _add_across(self, line: int, cells: list[str], places: list[int], owner: str) -> None:
        spare = [p for p in places if not outcome_named(self._above(p)) and cells[p]]
        labels = (p for p in spare if not says_no_counts(self._above(p)))
        label = next((p for p in labels if p == 0 or not is_number(cells[p])), None)
        name = owner or ("" if label is None else cells[label])
        # A pose at the head of the row is that of the other pig.
        other = () if owner else outcome_named(name)
        title = next(filter(None, self.title), "")
        series = Series(self.sheet, f"line {line}", "" if other else name, title, is_row=True)
        self.series[line, ""] = series
        for place in places:
            if place != label or owner:
                above = outcome_named(heading := self._above(place))
                series.add(line, above and other + above, heading, cells[place])

    def _above(self, place: int) -> str:
        return self.heading[place] if place < len(self.heading) else ""


def series_in(sheet: Sheet, source: Source, by: By | None) -> Iterator[Series]:
    """Those that hold counts. All else in the sheet is named in `source`."""
    for table in _tables(sheet, source, by):
        every, lists = [*table.series.values()], [*table.lists.values()]
        if lists or any(series.lines for series in every):
            yield from with_counts(every, lists, source)
        elif heading := ", ".join(filter(None, table.heading)):
            source.notes.add(f"no poses with counts are right under {heading[:80]!r}")


def _tables(sheet: Sheet, source: Source, by: By | None) -> Iterator[_Table]:
    table, title, is_set_off = _Table(sheet.name, [], [], by), list[str](), False
    for line, cells in sheet.rows:
        cells = _typed([*map(_tidied, cells)])
        if not (filled := [cell for cell in cells if cell]):
            is_set_off = True
            continue
        names = [outcome for cell in filled if (outcome := outcome_named(cell))]
        has_numbers = any(is_number(cell) or is_marks(cell) for cell in filled)
        place = within(sheet.name, f"line {line}")
        if _is_heading(cells, filled, len(names), has_numbers):
            yield table
            if not (title or table.series or table.lists):
                # Of two headings together, the upper one says whose the tables are.
                title = table.title if _is_owner(table.title) else table.heading
            table, title = _Table(sheet.name, title, cells, by), []
        elif names or (has_numbers and (table.heading or table.lists) and not _is_owner(filled)):
            if (title or is_set_off) and table.series and table.names_seen & {*names}:
                yield table
                table = _Table(sheet.name, title, table.heading, by)
            table.title = table.title if table.lists or table.series else title or table.title
            table.add(line, cells)
            title = []
        elif table.lists and not table.series and not is_set_off:
            try:  # Amid a plain list, a line of words is more likely a slip than a title.
                read_pose(filled[0])
            except ValueError as error:
                source.refuse(place, error)
        else:
            source.notes.add(f"{place}: taken for a title: {' '.join(filled)[:60]}")
            if not _is_owner(title):
                title = [" ".join(filled)]
        is_set_off = False
    yield table


def _is_heading(cells: list[str], filled: list[str], names: int, has_numbers: bool) -> bool:
    if _is_across(cells):
        return True
    if names < 2 and any(column(cell) in ("pose", "outcome") for cell in filled):
        return not (names and has_numbers)  # Groups may be numbered, or called the Trotters.
    is_title = says_total(filled[0]) or (len(filled) < 3 and _is_owner(filled))
    return not (names or has_numbers or is_title) and (len(filled) > 1 or is_heading(filled[0]))


def _is_across(cells: list[str]) -> bool:
    return sum(bool(outcome_named(cell)) for cell in cells) > 2 and not any(map(is_number, cells))


def _is_owner(cells: list[str]) -> bool:
    """As in "Group: Red", in one cell or two."""
    first = re.search(r"\w+", " ".join(cells))
    return first is not None and column(first[0]) in _OWNERS


@lru_cache(maxsize=4096)
def _tidied(cell: str) -> str:
    return " ".join(cell.split()) if word(cell) or is_marks(cell) else ""


def _typed(cells: list[str]) -> list[str]:
    """Parts a name from a count or a line's number that is in its cell."""
    if cells and not outcome_named(cells[0]) and (typed := _TYPED.fullmatch(cells[0][:200])):
        before, name, after = typed.groups()
        if outcome_named(name):
            return [name, *filter(None, [after or before]), *cells[1:]]
    return cells


def _letters(place: int) -> str:
    """A column's name in a spreadsheet."""
    return (_letters(place // 26 - 1) if place >= 26 else "") + chr(ord("A") + place % 26)
