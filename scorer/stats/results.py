"""Counts files that have a record for each throw, one record at a time.

Those are the output of `score`, `watch` and `history export`, Kern's data, and lists of two poses.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from pydantic_core import from_json

from scorer.stats.meaning import USED, Fields, meaning_of
from scorer.stats.repeats import Seen, identified
from scorer.stats.sheets import Sheet
from scorer.stats.sources import Source, Whose, within
from scorer.stats.spelling import column, outcome_named, says_total, whole_number, word
from scorer.stats.study import By, Omission, Sample
from scorer.text.terminal import counted, some

_LAYOUTS = {"status", "pose"}, {"pose_1", "pose_2"}, {"black", "pink"}
_KERNS_CODES = "side_dot", "side_no_dot", "trotter", "razorback", "snouter", "jowler", "touching"
_KERNS_POSES = {str(code): pose for code, pose in enumerate(_KERNS_CODES, 1)}

Samples = dict[Whose, Sample]


def is_heading_of_results(cells: Sequence[str]) -> bool:
    return any(layout <= set(map(column, cells)) for layout in _LAYOUTS)


class Results:
    """Adds one file's records to its `source`. Call `finish` after the last."""

    def __init__(self, source: Source, seen: Seen, by: By | None, include_unsure: bool) -> None:
        self._source, self._seen, self._include_unsure = source, seen, include_unsure
        self._owner = by.value if by in (By.PLAYER, By.GAME) else "group"
        self._beside = source.path.parent
        self._sheet = ""
        self._lists: list[Samples] = [defaultdict(Sample)]
        """What each heading has under it, where rows do not say which photo they are about."""
        self._again: Samples = defaultdict(Sample)
        """Of photos that have come before, which are repeats if their readings mostly agree."""
        self._repeats, self._agreeing = Counter[tuple[Whose, str]](), 0
        self._pigs: dict[str, tuple[int, dict[object, Fields]]] = {}
        """Where each pig has a row: the rows of the photos that still lack some."""

    def add_json(self, lines: Iterable[str]) -> None:
        for line, text in enumerate(lines, 1):
            try:
                fields = from_json(text, cache_strings="keys")
                fields["status"] = fields.get("status") or ""
            except (ValueError, AttributeError):
                if '"' in text and ":" in text:
                    self._refuse(line, "it is cut short or garbled")
                elif text.strip():
                    self._note(line, f"passed over, as it is no result: {text[:60]}")
                continue
            try:
                self.add(line, fields)
            except ValueError as error:
                self._refuse(line, error)

    def add_sheet(self, sheet: Sheet) -> None:
        names: list[str] = []
        self._sheet = sheet.name
        for line, cells in sheet.rows:
            fields = dict(zip(names, cells, strict=False))
            if "black" in fields:
                poses = (fields.get(pig, "") for pig in ("black", "pink"))
                fields["pose_1"], fields["pose_2"] = (_KERNS_POSES.get(p, p) for p in poses)
            try:
                if len(cells) > len(names) and any(map(word, cells[len(names) :])):
                    raise ValueError("it has more cells than the heading")
                self.add(line, fields)
            except ValueError as error:
                if is_heading_of_results(cells):
                    names = self._headed(line, cells)
                else:
                    self._passed_over(line, cells, str(error) if names else None)

    def add(self, line: int, fields: Fields) -> None:
        """A record, or one of its pigs. Raises ValueError if it makes no sense."""
        if "pose" not in fields or word(fields.get("status")) not in ("scored", "unsure"):
            self._count(line, fields)
            return
        photo = identified(fields, self._beside)[0] or str(line)
        pigs = self._pigs.setdefault(photo, (line, {}))[1]
        if pigs.setdefault(fields.get("pig") or line, fields) is not fields:
            self._note(line, "this pig is listed twice, and counts once")
        if len(pigs) == whole_number(fields.get("pigs")):
            self._count_pigs(photo)

    def finish(self) -> None:
        for photo in list(self._pigs):
            self._count_pigs(photo)
        source, repeats = self._source, self._repeats.total()
        for place, samples in enumerate(self._lists):
            if samples and samples in self._lists[:place]:
                source.notes.add("a list of throws comes twice, and counts once")
            else:
                _merge(samples, source)
        first = some([*dict.fromkeys(file for _, file in self._repeats)])
        if 2 * self._agreeing > repeats:
            for (whose, _), count in self._repeats.items():
                source.samples[whose].leave_out(Omission.REPEATED, count)
            source.notes.add(
                f"{counted(repeats, 'repeated record')} left out, as counted in {first}"
            )
        elif repeats:
            _merge(self._again, source)
            source.notes.add(
                f"{counted(repeats, 'photo')} with the same name as in {first}, "
                "but other readings, counted as other photos"
            )

    def _headed(self, line: int, cells: list[str]) -> list[str]:
        names = [column(cell) for cell in cells]
        names = [f"#{n}" if name in names[:n] else name for n, name in enumerate(names)]
        used = {*USED, self._owner, "group", "file", "throw"}
        spare = [c for c, name in zip(cells, names, strict=True) if c and name not in used]
        if spare and not {"status", "action", "black"} & set(names):
            advice = "each row is one throw, unless a column is headed Count"
            self._note(line, f"the columns {', '.join(spare)} were not used: {advice}")
        self._lists.append(defaultdict(Sample))
        return names

    def _passed_over(self, line: int, cells: list[str], fault: str | None) -> None:
        """`fault` is None above the heading."""
        labels = [cell for cell in cells if any(map(str.isalpha, cell))]
        if not any(map(word, cells)):
            return
        if fault is None:
            self._note(line, f"passed over as a title: {' '.join(filter(None, cells))[:60]}")
        elif not any(map(outcome_named, labels)) and (
            says_total(labels[0]) if labels else not all(cells)
        ):
            self._note(line, "passed over as a row of totals")
        else:
            self._refuse(line, fault)

    def _count_pigs(self, photo: str) -> None:
        line, pigs = self._pigs.pop(photo)
        rows = list(pigs.values())
        if (found := whole_number(rows[0].get("pigs"))) not in (None, len(rows)):
            self._note(line, f"its photo has {found} pigs, but the file has rows for {len(rows)}")
        try:
            self._count(line, {**rows[0], "pigs": rows})
        except ValueError as error:
            self._refuse(line, error)

    def _count(self, line: int, fields: Fields) -> None:
        meaning = meaning_of(fields, self._include_unsure)
        if meaning.warning:
            self._note(line, meaning.warning)
        identity, folder = identified(fields, self._beside)
        whose = Whose(self._name(fields), folder)
        reading = (
            meaning.landing.name or meaning.unsure.name,
            meaning.landing.poses or meaning.unsure.poses,
        )
        if not identity:
            meaning.add_to(self._lists[-1][whose])
        elif earlier := self._seen.earlier(identity + whose.name, reading, self._source.name):
            self._repeats[whose, earlier.file] += 1
            self._agreeing += earlier.agrees
            meaning.add_to(self._again[whose])
        else:
            meaning.add_to(self._source.samples[whose])

    def _name(self, fields: Fields) -> str:
        name: Any = fields.get(self._owner) or fields.get("group")
        if not name:
            return ""
        name = " ".join(str(name).split())
        return f"Game {name}" if self._owner == By.GAME and name.isdecimal() else name

    def _note(self, line: int, text: str) -> None:
        self._source.notes.add(f"{self._line(line)}: {text}")

    def _refuse(self, line: int, why: object) -> None:
        self._source.refuse(self._line(line), why)

    def _line(self, line: int) -> str:
        return within(self._sheet, f"line {line}")


def _merge(samples: Samples, source: Source) -> None:
    for whose, sample in samples.items():
        source.samples[whose] += sample
