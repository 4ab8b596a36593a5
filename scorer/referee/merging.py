"""Tells whether a new sighting is of a throw that has been reported already.

The watcher tells the camera's throws apart, and a person their own entries. Between sources, only
time can: a throw that was reported after the new one may have been made is its *rival*. A rival
that agrees is the same throw, and one that differs makes a question.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from scorer.referee.choices import alike
from scorer.referee.sighting import Sighting
from scorer.rules import Origin

REMEMBERED = 12
"""The latest throws, which are all that a late report can be of."""


@dataclass(frozen=True)
class Report:
    """When a throw became known, by the computer's clock, and which sources have had their say."""

    sighting: str
    at: float
    origins: tuple[Origin, ...]


class Rival(NamedTuple):
    known: Sighting
    is_same: bool


def rival_of(
    new: Sighting,
    since: float,
    suspects: Collection[str | None],
    reports: Sequence[Report],
    find: Callable[[str], Sighting | None],
) -> Rival | None:
    """`new` was thrown after `since`. `suspects` name throws that are rivals whatever their time.

    `find` gives a throw as it now stands, if it does.
    """
    origin = new.evidence.origin

    def rivals() -> Iterator[Rival]:
        for report in reports:
            is_suspect, has_spoken = report.sighting in suspects, origin in report.origins
            # Two phones may photograph one throw, or one phone two throws in quick succession.
            overlaps = report.at > since and (origin is Origin.PHOTO or not has_spoken)
            if (is_suspect or overlaps) and (known := find(report.sighting)):
                agree = not (new.throw and known.throw) or alike(new.throw, known.throw)
                yield Rival(known, agree and (is_suspect or not has_spoken))

    return max(rivals(), key=lambda rival: rival.is_same, default=None)


def noted(reports: Sequence[Report], name: str, origin: Origin, now: float) -> tuple[Report, ...]:
    """The reports, once that source has had its say on the throw of that name."""
    if all(report.sighting != name for report in reports):
        return (*reports, Report(name, now, (origin,)))[-REMEMBERED:]
    return tuple(
        replace(one, origins=(*one.origins, origin)) if one.sighting == name else one
        for one in reports
    )


def in_words(known: Sighting) -> str:
    what = f"the {known.throw.label}" if known.throw else "the throw"
    how = {Origin.CAMERA: "the camera saw", Origin.PHOTO: "was photographed"}
    return f"{what} that {how.get(known.evidence.origin, 'was entered by hand')}"
