"""Brings every layout of table to one: a row for each record, throw or tallied count."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterator

from scorer.rules import ThrowName
from scorer.stats.rows import Row, Section
from scorer.stats.spelling import (
    is_name,
    is_number,
    pair_named,
    pose_named,
    throw_named,
    whole_number,
    word,
)
from vision.reading import Pose

_KERN_POSES = {
    "1": Pose.SIDE_DOT,
    "2": Pose.SIDE_NO_DOT,
    "3": Pose.TROTTER,
    "4": Pose.RAZORBACK,
    "5": Pose.SNOUTER,
    "6": Pose.LEANING_JOWLER,
    "7": "touching",
}
_OWNERS = "group", "player", "game"
_STATUSES = "scored", "unsure", "nothrow", "error"
_TOTAL = re.compile("(grand|sub)?totals?.{0,12}|sum|average|mean|all")
_NO_COUNTS = re.compile(
    "(#.*|throw|roll|trial|no|id|points|date|notes?|comments?"
    "|.*(expected|percent|share|published|kern|probability|relative).*)"
)

Note = Callable[[int, str], None]


def plain_rows(section: Section, note: Note) -> list[Row]:
    """`note` is told of each line or column that is passed over, and why."""
    if section.is_json:
        return [row._replace(fields={"status": None} | row.fields) for row in section.rows]
    rows = []
    last = max((row.line for row in section.rows if not _is_bare(row)), default=math.inf)
    for row in section.rows:
        if row.line > last or _is_called_total(row):
            note(row.line, "passed over as a row of totals")
        else:
            rows.append(row)
    names = section.labels.keys()
    if not rows or "status" in names:
        return _pigs_gathered(rows) if "pose" in names else rows
    if {"black", "pink"} <= names:
        return [_from_kern(row) for row in rows]
    if sum(map(is_name, names)) > 3:
        rows = list(_names_across(section, rows))
    elif "count" not in names and section.delimiter:
        rows = _groups_across(section, rows, note)
    return _outcomes_told_apart(rows)


def _labels(row: Row) -> list[str]:
    return [word(cell) for cell in row.fields.values() if word(cell) and not is_number(cell)]


def _is_called_total(row: Row) -> bool:
    if not (labels := _labels(row)) or word(row.fields.get("status")) in _STATUSES:
        return False
    if any(map(is_name, labels)):
        return word(row.fields.get("group")) in ("total", "all")
    return bool(_TOTAL.fullmatch(labels[0])) or labels[0].startswith("total")


def _is_bare(row: Row) -> bool:
    """Numbers alone, which at the foot of a table are sums, unless any row may be so."""
    may_be_numbers = "black" in row.fields or any(map(is_name, row.fields))
    return bool(row.fields) and not may_be_numbers and not _labels(row)


def _pigs_gathered(rows: list[Row]) -> list[Row]:
    """From a row for each pig, in any order, to a record for each photo."""
    records, copies = [], defaultdict[object, list[dict[object, object]]](list)
    for row in rows:
        fields = row.fields
        photo = fields.get("file") or row.line, fields.get("time_s"), fields.get("taken")
        pig = fields.get("pig") or row.line
        # A pig's number that comes again belongs to a repeat of the record.
        pigs = next((copy for copy in copies[photo] if pig not in copy), None)
        if row.fault or pigs is None:
            pigs = {}
            copies[photo] += [] if row.fault else [pigs]
            records.append((row, pigs))
        pigs[pig] = fields
    return [
        row._replace(
            fields=row.fields | {"found": row.fields.get("pigs"), "pigs": [*pigs.values()]}
        )
        for row, pigs in records
    ]


def _from_kern(row: Row) -> Row:
    first, second = (_KERN_POSES.get(row.fields[pig], row.fields[pig]) for pig in ("black", "pink"))
    return row._replace(fields={"pose_1": first, "pose_2": second})


def _names_across(section: Section, rows: list[Row]) -> Iterator[Row]:
    """A column for each pose or throw. A row is a group, or the pose of the other pig."""
    others = [name for name in section.labels if not is_name(name) and not _TOTAL.fullmatch(name)]
    owner = next((name for name in others if name in _OWNERS), others[0] if others else "")
    for row in rows:
        label = row.fields.get(owner, "")
        whose = {owner if owner in ("player", "game") else "group": label}
        for name in [] if row.fault else filter(is_name, section.labels):
            what = (
                {"pose_1": label, "pose_2": name}
                if pose_named(label)
                else {"outcome": name} | whose
            )
            yield Row(row.line, what | {"count": row.fields[name]})
        if row.fault:
            yield row


def _groups_across(section: Section, rows: list[Row], note: Note) -> list[Row]:
    """A row for each pose or throw, and a column of counts for each group."""
    named = [name for name in section.labels if any(is_name(row.fields[name]) for row in rows)]
    spare = [
        name
        for name, label in section.labels.items()
        if name not in (*named, *_OWNERS, "folder", "contact", "touching")
        and not _NO_COUNTS.fullmatch(name)
        and "%" not in label
        and _may_be_counts([row.fields[name] for row in rows])
    ]
    if not spare or not named or "action" in section.labels:
        return rows
    outcomes = {tuple(word(row.fields[name]) for name in named) for row in rows}
    first = [row.fields[spare[0]] for row in rows]
    is_numbered = spare[0] == next(iter(section.labels)) and _run_from_one(first)
    if len(outcomes) < len(rows) or is_numbered:
        ignored = ", ".join(section.labels[name] for name in spare)
        note(rows[0].line, f"each row counts once; if {ignored} holds counts, call it count")
        return rows
    groups = [name for name in spare if not _TOTAL.fullmatch(name)] or spare[:1]
    return [
        row._replace(
            fields=row.fields
            | {"count": row.fields[name]}
            | ({"group": section.labels[name]} if len(groups) > 1 else {})
        )
        for row in rows
        for name in (groups[:1] if row.fault else groups)
    ]


def _may_be_counts(cells: list[str]) -> bool:
    """Odd spellings and tally marks too, so that they are refused by name."""
    return any(re.match(r"\W*\d|[|/Il ]+$", cell) for cell in cells)


def _run_from_one(cells: list[str]) -> bool:
    return all(whole_number(cell) == place for place, cell in enumerate(cells, 1))


def _outcomes_told_apart(rows: list[Row]) -> list[Row]:
    """A Razorback is a throw in a tally that has Pig Outs, and otherwise one pig's pose."""
    touching = None, ThrowName.OINKER, ThrowName.PIGGYBACK
    outcomes = [row.fields.get("outcome") for row in rows]
    of_pigs = any(pose_named(each) and not throw_named(each) for each in outcomes)
    of_throws = any(throw_named(each) not in touching and not pose_named(each) for each in outcomes)
    kind = "throw" if of_throws and not of_pigs else "pose"
    for row, outcome in zip(rows, outcomes, strict=True):
        if outcome is not None and "pose_1" not in row.fields:
            row.fields[kind] = outcome
    if any(pair_named(row.fields.get("pose")) for row in rows):
        # Throws written out one to a line.
        return [row._replace(fields=_as_two_poses(row.fields)) for row in rows]
    return rows


def _as_two_poses(fields: dict[str, object]) -> dict[str, object]:
    written = fields.get("pose")
    first, second = pair_named(written) or (written, None)
    others = {name: value for name, value in fields.items() if name != "pose"}
    return others | {"pose_1": first, "pose_2": second}
