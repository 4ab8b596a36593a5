"""Counts what files hold: the output of `score` and `watch`, tallies, and Kern's own data."""

import posixpath
from collections import Counter, defaultdict
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import BinaryIO

from scorer.rules import Origin
from scorer.rules.names import name_key
from scorer.stats import meaning
from scorer.stats.figures import Stats
from scorer.stats.layouts import plain_rows
from scorer.stats.meaning import Fields
from scorer.stats.rows import Row, read_sections
from scorer.stats.spelling import is_yes, whole_number, word
from scorer.stats.study import By, Landing, Omission, Sample, Study
from scorer.text.terminal import counted, some
from vision.common.errors import SwineherdError
from vision.common.invocation import PROGRAM

_UNCOUNTED = {"nothrow": Omission.NO_THROW, "error": Omission.UNREADABLE}
_SIGNATURE = "status", "throw", "pose_1", "pose_2", "confidence", "gap", "camera_angle"
_OTHER_MOVES = "banked", "called", "skipped"
"""What a game's history lists beside throws."""
_NO_NAME = "(no name)"


class FileCounter:
    """Give it each file with `read`, and then ask for `stats`.

    Without `by`, the groups are those of a `group` column, or else the files.
    """

    def __init__(self, by: By | None = None, *, include_unsure: bool = False) -> None:
        self.problems: list[str] = []
        """The lines that could not be counted."""
        self.notes: list[str] = []
        """What else was passed over, or looks wrong."""
        self._by, self._include_unsure = by, include_unsure
        self._study = Study(by or By.FILE)
        self._read_from: dict[object, str] = {}
        self._crowds = 0

    def read(self, stream: BinaryIO, name: str) -> None:
        """Raises `SwineherdError` if it is no kind of file that can be counted."""

        def note(line: int, text: str) -> None:
            self.notes.append(f"{name}, line {line}: {text}")

        title, sections = read_sections(stream, name)
        for line in title:
            if '"pose"' in line.text:
                self._refuse(name, line.number, "it is cut short or garbled")
            else:
                note(line.number, f"passed over as a title: {line.text[:60]}")
        tables = [plain_rows(section, note) for section in sections]
        if not any(tables):
            self.notes.append(f"{name} holds nothing to count")
        if blank := sorted(
            {r.line for rows in tables for r in rows if r.fields.get("count") == ""}
        ):
            self.notes.append(f"{name}: an empty count is taken as 0, on lines {some(blank)}")
        self._check_grouping(tables, name)
        for row in self._without_repeats(tables, name):
            try:
                if row.fault:
                    raise ValueError(row.fault)
                if warning := self._add(row.fields, self._group_of(row.fields, name)):
                    note(row.line, warning)
            except ValueError as error:
                self._refuse(name, row.line, str(error)[:200])

    def stats(self) -> Stats:
        study = self._study
        if self._by is None and len(study.groups) < 2:
            study.groups.clear()
        study.groups = _shortened(study.groups, paths=study.by in (By.FILE, By.FOLDER))
        return Stats.of_study(study)

    @property
    def hint(self) -> str | None:
        if not self._crowds:
            return None
        photos = counted(self._crowds, "photo")
        return f"`{PROGRAM} score --pigs any` would count the {photos} with more than two pigs"

    def _refuse(self, name: str, line: int, why: str) -> None:
        problem = f"{name}, line {line}: {why}"
        if self.problems[-1:] != [problem]:  # A tally's line comes once for each of its groups.
            self._study.leave_out(Omission.NO_RECORD)
            self.problems.append(problem)

    def _add(self, fields: Fields, group: str) -> str | None:
        """Returns a warning, if the row contradicts itself."""
        study = self._study
        if "status" in fields:
            return self._add_record(fields, group)
        if (action := word(fields.get("action", "thrown"))) in _OTHER_MOVES:
            return None
        if action not in ("thrown", "throw"):
            raise ValueError(f"{fields['action']!r} is not an action of a game's history")
        if "action" in fields and fields.get("origin") == Origin.COMPUTER:
            study.leave_out(Omission.COMPUTER, group)
            return None
        if "action" in fields and "count" in fields:
            if not is_yes(fields["count"]):  # There, `counts` says whether the throw stands.
                study.leave_out(Omission.REMOVED, group)
                return None
            fields = {name: value for name, value in fields.items() if name != "count"}
        if "pose_1" in fields:
            throw = meaning.throw_of(fields)
            study.add(Landing.of(throw, meaning.times_of(fields)), group)
            return meaning.disagreement(fields, throw)
        if "pose" not in fields:
            study.add(meaning.tallied_throw(fields), group)
        elif pig := meaning.tallied_pig(fields):
            study.add(pig, group)
        else:
            times = meaning.times_of(fields)
            study.leave_out(Omission.TOUCHING_PIGS, group, 1 if times is None else times)
        return None

    def _add_record(self, fields: Fields, group: str) -> str | None:
        study, status = self._study, word(fields["status"])
        if status in _UNCOUNTED:
            pigs = fields.get("pigs")
            found = len(pigs) if isinstance(pigs, list) else whole_number(pigs)
            self._crowds += (found or 0) > 2
            study.leave_out(_UNCOUNTED[status], group)
        elif status not in ("scored", "unsure"):
            raise ValueError(
                f"{fields['status']!r} is not a status" if status else "it has no status"
            )
        elif word(fields.get("duplicate_of")):
            study.leave_out(Omission.DUPLICATE, group)
        elif meaning.is_loose(fields):
            self._add_loose(meaning.loose_pigs(fields), group)
        elif status == "scored" or self._include_unsure:
            study.add(Landing.of(throw := meaning.throw_of(fields)), group)
            return meaning.disagreement(fields, throw)
        else:
            study.leave_out(Omission.UNSURE, group)
            with suppress(ValueError):  # It is left out with or without a best reading.
                study.unsure.add(Landing.of(throw := meaning.throw_of(fields)))
                return meaning.disagreement(fields, throw)
        return None

    def _add_loose(self, pigs: meaning.LoosePigs, group: str) -> None:
        study = self._study
        study.add(Landing(pigs.sure), group)
        study.leave_out(Omission.TOUCHING_PIGS, group, pigs.touching)
        if self._include_unsure:
            study.add(Landing(pigs.unsure), group)
        else:
            study.leave_out(Omission.UNSURE_PIGS, group, len(pigs.unsure))
            study.unsure.add(Landing(pigs.unsure))

    def _check_grouping(self, tables: list[list[Row]], name: str) -> None:
        columns = {column for rows in tables for row in rows[:1] for column in row.fields}
        if columns and self._by in (By.PLAYER, By.GAME) and not columns & {self._by, "group"}:
            raise SwineherdError(f"{name} has no {self._by} column to group by; try --by folder")

    def _group_of(self, fields: Fields, name: str) -> str:
        def cell(column: str) -> str:
            value = fields.get(column)
            return "" if value is None else " ".join(str(value).split())

        if self._by is By.FOLDER and (file := cell("file")) and not cell("folder"):
            # A leading apostrophe is what keeps a spreadsheet from taking a name for a formula.
            folder = posixpath.dirname(file.removeprefix("'").replace("\\", "/"))
            return posixpath.normpath(folder) if folder else name
        if self._by is By.GAME and cell("game").isdecimal():
            return f"Game {cell('game')}"
        if self._by in (By.PLAYER, By.GAME):
            return cell(self._by) or cell("group") or _NO_NAME
        if self._by is By.FILE:
            return name
        own = cell("group") or (cell("folder") if self._by else "")
        return own or (_NO_NAME if "group" in fields else name)

    def _without_repeats(self, tables: list[list[Row]], name: str) -> list[Row]:
        """A record, or a whole tally with its heading, counts once however often a file has it."""
        kept, repeats, seen = [], [], set[object]()
        again, elsewhere = list[int](), Counter[str]()
        for rows in tables:
            whole = str([row.fields for row in rows])
            for row in rows:
                source, content = _identity(row.fields)
                if (source, content) in seen or (source is None and whole in seen):
                    repeats.append(row.line)
                    self._study.leave_out(Omission.REPEATED, self._group_of(row.fields, name))
                    continue
                kept.append(row)
                if source is not None:
                    again += [row.line] if source in seen else []
                    seen |= {source, (source, content)}
                    elsewhere[self._read_from.setdefault((source, content), name)] += 1
            seen.add(whole)
        if repeats:
            lines = f"{counted(len(repeats), 'repeated record')} left out, on lines {some(repeats)}"
            self.notes.append(f"{name}: {lines}")
        if again:
            self.notes.append(
                f"{name}: lines {some(again)} repeat a photo with another reading; both count"
            )
        self.notes += [
            f"{name} repeats {counted(count, 'record')} of {other}; both count"
            for other, count in elsewhere.items()
            if other != name
        ]
        return kept


