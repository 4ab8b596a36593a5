""" "I'll add it up": a player gives the turn's total before the page does. No score hangs on it."""

from dataclasses import dataclass
from typing import Self

from scorer.rules import Game, Throw, Thrown
from scorer.rules.throws import POSE_POINTS


@dataclass(frozen=True)
class Sum:
    move: int
    player: int
    before: int
    """The turn's points before this throw."""
    throw: Throw

    @classmethod
    def after(cls, game: Game) -> Self | None:
        """Of the latest throw, while its turn goes on."""
        last = game.last_throw
        if last is None or last.id is None or not isinstance(last.move, Thrown):
            return None
        if not game.state.throws or last.turn != game.state.turn:
            return None
        return cls(last.id, last.player, last.before.turn_points, last.move.throw)

    @property
    def poses(self) -> list[int]:
        return [POSE_POINTS[pose] for pose in self.throw.poses]

    @property
    def bonus(self) -> int:
        """For two pigs that match."""
        return self.throw.points - sum(self.poses)

    @property
    def question(self) -> str:
        return f"What does {self._terms} make?" if " and " in self._terms else "How many is that?"

    def verdict(self, given: int | None) -> str:
        total = self.before + self.throw.points
        truth = f"{self._terms} make {total}." if " and " in self._terms else f"That is {total}."
        if given is None:
            return truth
        praise = "Yes!" if given == total else "Nearly!" if abs(given - total) <= 2 else "Good try!"
        return f"{praise} {truth}"

    @property
    def _terms(self) -> str:
        return " and ".join(str(term) for term in (self.before, *self.poses, self.bonus) if term)
