"""What is to be drawn at each moment of a recording."""

import bisect
from collections.abc import Mapping
from dataclasses import dataclass, field
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from scorer.rules import Game, Origin, State, Thrown, pose_label
from vision.reading import Box
from vision.watching.events import Phase, View

_CAPTION_SECONDS = 4.0
_BANK_LEAD = 1.5
"""Seconds before the next throw at which a bank that nobody saw is shown."""


class PigMark(NamedTuple):
    box: Box
    """In fractions of the picture."""
    label: str


class Panel(NamedTuple):
    """All that is drawn at one moment."""

    state: State
    caption: str
    marks: tuple[PigMark, ...]


@dataclass
class Storyboard:
    """What changed when, on the recording's clock. Each list is in order of time."""

    opening: State
    scores: list[tuple[float, State, str]] = field(default_factory=list)
    marks: list[tuple[float, tuple[PigMark, ...]]] = field(default_factory=lambda: [(0.0, ())])
    _latest: float = 0.0

    def see(self, time: float, view: View) -> None:
        """Pigs are marked while they lie as a counted throw."""
        (width, height), self._latest = view.size, time
        marks = tuple(
            PigMark(
                Box(*(round(edge, 3) for edge in np.divide(pig.box, (width, height) * 2))),
                pose_label(pig.pose) if pig.pose else "Leaning",
            )
            for pig in (view.pigs if view.phase is Phase.SHOWN else ())
        )
        if marks != self.marks[-1][1]:
            self.marks.append((time, marks))

    def date_the_moves(self, game: Game, times: Mapping[int, float]) -> None:
        """By their numbers. One without a time is shown shortly before the next that has."""
        dated, later, earliest = [], self._latest, 0.0
        for step in reversed([step for step in game.steps if step.counts]):
            time, move = times.get(step.id or 0), step.move
            if (
                time is None
                and isinstance(move, Thrown)
                and move.evidence.origin is not Origin.TYPED
            ):
                self.opening = step.after  # Played before this recording began.
                break
            later = later if time is None else time
            dated.append((time, later, step))
        for time, later, step in reversed(dated):
            if time is None:
                time = max(later - _BANK_LEAD, (earliest + later) / 2)
            earliest, caption = max(earliest, time), step.text
            if step.after.over or not isinstance(step.move, Thrown):
                caption += f". {step.after.outcome}"
            self.scores.append((earliest, step.after, caption))

    def at(self, time: float) -> Panel:
        marks = self.marks[bisect.bisect_right(self.marks, time, key=itemgetter(0)) - 1][1]
        if not (passed := bisect.bisect_right(self.scores, time, key=itemgetter(0))):
            return Panel(self.opening, "", marks)
        since, state, caption = self.scores[passed - 1]
        fresh = state.over or time - since < _CAPTION_SECONDS
        return Panel(state, caption if fresh else "", marks)