def _identity(fields: Fields) -> tuple[object, object]:
    """Which photo or throw a record is of, and what it says. None for a row of a tally."""
    if "status" in fields and fields.get("file"):
        source = [fields.get(column) for column in ("file", "time_s", "taken", "group")]
    elif "action" in fields and fields.get("move"):
        source = [fields.get(column) for column in ("game", "move", "time")]
    else:
        return None, None
    return str(source), str([fields.get(column) for column in (*_SIGNATURE, "pigs")])


def _shortened(groups: dict[str, Sample], paths: bool) -> dict[str, Sample]:
    """Without the folders and the suffix that all share. Spellings of one name are one group."""
    names = list(groups)
    if paths and names:
        parts = [PurePosixPath(name.replace("\\", "/")).parts or (name,) for name in names]
        shared = len(posixpath.commonprefix([each[:-1] for each in parts]))
        names = ["/".join(each[shared:]) for each in parts]
        stems = [name.removesuffix(Path(name).suffix) for name in names]
        if len(set(stems)) == len(stems) and all(
            n.endswith((".csv", ".jsonl", ".txt")) for n in names
        ):
            names = stems
    merged: dict[str, Sample] = defaultdict(Sample)
    spellings: dict[str, str] = {}
    for name, sample in zip(names, groups.values(), strict=True):
        merged[spellings.setdefault(name_key(name).rstrip("."), name)] += sample
    return merged
