"""Makes one study of the groups' files, in which throws that came in twice count once."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import product

from scorer.rules.names import name_key
from scorer.stats.groups import Shares, grouped
from scorer.stats.sources import Kind, Source
from scorer.stats.study import By, Omission, Sample, Study
from scorer.stats.sums import is_sum
from scorer.text.terminal import counted

_FEWEST_TO_AGREE = 8
_MOST_APART = 0.4
"""Times the root of the number of pigs. Two sets of separate throws are about 2.1 apart."""


class Choice(StrEnum):
    """What counts for a group that has both photos and a tally."""

    PHOTOS = "photos"
    TALLY = "tally"
    BOTH = "both"


@dataclass(frozen=True)
class Overlap:
    group: str
    agree: bool
    """So closely that they are surely the same throws."""
    choice: Choice
    sentence: str


def study_of(
    sources: Sequence[Source], by: By | None, choices: Mapping[str, Choice]
) -> tuple[Study, list[Overlap]]:
    """`choices` are by the group's name; that of "" is for all. Raises `SwineherdError`."""
    groups, overlaps = grouped(sources, by), []
    wishes = {name_key(name): choice for name, choice in choices.items()}
    _leave_out_copies(groups)
    if by is None:
        _match_strays(groups)
    for name, shares in groups.items():
        if overlap := _chosen(name, shares, wishes.get(name_key(name), wishes.get(""))):
            overlaps.append(overlap)
    study = Study(by or By.FOLDER)
    for name, shares in groups.items():
        study.groups[name] = _total(sample for _, sample in shares)
    study.total = _total(source.total for source in sources)
    for name, sample in list(study.groups.items()):
        if not sample.size and [*sample.left_out] == [Omission.COUNTED_ELSEWHERE]:
            del study.groups[name]
    if by is None and len(study.groups) < 2:
        study.groups.clear()
    return study, overlaps


def _total(samples: Iterable[Sample]) -> Sample:
    return sum(samples, Sample())


def _counts(sample: Sample, of_poses: bool = True) -> Counter[str]:
    counts = sample.poses if of_poses and sample.poses.total() else sample.throws
    return Counter({str(name): count for name, count in counts.items() if count})


def _leave_out(sample: Sample) -> None:
    size = sample.size
    vars(sample).update(vars(Sample()))
    sample.leave_out(Omission.COUNTED_ELSEWHERE, size)


def _leave_out_copies(groups: Mapping[str, Shares]) -> None:
    """A tally that was handed in twice, or one that adds up all the others."""
    firsts: dict[object, tuple[str, Source]] = {}
    tallies = [(name, *one) for name in groups for one in groups[name] if one[0].kind is Kind.TALLY]
    for name, source, sample in tallies:
        group, first = firsts.setdefault(frozenset(_counts(sample).items()), (name, source))
        if sample.size < _FEWEST_TO_AGREE or (group, first.name) == (name, source.name):
            continue
        if group == name:
            source.notes.add(f"its counts for {name} are those of {first.name}, and count once")
            _leave_out(sample)
        else:
            source.notes.add(f"{name} has the very same counts as {group}; both were counted")
    if tallies:
        _, source, largest = max(tallies, key=lambda one: one[2].size)
        others = [_counts(sample) for _, _, sample in tallies if sample is not largest]
        if is_sum(_counts(largest), [], [counts for counts in others if counts]):
            source.notes.add("it is the sum of other tallies, so it was left out")
            _leave_out(largest)


def _match_strays(groups: dict[str, Shares]) -> None:
    """A tally may be named otherwise than its photos. Among many, some agree by chance."""
    kinds = {name: {one.kind is Kind.TALLY for one, _ in groups[name]} for name in groups}
    tallied, pictured = (
        [name for name in kinds if kinds[name] == {is_so}] for is_so in (True, False)
    )
    totals = {name: _total(sample for _, sample in groups[name]) for name in tallied + pictured}
    for stray, name in product(tallied, pictured):
        if not _agree(totals[stray], _as_tallied(totals[stray], totals[name])):
            continue
        if len(totals) == 2:
            for source, _ in groups[stray]:
                source.groups[name] = source.groups.pop(stray)
            groups[name] += groups.pop(stray)
        else:
            groups[stray][0][0].notes.add(
                f"{stray} has nearly the same counts as the photos of {name}, and both were "
                "counted; if they are the same throws, give them one name"
            )


def _as_tallied(tally: Sample, sure: Sample) -> Counter[str]:
    """The photos' counts with the unsure ones, in pigs or in throws as the tally has them."""
    return _counts(sure + sure.best_readings(), bool(tally.poses.total()))


def _agree(tally: Sample, ours: Counter[str]) -> bool:
    theirs = _counts(tally)
    apart = (ours - theirs).total() + (theirs - ours).total()
    return tally.size >= _FEWEST_TO_AGREE and apart <= _MOST_APART * math.sqrt(tally.size)


def _chosen(name: str, shares: Shares, wish: Choice | None) -> Overlap | None:
    written = [sample for source, sample in shares if source.kind is Kind.TALLY]
    read = [sample for source, sample in shares if source.kind is not Kind.TALLY]
    tally, sure = _total(written), _total(read)
    ours, of_poses = _as_tallied(tally, sure), bool(tally.poses.total())
    if not (ours and _counts(tally)):
        return None
    agree = _agree(tally, ours)
    fuller = Choice.PHOTOS if _counts(sure, of_poses).total() >= tally.size else Choice.TALLY
    choice = wish or (fuller if agree else Choice.BOTH)
    for sample in {Choice.PHOTOS: written, Choice.TALLY: read, Choice.BOTH: []}[choice]:
        _leave_out(sample)
    noun = "pig" if of_poses else "throw"
    finding = "agree, so they seem to be the same throws" if agree else "do not agree"
    outcome = {
        Choice.PHOTOS: "Only the photos were counted.",
        Choice.TALLY: "Only the tally was counted.",
        Choice.BOTH: "Both were counted, as separate throws.",
    }
    sizes = f"its tally ({counted(tally.size, noun)}) and photos ({counted(ours.total(), noun)})"
    return Overlap(name, agree, choice, f"{name}: {sizes} {finding}. {outcome[choice]}")
