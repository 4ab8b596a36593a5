"""Statistics as charts. The report and the game's Statistics page show the very same markup.

Bars and lines are inline SVG without `style` attributes, which the page's policy forbids.
"""

import math
from base64 import b64encode
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from scorer.stats import published
from scorer.stats.frequencies import Frequency, interval, percent
from scorer.stats.ledger import ledger
from scorer.stats.study import Omission
from scorer.text.terminal import counted, printable
from vision.common.intervals import Z_95

STATIC = files("scorer") / "web" / "static"
_MOST_POINTS = 150
_FEWEST_TO_SETTLE = 10
_OMISSIONS = {
    Omission.UNSURE: ("Unsure throws", "Read with a doubt, as rare throws more often are."),
    Omission.UNSURE_PIGS: ("Unsure pigs", "Read with a doubt, as rare poses more often are."),
    Omission.TOUCHING_PIGS: ("Touching pigs", "One may hold the other up. Kern left them out too."),
    Omission.NO_THROW: ("No throw seen", "Any throw that was missed there is lost."),
    Omission.UNREADABLE: ("Unreadable files", "Fewer throws, but no reason to expect a bias."),
    Omission.DUPLICATE: ("Likely duplicates", "The same throw again, so nothing is lost."),
    Omission.REPEATED: ("Repeated records", "Already counted, so nothing is lost."),
    Omission.NO_RECORD: ("Lines not understood", "Whatever they held is missing."),
    Omission.REMOVED: ("Removed throws", "Struck out by the players."),
    Omission.COMPUTER: ("The computer’s throws", "No real pigs were thrown."),
    Omission.COUNTED_ELSEWHERE: ("Pigs handed in twice", "They are counted from another file."),
    Omission.VOID: ("Void throws", "Thrown after a correction had ended the turn."),
}


class Settling(NamedTuple):
    """One pose's share as the pigs add up, in a square of 100 with its origin at the top left."""

    pose: Frequency
    top: float
    """The share at the top edge."""
    line: str
    luck: str
    """The outline of where luck keeps 95% of the published pigs' shares."""
    published_y: float


def report_page(stats: object, title: str) -> str:
    """Of a `Stats`, which only the templates look into."""
    return templates().get_template("report.html").render(stats=stats, title=printable(title))


def report_charts(stats: object) -> str:
    """The body of the report, for a page that has css/stats.css."""
    return templates().get_template("charts.html").render(stats=stats)


@cache
def templates() -> Environment:
    made = Environment(
        loader=PackageLoader("scorer.stats"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    made.filters |= {
        "percent": percent,
        "interval": lambda row: interval(row).replace("-", "–"),
        "thousands": "{:,}".format,
        "tenths": "{:,.1f}".format,
        "counted": counted,
        "along": lambda value, most: f"{100 * (value or 0) / most:.2f}%",
    }
    made.globals |= {
        "credit": published.CREDIT,
        "data_uri": _data_uri,
        "static_text": lambda path: STATIC.joinpath(*path.split("/")).read_text("utf-8"),
        "longest": _longest,
        "settling": _settling,
        "omission": _omission,
        "ledger": ledger,
    }
    return made


@cache
def _data_uri(path: str, kind: str) -> str:
    content = STATIC.joinpath(*path.split("/")).read_bytes()
    return f"data:{kind};base64,{b64encode(content).decode()}"


def _longest(rows: Iterable[Frequency]) -> float:
    """The share that a full-length bar stands for."""
    return max(max(row.high if row.share is not None else 0, row.published) for row in rows) or 1


def _omission(why: str) -> tuple[str, str]:
    """What it is called, and what leaving it out does."""
    return next((words for known, words in _OMISSIONS.items() if known == why), (why, ""))


def _settling(poses: Iterable[Frequency], sequence: Sequence[str]) -> list[Settling]:
    total = len(sequence)
    if total < _FEWEST_TO_SETTLE:
        return []
    step = math.ceil(total / _MOST_POINTS)
    so_far, moments = Counter[str](), {}
    for start in range(0, total, step):
        so_far.update(sequence[start : start + step])
        moments[so_far.total()] = so_far.copy()

    def chart(pose: Frequency) -> Settling:
        theirs, shares = pose.published, {n: seen[pose.name] / n for n, seen in moments.items()}
        luck = {n: Z_95 * math.sqrt(theirs * (1 - theirs) / n) for n in moments}
        # The wild start may run off the chart; the later three quarters never do.
        later = [max(shares[n], theirs + luck[n]) for n in moments if n >= total / 4]
        top = min(1.0, math.ceil(max(later) * 1.25 * 20) / 20)

        def y(share: float) -> float:
            return round(100 - 100 * min(max(share / top, 0), 1), 1)

        def points(values: Iterable[tuple[int, float]]) -> str:
            return " ".join(f"{100 * n / total:.1f},{y(share)}" for n, share in values)

        upper = [(n, theirs + reach) for n, reach in luck.items()]
        lower = [(n, theirs - reach) for n, reach in reversed(luck.items())]
        return Settling(pose, top, points(shares.items()), points(upper + lower), y(theirs))

    return [chart(pose) for pose in poses]
