"""A tally's column or row of numbers, and whether they are counts, sums, or something else."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from scorer.rules.throws import POSE_POINTS
from scorer.stats.sources import Source, within
from scorer.stats.spelling import (
    Outcome,
    column,
    is_marks,
    is_number,
    read_count,
    read_pose,
    says_no_counts,
    says_total,
    whole_number,
)
from scorer.text.terminal import some

_MOST_ODD_CELLS = 100
_POINTS = {(pose,): points for pose, points in POSE_POINTS.items() if points}


@dataclass(eq=False)
class Series:
    sheet: str
    place: str
    label: str
    """A column's heading, or a row's first cell."""
    title: str
    owner: str = ""
    """From a column of groups' names."""
    is_row: bool = False
    beside: int = 0
    """The column of its names, and whether it comes before that."""
    is_before: bool = False
    of_throws: bool = False
    counts: Counter[Outcome] = field(default_factory=Counter)
    lines: dict[Outcome, int] = field(default_factory=dict)
    cells: Counter[str] = field(default_factory=Counter)
    """How many of those beside a name hold a count, a fraction, other marks, words or nothing."""
    odd: list[tuple[int, Outcome, str, str]] = field(default_factory=list)
    """The cells that hold no count, or have no name: each one's line, name, label and text."""
    is_numbering: bool = True
    lacks_heading: bool = False
    """Where other columns of counts have one."""
    _last: int | None = None

    def __str__(self) -> str:
        label = " ".join(filter(None, [self.owner, self.label]))
        return self.at(self.place) + (f" ({label})" if label else "")

    def at(self, place: str) -> str:
        return within(self.sheet, place)

    def add(self, line: int, outcome: Outcome, label: str, text: str) -> None:
        kind = "nothing"
        if outcome:
            self.lines.setdefault(outcome, line)
            try:
                count = read_count(text)
            except ValueError:
                kind = _kind(text)
            else:
                kind = "count" if text else kind
                self.counts[outcome] += count
                self.is_numbering &= count in ((0, 1) if self._last is None else (self._last + 1,))
                self._last = count
            self.cells[kind] += 1
        if kind != "count" and (outcome or text) and len(self.odd) < _MOST_ODD_CELLS:
            self.odd.append((line, outcome, label, text))

    @property
    def is_headed_count(self) -> bool:
        return column(self.label) == "count"

    @property
    def has_repeats(self) -> bool:
        return self.cells.total() > len(self.lines)


def _kind(text: str) -> str:
    """Of a cell that holds no count."""
    if is_number(text) and re.search(r"[.,]\d|%", text):
        return "fraction"
    is_moment = re.search(r"\d[-/.]\d+[-/.]\d|\d:\d\d", text)
    return "marks" if is_marks(text) or (re.match(r"\W*\d", text) and not is_moment) else "words"


def with_counts(every: list[Series], lists: list[Series], source: Source) -> Iterator[Series]:
    """Of one table. Where no numbers count a column of names, each of its `lists` counts once."""
    kept = []
    for series in every:
        if why := _why_no_counts(series, every):
            source.notes.add(f"{series} was left out: {why}")
        elif series.cells["count"] or series.is_headed_count:
            kept.append(series)
    for names in lists:
        beside = [one for one in every if (one.beside, one.owner) == (names.beside, names.owner)]
        if any(one in kept for one in beside):
            continue
        unfilled = [one for one in beside if one.label and not _why_no_counts(one, every)]
        if names.has_repeats or not (unfilled or len(names.lines) > 4):
            source.details.add(f"{names} is a list, in which each line counts once")
            _report_odd_cells(names, source)
            yield names
        else:
            kept += unfilled
    for series in every:
        if series in kept or (series.is_row and not series.cells["count"]):
            if _is_unclear(series):
                why = "its numbers may be a count or a score; head them Count, or Points"
                source.refuse(str(series), why)
                continue
            _report_odd_cells(series, source)
            if series.counts.total():
                if series.has_repeats and series.cells.total() < 2 * len(series.lines):
                    source.notes.add(f"{series} has a name twice, and both counts were added")
                if says_total(series.label) and len(kept) == 1 and not series.is_row:
                    series.label = "Count"
                series.lacks_heading = not (series.label or series.is_row) and any(
                    one.label and one.beside == series.beside for one in kept
                )
                yield series
        elif not _why_no_counts(series, every):
            _report_unused(series, source)


def _why_no_counts(series: Series, every: Sequence[Series]) -> str | None:
    if series.is_headed_count and series.cells["count"]:
        return None
    if says_no_counts(series.label) and not says_total(series.label):
        return "its heading says that it holds no counts"
    if series.is_row:
        return None
    others = (one for one in every if one is not series and one.beside == series.beside)
    if series.cells["count"] > 2 and series.is_numbering and series.is_before:
        return "it numbers the rows"
    if all(series.counts[name] == points for name, points in _POINTS.items()):
        return "it holds the poses' points"
    if not any(one.cells["count"] > one.cells["fraction"] for one in others):
        return None
    if series.is_before and not series.label and series.is_numbering and series.cells["count"]:
        return "it numbers the rows"
    if 2 * series.cells["fraction"] >= series.cells.total() > 0:
        return "it holds fractions or percentages"
    if series.cells["marks"] and (series.is_headed_count or not series.label):
        return "it holds tally marks, and the numbers beside it were counted"
    return None


def _is_unclear(series: Series) -> bool:
    """Numbers beside a list of throws are counts only if their heading says so."""
    is_list = series.cells.total() > 3 * len(series.lines)
    are_pairs = not (series.label or series.is_row) and all(len(one) == 2 for one in series.lines)
    return bool(series.lines) and not series.is_headed_count and (is_list or are_pairs)


def _report_unused(series: Series, source: Source) -> None:
    if series.cells["marks"] or series.cells["fraction"] or not series.lines:
        _report_odd_cells(series, source)
    elif series.cells["words"]:
        source.notes.add(f"{series} was left out: it holds words, not counts")
    elif series.label:
        source.notes.add(f"{series} is empty")


def _report_odd_cells(series: Series, source: Source) -> None:
    blank, total = [], series.counts.total()
    for line, outcome, label, text in series.odd:
        place = series.at(f"line {line}")
        try:
            if outcome:
                read_count(text)
                blank.append(line)
            elif says_total(label or series.owner) or (
                whole_number(text) == total and len(+series.counts) > 1
            ):
                source.notes.add(
                    f"{place}: {label or series.owner or text!r} was left out, as a sum"
                )
                if series.lines and whole_number(text) not in (None, total):
                    source.notes.add(f"{series}: its total says {text}, but it adds up to {total}")
            elif says_no_counts(label) or not (is_number(text) or is_marks(text)):
                source.notes.add(f"{place}: {text!r} is no count, so it was left out")
            else:
                read_pose(label)
                raise ValueError("a throw needs two poses")
        except ValueError as error:
            source.refuse(place, error)
    if blank and (total or len(blank) < 3):
        lines = some(sorted(set(blank)))
        source.notes.add(f"{series}: an empty count is taken as 0, on lines {lines}")
    elif blank:
        source.notes.add(f"{series} is empty")
