"""Statistics as lines of text."""

from collections.abc import Iterator, Sequence

from scorer.stats import published
from scorer.stats.figures import Stats
from scorer.stats.frequencies import Frequency, interval, percent
from scorer.stats.ledger import ledger
from scorer.stats.mean_score import MeanScore
from scorer.stats.study import OF_PIGS
from scorer.text.terminal import printable, some, table

_BAR_WIDTH = 16


def stats_lines(stats: Stats) -> Iterator[str]:
    for entry in ledger(stats.sources):
        whose = f" [{some(entry.groups)}]" if stats.groups and entry.groups else ""
        yield printable(f"{entry.name}{whose}: {entry.counted}")
        yield from () if entry.is_photos else (printable(f"  {text}") for text in entry.details)
    if stats.sources:
        yield from (*(printable(overlap.sentence) for overlap in stats.overlaps), "")
    yield f"Throws counted: {stats.throws_counted:,}."
    yield f"Pigs counted: {stats.pigs_counted:,}."
    pigs = {why: count for why, count in stats.left_out.items() if why in OF_PIGS}
    whole = {why: count for why, count in stats.left_out.items() if why not in pigs}
    for noun, left_out in ("records" if stats.sources else "throws", whole), ("pigs", pigs):
        if reasons := ", ".join(f"{count:,} {why}" for why, count in left_out.items()):
            yield f"{noun.capitalize()} left out: {sum(left_out.values()):,} ({reasons})."
    charted = {"Pose": stats.poses, "Throw": stats.throws, "Score": stats.points}
    for title, rows in charted.items():
        if rows[0].share is not None:
            yield from ("", *_frequencies(title, rows))
    if stats.throws_counted or stats.pigs_counted:
        yield from ("", f"█ these pigs   | published: {published.CREDIT}")
    if mean := stats.mean_score:
        yield f"Points a throw: {_mean(mean)}; published {mean.published:.1f}."
    if stats.groups:
        yield from _groups(stats)
    for finding in stats.tests:
        yield from ("", f"{finding.question} {finding.answer}.")
        yield printable(finding.sentence)
        if finding.figure:
            yield f"{finding.figure} ({finding.method})"
    if stats.bias:
        yield from ("", stats.bias)
    if stats.is_incomplete:
        yield from ("", "Something could not be counted, so these figures may be wrong.")
    yield from ("", stats.verdict)
    if stats.players:
        yield from ("", *_players(stats))


def _mean(score: MeanScore | None) -> str:
    if score is None:
        return "-"
    spread = "" if score.low is None else f" ({score.low:.1f}-{score.high:.1f})"
    return f"{score.mean:.1f}{spread}"


def _frequencies(title: str, rows: Sequence[Frequency]) -> list[str]:
    longest = max(max(row.share or 0, row.published) for row in rows)
    cells = [
        (
            *(row.label, row.count, f"{row.expected:.1f}", percent(row.share)),
            *(interval(row), percent(row.published)),
            _bar((row.share or 0) / longest, row.published / longest),
        )
        for row in rows
    ]
    heading = title, "Count", "Expected", "Share", "95% interval", "Published", ""
    return table(heading, cells, "lrrrrrl")


def _groups(stats: Stats) -> Iterator[str]:
    for name, group in stats.groups.items():
        rows = group.poses if group.pigs_counted else group.throws
        if rows[0].share is not None:
            yield from ("", *_frequencies(name, rows))
    cells = [
        (
            *(name, group.throws_counted, group.pigs_counted, _mean(group.mean_score)),
            ((fit := group.test("fit")) and fit.figure) or "-",
            group.answer,
        )
        for name, group in stats.groups.items()
    ]
    heading = "Group", "Throws", "Pigs", "Points a throw (95%)", "Fit", "From the published pigs"
    yield from ("", *table(heading, cells, "lrrrrl"))


def _players(stats: Stats) -> list[str]:
    heading = "Player", "Games", "Wins", "Turns", "Points a turn", "Best turn", "Pig Out rate"
    records = [
        (
            *(one.name, one.games, one.wins, one.turns),
            "-" if one.points_per_turn is None else f"{one.points_per_turn:.1f}",
            *(one.best_turn, percent(one.pig_out_rate)),
        )
        for one in stats.players
    ]
    return table(heading, records, "lrrrrrr")


def _bar(ours: float, theirs: float) -> str:
    bar, mark = ("█" * round(ours * _BAR_WIDTH)).ljust(_BAR_WIDTH), round(theirs * _BAR_WIDTH)
    return f"{bar[:mark]}|{bar[mark:]}"
