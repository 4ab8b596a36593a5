"""Tells whether a new sighting is of a throw that has been reported already.

The watcher tells the camera's throws apart, and a person their own entries. Between sources, only
time can: each report gives a span in which its throw was made, and two whose spans overlap are
*rivals*. Rivals that agree are one throw, and any others make a question.
"""

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import NamedTuple

from scorer.referee.choices import alike
from scorer.referee.queue import Queue, Report
from scorer.referee.sighting import Sighting
from scorer.rules import Game, Origin, Thrown

REMEMBERED = 12
"""The latest throws, which are all that a late report can be of."""
_RECENT_STEPS = 4 * REMEMBERED


class Span(NamedTuple):
    """The throw was made after `since`, and had landed by `until`."""

    since: float
    until: float


class Rival(NamedTuple):
    known: Sighting
    is_same: bool


def admit(
    new: Sighting,
    place: int,
    span: Span,
    suspects: Collection[str | None],
    queue: Queue,
    game: Game,
) -> Sighting | None:
    """Queues the sighting at that place, or else returns the known throw that it is.

    `suspects` name throws that are rivals whatever their time, such as one that still lies there.
    """
    rivals = list(_rivals(new, span, suspects, queue, game))
    origin, files = new.evidence.origin, tuple(filter(None, [new.evidence.content]))
    # A photo that was slow to read has an earlier place than a rival that came meanwhile.
    later = queue.entries[place:]
    if same := next((rival.known for rival in rivals if rival.is_same), None):
        if same in later:
            queue.remove(same)
            queue.entries.insert(place, same)
        queue.reports = tuple(
            replace(one, origins=(*one.origins, origin), files=one.files + files)
            if one.sighting == same.id and new.throw
            else one
            for one in queue.reports
        )
        return same
    for known, _ in rivals:
        if known in later:
            queue.swap(known, replace(known, may_repeat=in_words(new)))
        elif origin is not Origin.TYPED:  # A person who differs means another throw.
            new = replace(new, may_repeat=in_words(known))
    queue.add(new, place)
    # An entry may be of any throw that the others have yet to report.
    since = 0 if origin is Origin.TYPED else span.since
    report = Report(new.id, since, span.until, (origin,), files)
    queue.reports = (*queue.reports, report)[-REMEMBERED:]
    return None


def has_photo(content: str, queue: Queue, game: Game) -> bool:
    """Whether a throw that stands, or waits, was read from that very file."""
    moves = (step.move for step in game.steps if step.counts)
    played = (move.evidence.content for move in moves if isinstance(move, Thrown))
    merged = (report.sighting for report in queue.reports if content in report.files)
    waiting = (sighting.evidence.content for sighting in queue.new_throws)
    return content in (*played, *waiting) or any(_find(name, queue, game) for name in merged)


def in_words(known: Sighting) -> str:
    what = f"the {known.throw.label}" if known.throw else "the throw"
    how = {Origin.CAMERA: "the camera saw", Origin.PHOTO: "was photographed"}
    return f"{what} that {how.get(known.evidence.origin, 'was entered by hand')}"


def _rivals(
    new: Sighting, span: Span, suspects: Collection[str | None], queue: Queue, game: Game
) -> Iterator[Rival]:
    origin = new.evidence.origin
    for report in queue.reports:
        is_suspect, has_spoken = report.sighting in suspects, origin in report.origins
        overlaps = report.until > span.since and report.since < span.until
        # Two phones may photograph one throw, or one phone two throws in quick succession.
        is_rival = is_suspect or (overlaps and (origin is Origin.PHOTO or not has_spoken))
        if is_rival and (known := _find(report.sighting, queue, game)):
            agree = not (new.throw and known.throw) or alike(new.throw, known.throw)
            is_known = bool(known.throw) and not has_spoken and any(map(_is_sure, (new, known)))
            yield Rival(known, agree and (is_suspect or is_known))


def _is_sure(sighting: Sighting) -> bool:
    return sighting.answered or not sighting.doubts


def _find(name: str, queue: Queue, game: Game) -> Sighting | None:
    """The throw of that name as it stands, in the queue or on the scorepad."""
    if waiting := queue.find(name):
        return waiting
    for step in game.steps[-_RECENT_STEPS:]:
        if step.counts and isinstance(step.move, Thrown) and step.move.evidence.id == name:
            return Sighting(step.move.throw, step.move.evidence, id=name)
    return None
