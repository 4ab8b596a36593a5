"""What one event does to a game, in words for the players."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from scorer.rules.events import Banked, Event, Thrown
from scorer.rules.state import State
from scorer.rules.steps import Step

_MOST_LISTED = 8


@dataclass(frozen=True)
class Change:
    """Event number `id` replaces the steps from `start` to the end, `old`, with `new`."""

    id: int
    event: Event
    start: int
    old: tuple[Step, ...]
    new: tuple[Step, ...]
    before: State
    after: State

    @property
    def conflicts(self) -> bool:
        """Whether it upsets what followed, so that the players should be asked first."""
        return bool(self._upsets) or (bool(self.old) and self.before.winners != self.after.winners)

    @property
    def voids(self) -> bool:
        """Whether a move that counted no longer does."""
        counted = {step.id for step in self.old if step.counts}
        return any(step.void and step.id in counted for step in self.new)

    @property
    def consequences(self) -> tuple[str, ...]:
        """What happens to later moves, the totals, the turn and the result."""
        return self.explain(numbered=True)

    def explain(self, *, numbered: bool) -> tuple[str, ...]:
        """The consequences. Moves are cited by number only for a scorepad that shows numbers."""
        upsets = tuple(_cite(step, numbered) + effect for step, effect in self._upsets)
        if len(upsets) > _MOST_LISTED:
            hidden = len(upsets) - _MOST_LISTED + 1
            upsets = (*upsets[:-hidden], f"{hidden} more moves change.")
        return (*upsets, *self._totals(), *self._standing())

    @cached_property
    def _upsets(self) -> tuple[tuple[Step, str], ...]:
        pairs = zip(reversed(self.old), reversed(self.new), strict=False)
        kept = sum(1 for _ in takewhile(lambda pair: pair[0] is pair[1], pairs))
        old, new = self.old[: len(self.old) - kept], self.new[: len(self.new) - kept]
        earlier = {step.id: step for step in old}
        implied = {step.turn for step in old if step.id is None}
        upsets = []
        for step in new:
            if step.id is None:
                if step.turn not in implied:
                    upsets.append((step, ", since the pigs passed on."))
            elif was := earlier.get(step.id):
                if upset := _upset(was, step):
                    upsets.append((was, f" {upset}."))
                elif self._loses_bank(was, step):
                    upsets.append((was, " is struck out, so those points are lost."))
        return tuple(upsets)

    def _loses_bank(self, was: Step, now: Step) -> bool:
        """Whether a bank is struck out, and its turn can no longer carry on."""
        if not (isinstance(was.move, Banked) and was.counts and now.removed):
            return False
        later = self.new[self.new.index(now) :]
        carries_on = any(step.counts and step.turn == now.turn for step in later)
        return not carries_on and self.after.turn != now.turn

    def _totals(self) -> Iterator[str]:
        for was, now in zip(self.before.players, self.after.players, strict=False):
            if was.total != now.total:
                yield f"{now.name}'s total goes from {was.total} to {now.total}."
            if was.playing != now.playing:
                yield f"{now.name} is {'back in' if now.playing else 'out of'} the game."

    def _standing(self) -> Iterator[str]:
        before, after = self.before, self.after
        if after.current is None:
            if after.winners and after.winners != before.winners:
                yield f"The game goes to {' and '.join(map(after.name, after.winners))}."
            return
        if before.over:
            yield "The game is no longer over."
        if (before.current, before.turn_points) != (after.current, after.turn_points):
            yield f"{after.name(after.current)} is up, with {after.turn_points} this turn."


def _cite(step: Step, numbered: bool) -> str:
    if step.id is None:
        return step.text
    return f"Move {step.id} ({step.text})" if numbered else f"“{step.text}”"


def _upset(was: Step, now: Step) -> str | None:
    if was.removed or now.removed:
        return None
    if was.counts and not now.counts:
        return f"no longer counts: {now.void}"
    if now.counts and isinstance(now.move, Thrown) and was.player != now.player:
        return f"goes to {now.before.name(now.player)}"
    if now.counts and not was.counts:
        return "counts again"
    if now.counts and was.turn != now.turn and was.before.throws == 0 < now.before.throws:
        return "carries on the turn before"
    return None
