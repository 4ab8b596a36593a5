"""Advice, statistics and winning chances as lines of text."""

from collections.abc import Iterator, Sequence

from scorer.odds import published
from scorer.odds.chances import Chances
from scorer.odds.coach import Advice
from scorer.odds.stats import Frequency, Stats
from scorer.terminal import table

_CHART_WIDTH = 48


def advice_lines(advice: Advice) -> Iterator[str]:
    yield advice.text
    if advice.if_throw is not None:
        banking = "" if advice.if_bank is None else f", {advice.if_bank:.2%} if you bank"
        yield f"Chance of winning: {advice.if_throw:.2%} if you throw{banking}."
    yield (
        f"Chance of a Pig Out: {advice.pig_out_probability:.1%} a throw "
        f"(and of an Oinker, {advice.oinker_probability:.1%})."
    )
    yield advice.basis


def stats_lines(stats: Stats, counted: str = "throws") -> Iterator[str]:
    """`counted` is what was left out: throws, or photos."""
    yield f"Throws counted: {stats.throws_counted:,}."
    if stats.left_out or counted != "throws":
        reasons = ", ".join(f"{count:,} {why}" for why, count in stats.left_out.items())
        left_out = f"{counted.capitalize()} left out: {sum(stats.left_out.values()):,}"
        yield f"{left_out} ({reasons})." if reasons else f"{left_out}."
    if stats.throws_counted:
        for title, rows in ("Pose", stats.poses), ("Throw", stats.throws), ("Score", stats.points):
            yield from ("", *_frequencies(title, rows))
        yield from ("", f"█ these pigs   | published: {published.CREDIT}")
    yield from ("", stats.verdict)
    if stats.players:
        heading = "Player", "Games", "Wins", "Turns", "Points a turn", "Best turn", "Pig Out rate"
        records = [
            (
                *(one.name, one.games, one.wins, one.turns),
                "-" if one.points_per_turn is None else f"{one.points_per_turn:.1f}",
                one.best_turn,
                _percent(one.pig_out_rate),
            )
            for one in stats.players
        ]
        yield from ("", *table(heading, records, "lrrrrrr"))


def chances_lines(chances: Chances) -> Iterator[str]:
    """A bar for each player, growing and shrinking down the page."""
    if not chances.points:
        yield "There are no winning chances for a player alone, or for a game this large."
        return
    width = max(4, _CHART_WIDTH // max(4, len(chances.players)))
    rows = [
        (*(f"{chance:4.0%} {_blocks(chance, width)}" for chance in moment.chances), moment.text)
        for moment in chances.points
    ]
    yield "Chance of winning, throw by throw"
    yield from table((*chances.players, "After"), rows)
    yield chances.basis


def _frequencies(title: str, rows: Sequence[Frequency]) -> list[str]:
    longest = max(max(row.share or 0, row.published) for row in rows)
    cells = [
        (
            *(row.label, row.count, _percent(row.share)),
            _interval(row),
            _percent(row.published),
            _bar((row.share or 0) / longest, row.published / longest),
        )
        for row in rows
    ]
    return table((title, "Count", "Share", "95% interval", "Published", ""), cells, "lrrrrl")


def _interval(row: Frequency) -> str:
    digits = 2 if row.high < 0.005 else 1
    return f"{row.low * 100:.{digits}f}-{row.high:.{digits}%}"


def _percent(share: float | None) -> str:
    if share is None:
        return "-"
    return f"{share:.2%}" if 0 < share < 0.001 else f"{share:.1%}"


def _blocks(share: float, width: int) -> str:
    return ("█" * round(share * width)).ljust(width)


def _bar(ours: float, theirs: float, width: int = 16) -> str:
    bar, mark = _blocks(ours, width), round(theirs * width)
    return f"{bar[:mark]}|{bar[mark:]}"
