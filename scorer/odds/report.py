"""Advice and winning chances as lines of text."""

from collections.abc import Iterator

from scorer.odds.chances import Chances
from scorer.odds.coach import Recommendation
from scorer.text.terminal import table

_CHART_WIDTH = 48


def advice_lines(advice: Recommendation) -> Iterator[str]:
    yield advice.text
    if advice.if_throw is not None:
        banking = "" if advice.if_bank is None else f", {advice.if_bank:.2%} if you bank"
        yield f"Chance of winning: {advice.if_throw:.2%} if you throw{banking}."
    yield (
        f"Chance of a Pig Out: {advice.pig_out_probability:.1%} a throw "
        f"(and of an Oinker, {advice.oinker_probability:.1%})."
    )
    yield advice.basis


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


def _blocks(share: float, width: int) -> str:
    return ("█" * round(share * width)).ljust(width)
