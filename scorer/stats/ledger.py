"""What was counted from each file, in few enough rows to read."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from scorer.stats.sources import Kind, Source
from scorer.stats.study import Sample
from scorer.text.terminal import counted


class Entry(NamedTuple):
    """One file, or all the photos of one folder."""

    name: str
    groups: list[str]
    counted: str
    details: list[str]
    notes: list[str]
    problems: list[str]
    is_photos: bool


def ledger(sources: Sequence[Source], group: str | None = None) -> Iterator[Entry]:
    """Of everything, or of one group's share."""

    def row(source: Source) -> object:
        return (source.path.parent, *source.groups) if source.kind is Kind.PHOTO else id(source)

    wanted = [one for one in sources if group is None or group in one.groups]
    wanted.sort(
        key=lambda one: (one.kind is Kind.OTHER, one.path.parent, one.kind is not Kind.PHOTO)
    )
    for _, run in groupby(wanted, row):
        files = list(run)
        first, totals = (
            files[0],
            [one.total if group is None else one.groups[group] for one in files],
        )
        whole = _sizes(sum(totals, Sample())) or "nothing"
        if len(files) == 1:
            remarks = first.details.all(), first.notes.all(), first.problems.all()
            yield Entry(first.name, [*first.groups], whole, *remarks, is_photos=False)
            continue
        folder = first.name.rpartition("/")[0]
        name = counted(len(files), "photo") + (f" in {folder}" if folder else "")
        details, notes, problems = (
            [f"{one.path.name}: {text}" for one in files for text in getattr(one, kind).all()]
            for kind in ("details", "notes", "problems")
        )
        yield Entry(name, [*first.groups], whole, details, notes, problems, is_photos=True)


def _sizes(sample: Sample) -> str:
    sizes = (sample.poses.total(), "pig"), (sample.throws.total(), "throw")
    whole = (" in " if sizes[0][0] == 2 * sizes[1][0] else ", and ").join(
        counted(*size) for size in sizes if size[0]
    )
    if left_out := ", ".join(f"{n:,} {why}" for why, n in sample.left_out.items()):
        return f"{whole or 'nothing'} (left out: {left_out})"
    return whole
