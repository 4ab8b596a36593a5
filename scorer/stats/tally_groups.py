"""Says whose each series of a file is, leaves out sums and copies, and counts the rest."""

import re
from collections.abc import Iterator

from scorer.rules import Throw, ThrowName, pose_label
from scorer.stats.meaning import TOUCHING
from scorer.stats.series import Series
from scorer.stats.sources import Source, Whose
from scorer.stats.spelling import Outcome, is_heading, read_pose, says_total, throw_named, word
from scorer.stats.study import Landing, Omission, Sample
from scorer.stats.sums import is_percentages, is_sum
from scorer.text.terminal import counted
from vision.reading import Pose

_ROUND = re.compile(r"(trial|round|day|set|try|go|run|test)\d+")
_NAMED_GROUP = re.compile(r"(?i)(?:group|team)(?: name)? ?: ?(.+)")
_NEIGHBOURS = 300


def count_series(every: list[Series], source: Source) -> None:
    groups = dict(zip(every, _group_names(every), strict=True))
    kept = _without_sums(groups, source)
    for series in kept:
        sample = _counted(series, source)
        noun = "pig" if sample.poses.total() else "throw"
        source.details.add(f"{series}: {counted(sample.size, noun)}")
        source.samples[Whose(groups[series])] += sample


def _group_names(every: list[Series]) -> Iterator[str]:
    """The first that tells series apart, of their headings, and their titles or sheets."""
    labels = ["" if _is_plain(one.label) else one.label for one in every]
    named = [_NAMED_GROUP.fullmatch(one.title) for one in every]
    titles = [found[1] if found else one.title for found, one in zip(named, every, strict=True)]
    outer = max([one.sheet for one in every], titles, key=lambda names: len(set(names)))
    for place, series in enumerate(every):
        varying = (names[place] for names in (labels, outer) if len(set(names)) > 1)
        given = titles[place] if named[place] else ""
        yield series.owner or next(filter(None, varying), given)


def _is_plain(label: str) -> bool:
    """Whether it names no group."""
    return is_heading(label) or bool(_ROUND.fullmatch(word(label)))


def _without_sums(groups: dict[Series, str], source: Source) -> list[Series]:
    kept: list[Series] = []
    totals = [one for one, name in groups.items() if says_total(name)]
    totals = totals if len(totals) < len(groups) else []
    firsts: dict[object, Series] = {}
    for series, name in groups.items():
        may_be_copy = series.label and not _ROUND.fullmatch(word(series.label))
        key = (word(name), frozenset(series.counts.items())) if may_be_copy else series
        if (first := firsts.setdefault(key, series)) is not series:
            source.notes.add(f"{series} repeats {first}, so it was left out")
        elif series not in totals:
            kept.append(series)
    parts = [one.counts for one in kept]
    for series in totals:
        source.notes.add(f"{series} is a total, so it was left out")
        if series.counts not in parts and not any(
            is_sum(series.counts, [], parts[start:])
            for start in range(min(len(parts), _NEIGHBOURS))
        ):
            source.notes.add(f"{series} is called a total, but is not the sum of the others")
    for series in list(kept) if len(kept) <= _NEIGHBOURS else ():
        place, parts = kept.index(series), [one.counts for one in kept]
        if is_sum(series.counts, parts[:place], parts[place + 1 :]):
            source.notes.add(f"{series} is the sum of others, so it was left out")
        elif place and is_percentages(series.counts, parts[place - 1]):
            source.notes.add(f"{series} is {kept[place - 1]} in percent, so it was left out")
        elif series.lacks_heading:
            why = (
                "there are more cells than the heading names; give these a name if they are counts"
            )
            source.refuse(str(series), why)
        else:
            continue
        kept.remove(series)
    return kept


def _counted(series: Series, source: Source) -> Sample:
    """A Razorback is a throw in a tally that has Pig Outs, and otherwise one pig's pose."""
    names = {outcome[0] for outcome in series.lines if len(outcome) == 1} - {*TOUCHING}
    has_pairs = any(len(outcome) == 2 for outcome in series.lines)
    has_sides = not names.isdisjoint([Pose.SIDE_DOT, Pose.SIDE_NO_DOT])
    has_throws = series.of_throws or bool(names - {*Pose, ThrowName.SIDER})
    of_throws, sample = has_pairs or (has_throws and not has_sides), Sample()
    for outcome, times in series.counts.items():
        try:
            if of_throws:
                # Where only some throws give their poses, those would be no fair sample.
                landing = _throw(outcome, times)
                sample.add(landing._replace(poses=()) if names else landing)
            elif outcome[0] in TOUCHING:
                sample.leave_out(Omission.TOUCHING_PIGS, times)
            else:
                sample.add(Landing((read_pose(str(outcome[0])),), times=times))
        except ValueError as error:
            if times:
                source.refuse(series.at(f"line {series.lines[outcome]}"), error)
    missing = [pose_label(pose) for pose in Pose if pose not in names]
    if not of_throws and 0 < len(missing) < 3:
        source.notes.add(f"{series} has no count of {' or '.join(missing)}, which is taken as 0")
    return sample


def _throw(outcome: Outcome, times: int) -> Landing:
    """Raises ValueError."""
    if touching := [TOUCHING[ThrowName(name)] for name in outcome if name in TOUCHING]:
        return Landing.of(touching[0], times)
    if len(outcome) == 2:
        return Landing.of(Throw(read_pose(str(outcome[0])), read_pose(str(outcome[1]))), times)
    if len(outcome) > 2 or (name := throw_named(outcome[0])) is None:
        raise ValueError("a throw needs two poses")
    points = None if name is ThrowName.MIXED_COMBO else Throw.named(name).points
    return Landing((), name, points, times)
